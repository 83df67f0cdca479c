"""`init`, `statusline`, `doctor`, `notify test`, and the `service` commands."""

import shlex
from typing import Annotated

import typer

from watcher.common.errors import UserError
from watcher.common.text import count
from watcher.frontends.cli import service
from watcher.frontends.cli.options import SocketName, SocketPath

app = typer.Typer()
notify_app = typer.Typer(help="Check that alerts reach you.", no_args_is_help=True)
app.add_typer(service.app, name="service")
app.add_typer(notify_app, name="notify")


@app.command()
def init(
    token: Annotated[
        str | None,
        typer.Option(
            "--token", metavar="TOKEN", help="The bot token, or - for standard input. Default: TELEGRAM_BOT_TOKEN."
        ),
    ] = None,
    chat_id: Annotated[
        str | None, typer.Option(metavar="ID", help="The chat, if you know it. Default: TELEGRAM_CHAT_ID.")
    ] = None,
    pair: Annotated[bool, typer.Option("--pair", help="Choose the chat again, by sending the bot a code.")] = False,
    wait: Annotated[str, typer.Option(metavar="TIME", help="How long to wait for the code.")] = "5m",
    topic: Annotated[int | None, typer.Option(metavar="ID", help="The forum topic to write in.")] = None,
    owner: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="A user whom the bot obeys in a group. Repeatable.")
    ] = None,
    send_only: Annotated[
        bool | None,
        typer.Option(
            "--send-only/--two-way", help="Only send alerts, because another machine takes this bot's commands."
        ),
    ] = None,
    api_url: Annotated[str | None, typer.Option(metavar="URL", help="A Bot API server of your own.")] = None,
    no_test: Annotated[bool, typer.Option("--no-test", help="Send no test message.")] = False,
    no_telegram: Annotated[bool, typer.Option("--no-telegram", help="Leave Telegram as it is.")] = False,
    session: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Watch only this session, and start it in this folder. Repeatable."),
    ] = None,
    command: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The command that starts an agent. Default: claude.")
    ] = None,
    statusline: Annotated[
        bool | None,
        typer.Option(
            "--statusline/--undo-statusline",
            help="Have Claude Code's status line report your usage, or undo that. Alone, it skips the rest.",
        ),
    ] = None,
    lessons: Annotated[
        bool, typer.Option("--lessons", help="Add three daily lessons, which use quota. Alone, it skips the rest.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing, even on a terminal.")] = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Find your agents, connect Telegram, and write the config.

    It asks for what it needs; the options are for scripts. An existing config keeps its comments.
    """
    from watcher.frontends.cli.init_dialogue import run_init
    from watcher.operations import servers
    from watcher.operations.init.inputs import InitFlags

    flags = InitFlags(
        token=token,
        chat_id=chat_id,
        topic=topic,
        owners=tuple(owner or ()),
        api_url=api_url,
        send_only=send_only,
        pair=pair,
        wait=wait,
        telegram=not no_telegram,
        test=not no_test,
        sessions=tuple(name.strip() for name in session or ()),
        command=command,
        statusline=statusline,
        lessons=lessons,
        yes=yes,
    )
    server = ["-S", str(socket_path)] if socket_path else ["-L", socket_name] if socket_name else []
    run_init(flags, servers.socket_path(socket_name, socket_path), f" {shlex.join(server)}".rstrip())


@app.command("statusline", context_settings={"allow_interspersed_args": False})
def claude_line(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="-- COMMAND", help="A status line of your own.")
    ] = None,
) -> None:
    """Record the usage that Claude Code gives its status line.

    It reads that JSON, and prints what COMMAND prints for it, or else a short line of its own.
    `panesitter init --statusline` puts it in Claude Code's settings.
    """
    from watcher.frontends.cli.claude_line import run_line

    run_line(command or [])


@app.command()
def doctor(socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Check the whole set-up, and say how to mend what is wrong.

    It types nothing and sends nothing. It exits with 1 for a fault, and not for a warning.
    """
    from watcher.frontends.cli.findings import show_findings
    from watcher.operations import servers
    from watcher.operations.doctor.run import check_all
    from watcher.operations.findings import Severity

    socket, chosen = servers.socket_path(socket_name, socket_path), servers.chosen_socket(socket_name, socket_path)
    severities: list[Severity] = []
    for subject, findings in check_all(socket, chosen):
        show_findings(subject, findings)
        severities += [finding.severity for finding in findings]
    faults, warnings = severities.count(Severity.FAULT), severities.count(Severity.WARNING)
    print(f"\n{count(faults, 'fault')}, {count(warnings, 'warning')}." if faults or warnings else "\nAll is well.")
    if faults:
        raise typer.Exit(1)


@notify_app.command("test")
def notify_test() -> None:
    """Send a test message to every destination. Exits with 1 if any fails."""
    import asyncio

    from watcher.config.load import load_config
    from watcher.frontends.cli.findings import show_findings
    from watcher.operations.findings import Severity
    from watcher.operations.trial_alert import try_all

    results = asyncio.run(try_all(load_config()))
    if not results:
        raise UserError("alerts have nowhere to go yet; run `panesitter init`, or add a [[notify]] url to the config")
    for name, finding in results.items():
        show_findings(name, [finding], max(map(len, results)))
    if any(finding.severity is Severity.FAULT for finding in results.values()):
        raise typer.Exit(1)
