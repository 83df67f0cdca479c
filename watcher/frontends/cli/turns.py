"""`last`, `plan` and `wait`, and what `send --wait` shares with them."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from watcher.common.phrases import phrase
from watcher.frontends.cli.options import SocketName, SocketPath, Target, duration, printable
from watcher.wording import say

if TYPE_CHECKING:
    from watcher.operations.answers import Answer

app = typer.Typer()

Timeout = Annotated[str | None, typer.Option(metavar="DURATION", help="Stop waiting after so long, such as 90s or 2h.")]
# 1 is any refusal, 2 is a mistake in the command line, and 124 is what timeout(1) exits with.
_EXIT_CODES = {"finished": 0, "needs_user": 3, "cut_short": 4, "no_watcher": 5, "timeout": 124}


@app.command()
def last(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Print an agent's whole last answer."""
    from watcher.frontends.cli.client import one_agent, perform
    from watcher.operations import answers

    agent = one_agent(target, socket_name, socket_path)
    print_answer(perform(answers.last(agent.id, masked=False)))


@app.command()
def plan(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Print the whole plan that an agent wants approved."""
    from notifiers.text import clean
    from watcher.frontends.cli.client import one_agent, perform
    from watcher.operations import answers

    agent = one_agent(target, socket_name, socket_path)
    print(clean(perform(answers.plan(agent.id, masked=False)).text).removesuffix("\n"))


@app.command()
def wait(
    target: Target, timeout: Timeout = None, socket_name: SocketName = None, socket_path: SocketPath = None
) -> None:
    """Wait until an agent has finished its turn and its queued prompts.

    Exits with 0 if it finished, 3 if it needs you, 4 if it was interrupted or has gone, 5 if no watcher runs, and 124
    at the timeout.
    """
    from watcher.frontends.cli.client import one_agent

    seconds = None if timeout is None else duration("--timeout", timeout)
    wait_or_exit(one_agent(target, socket_name, socket_path).id, None, seconds)


def wait_or_exit(agent_id: int, prompt_id: int | None, seconds: float | None) -> None:
    """Returns only if the turn finished."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import turns

    result = perform(turns.wait(agent_id, prompt_id, seconds=seconds))
    if code := _EXIT_CODES[result.ending]:
        print(printable(say(result.text)), file=sys.stderr)
        raise typer.Exit(code)


def print_answer(answer: "Answer") -> None:
    from notifiers.text import clean

    if text := clean(answer.text):
        print(text.removesuffix("\n"))
    if not answer.whole:
        print(say(phrase("answer.only_the_end")), file=sys.stderr)
