"""Options and output that several commands share."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from watcher.common.errors import UserError
from watcher.common.times import parse_duration
from watcher.wording.language import ENGLISH, speak

SocketName = Annotated[str | None, typer.Option("-L", metavar="NAME", help="The tmux server with this socket name.")]
SocketPath = Annotated[Path | None, typer.Option("-S", metavar="PATH", help="The tmux server with this socket path.")]


def _english_for_programs(as_json: bool) -> bool:
    if as_json:
        speak(ENGLISH)
    return as_json


AsJson = Annotated[bool, typer.Option("--json", callback=_english_for_programs, help="Print JSON.")]


def _agent_names(incomplete: str) -> list[str]:
    from watcher.frontends.cli.client import perform
    from watcher.operations.agents import list_agents

    names = {name for agent in perform(list_agents()) for name in (agent.name, agent.session)}
    return sorted(name for name in names if name.startswith(incomplete))


_TARGET = typer.Argument(
    metavar="AGENT", help="Its name, or a tmux target such as work, work:0.1 or %3.", autocompletion=_agent_names
)
Target = Annotated[str, _TARGET]
OptionalTarget = Annotated[str | None, _TARGET]


def duration(option: str, text: str) -> float:
    try:
        return parse_duration(text)
    except ValueError as error:
        raise UserError(f"{option}: {error}") from None


def iso(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).astimezone().isoformat(timespec="seconds")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def printable(text: str) -> str:
    """Text from a screen or a user must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
