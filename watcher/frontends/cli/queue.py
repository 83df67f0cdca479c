"""`send` and `queue`."""

import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from watcher.common.phrases import phrase
from watcher.common.text import shorten
from watcher.frontends.cli.options import (
    AsJson,
    OptionalTarget,
    SocketName,
    SocketPath,
    Target,
    duration,
    iso,
    print_json,
    printable,
)
from watcher.frontends.cli.table import Table
from watcher.frontends.cli.turns import Timeout, print_answer, wait_or_exit
from watcher.wording import WordedError, say

app = typer.Typer()
queue_app = typer.Typer(help="See and change the queued prompts.", no_args_is_help=True)
app.add_typer(queue_app, name="queue")


# With -h as an option, unquoted text that holds it would print the help and seem to succeed.
TAKES_TEXT = {"help_option_names": ["--help"], "ignore_unknown_options": True}


@app.command(context_settings=TAKES_TEXT)
def send(
    target: Target,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="In quotes. Default: standard input.")
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for the end of its turn, and print the answer. Exits as `wait` does.")
    ] = False,
    timeout: Timeout = None,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Give an agent a prompt, now or when it is free."""
    from watcher.frontends.cli.client import one_agent, perform
    from watcher.operations import queue

    if timeout is not None and not wait:
        raise WordedError(phrase("cli.send.timeout_alone"))
    seconds = None if timeout is None else duration("--timeout", timeout)
    word = only_word(words)
    agent = one_agent(target, socket_name, socket_path)
    text = given_text("-" if word is None else word)
    started = time.monotonic()
    # With --wait the answer goes to the caller, as a job's does, and not into an alert.
    result = perform(queue.send(agent.id, text, "cli", queue.SendMode.QUEUE, wants_answer=False if wait else None))
    print(printable(say(result.text)), file=sys.stdout if result.taken and not wait else sys.stderr)
    if not wait or result.prompt_id is None:
        raise typer.Exit(0 if result.taken else 1)
    from watcher.operations import turns

    wait_or_exit(agent.id, result.prompt_id, seconds and max(0, started + seconds - time.monotonic()))
    print_answer(perform(turns.answer_to(result.prompt_id).on(agent.via)))


def only_word(words: list[str] | None) -> str | None:
    if words and len(words) > 1:
        raise WordedError(phrase("cli.send.unquoted"))
    return words[0] if words else None


def given_text(word: str) -> str:
    return _standard_input() if word == "-" else word


def _standard_input() -> str:
    from watcher.policy.prompts import MAX_LENGTH

    if sys.stdin.isatty():
        print(say(phrase("cli.send.type")), file=sys.stderr)
    data = sys.stdin.buffer.read(4 * MAX_LENGTH + 1)
    if len(data) > 4 * MAX_LENGTH:
        raise WordedError(phrase("cli.send.too_long", most=MAX_LENGTH))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WordedError(phrase("cli.send.not_utf8")) from None


@queue_app.command("list")
def list_prompts(
    target: OptionalTarget = None,
    as_json: AsJson = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Show the waiting prompts, in order. Held ones wait for `resume`."""
    from watcher.frontends.cli.client import look_up, perform
    from watcher.operations import agents, queue, servers

    socket = servers.chosen_socket(socket_name, socket_path)
    chosen = perform(agents.matching(target), socket) if target else look_up(agents.list_agents(), socket)
    waiting = [(agent, prompt) for agent in chosen if agent.queued for prompt in look_up(queue.waiting(agent.id))]
    if as_json:
        print_json(
            [
                {"id": a.prompt_name(p.id), "name": a.own_name, "session": a.session, "pane": a.pane, "text": p.text}
                | {"added_at": iso(p.added_at), "held": p.id in a.held_prompts, "in_doubt": p.id in a.prompts_in_doubt}
                | {"waits_for_reset": p.id in a.reserved_prompts, "host": a.host}
                for a, p in waiting
            ]
        )
    elif waiting:
        rows = Table.of_columns("id", "name", "session", "from", "prompt")
        for agent, prompt in waiting:
            text = say(agent.marked(prompt.id, shorten(prompt.text, 100)))
            names = map(printable, (agent.name, agent.session))
            rows.add_row(str(agent.prompt_name(prompt.id)), *names, prompt.source, text)
        rows.show()
    else:
        print(say(phrase("listing.no_prompts")))


@queue_app.command()
def remove(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="As `queue list` shows them.")],
) -> None:
    """Remove waiting prompts."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import queue

    for given, (host, number) in zip(ids, list(map(_prompt_id, ids)), strict=True):
        perform(queue.remove(number).on(host))
        print(printable(say(phrase("removed.prompt", prompt=given))))


def _prompt_id(text: str) -> tuple[str, int]:
    """Its host, and its number there."""
    from watcher.common.labels import THIS_MACHINE

    host, slash, number = text.rpartition("/")
    with suppress(ValueError):
        if host or not slash:  # "$host/7" with nothing in the variable must not remove this machine's
            return "" if host == THIS_MACHINE else host, int(number)
    raise typer.BadParameter(f"{shorten(text, 60)!r} is not an id that `queue list` shows")


@queue_app.command("use-reserve")
def use_reserve(given: Annotated[str, typer.Argument(metavar="ID", help="As `queue list` shows it.")]) -> None:
    """Let one prompt use the quota that `[quota] reserve` keeps for you."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import queue

    host, number = _prompt_id(given)
    result = perform(queue.use_reserve(number).on(host))
    print(printable(say(result.text)), file=sys.stdout if result.done else sys.stderr)
    raise typer.Exit(0 if result.done else 1)


@queue_app.command()
def clear(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Remove all the waiting prompts of an agent, or of a whole session."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import agents, queue, servers

    chosen = perform(agents.group(target), servers.chosen_socket(socket_name, socket_path))
    print(say(phrase("removed.prompts", n=sum(perform(queue.clear(agent.id)) for agent in chosen))))
