"""`send` and `queue`."""

import sys
from typing import Annotated

import typer

from watcher.common.errors import UserError
from watcher.common.text import count, shorten
from watcher.frontends.cli.options import (
    AsJson,
    OptionalTarget,
    SocketName,
    SocketPath,
    Target,
    chosen_socket,
    iso,
    print_json,
    printable,
)
from watcher.frontends.cli.table import Table

app = typer.Typer()
queue_app = typer.Typer(help="See and change the prompts that wait.", no_args_is_help=True)
app.add_typer(queue_app, name="queue")


# With -h as an option, unquoted text that holds it would print the help and seem to succeed.
@app.command(context_settings={"help_option_names": ["--help"], "ignore_unknown_options": True})
def send(
    target: Target,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="In quotes. Default: standard input.")
    ] = None,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Give an agent a prompt, now or when it is free."""
    import asyncio

    from watcher.context import open_context
    from watcher.operations import queue
    from watcher.store import statuses as agents

    if words and len(words) > 1:
        raise UserError("put the text in quotes, so that no part of it is taken for an option")
    with open_context(socket=chosen_socket(socket_name, socket_path)) as context:
        agent = agents.one(context.db, target, context.socket)
        text = words[0] if words and words != ["-"] else _standard_input()
        result = asyncio.run(queue.send(context, agent, text, "cli", queue.SendMode.QUEUE))
    taken = result.status in (queue.SendStatus.SUBMITTED, queue.SendStatus.QUEUED)
    print(printable(result.text), file=sys.stdout if taken else sys.stderr)
    raise typer.Exit(0 if taken else 1)


def _standard_input() -> str:
    from watcher.policy.prompts import MAX_LENGTH

    if sys.stdin.isatty():
        print("Type the prompt, then press Ctrl-D.", file=sys.stderr)
    data = sys.stdin.buffer.read(4 * MAX_LENGTH + 1)
    if len(data) > 4 * MAX_LENGTH:
        raise UserError(f"the input is over the limit of {MAX_LENGTH:,} characters; tell the agent to read the file")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("the input is not UTF-8 text; save it as UTF-8") from None


@queue_app.command("list")
def list_prompts(
    target: OptionalTarget = None,
    as_json: AsJson = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Show the waiting prompts, in order. Held ones wait for `resume`."""
    from watcher.context import open_context
    from watcher.operations import queue
    from watcher.store import statuses as agents

    with open_context(socket=chosen_socket(socket_name, socket_path)) as context:
        chosen = (
            agents.matching(context.db, target, context.socket)
            if target
            else agents.list_agents(context.db, context.socket)
        )
        waiting = [(agent, prompt) for agent in chosen for prompt in queue.waiting(context, agent)]
    if as_json:
        print_json(
            [
                {"id": p.id, "session": a.session, "pane": a.pane, "text": p.text, "added_at": iso(p.added_at)}
                | {"held": p.id in a.held_prompts, "in_doubt": p.id in a.prompts_in_doubt}
                for a, p in waiting
            ]
        )
    elif waiting:
        rows = Table("ID", "SESSION", "FROM", "PROMPT")
        for agent, prompt in waiting:
            text = agent.mark_of(prompt.id) + shorten(prompt.text, 100)
            rows.add_row(str(prompt.id), printable(agent.name), prompt.source, text)
        rows.show()
    else:
        print("No prompts are waiting.")


@queue_app.command()
def remove(
    numbers: Annotated[list[int], typer.Argument(metavar="ID", help="As `queue list` shows them.")],
) -> None:
    """Remove waiting prompts."""
    from watcher.context import open_context
    from watcher.operations import queue

    with open_context() as context:
        for number in numbers:
            queue.remove(context, number)
            print(f"Removed prompt {number}.")


@queue_app.command()
def clear(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Remove all of a session's waiting prompts."""
    from watcher.context import open_context
    from watcher.operations import queue
    from watcher.store import statuses as agents

    with open_context(socket=chosen_socket(socket_name, socket_path)) as context:
        removed = sum(queue.clear(context, agent) for agent in agents.matching(context.db, target, context.socket))
    print(f"Removed {count(removed, 'prompt')}.")
