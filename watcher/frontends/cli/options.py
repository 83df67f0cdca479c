"""Options and output that several commands share."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from watcher.common.errors import UserError
from watcher.common.phrases import Text
from watcher.common.times import parse_duration
from watcher.wording import say
from watcher.wording.language import ENGLISH, speak

SocketName = Annotated[str | None, typer.Option("-L", metavar="NAME", help="The tmux server with this socket name.")]
SocketPath = Annotated[Path | None, typer.Option("-S", metavar="PATH", help="The tmux server with this socket path.")]


def _english_for_programs(as_json: bool) -> bool:
    if as_json:
        speak(ENGLISH)
    return as_json


AsJson = Annotated[bool, typer.Option("--json", callback=_english_for_programs, help="Print JSON.")]


def _agent_names(incomplete: str) -> list[str]:
    from watcher.frontends.cli.client import look_up
    from watcher.operations.agents import address, list_agents

    everyone = look_up(list_agents())
    names = {name for agent in everyone for name in (agent.own_name, agent.session)}
    if any(agent.via for agent in everyone):
        names.update(map(address, everyone))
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


def name_and_host(name: str, via: str) -> dict[str, str]:
    """In JSON, a name is the one on its own machine."""
    from watcher.common.labels import host_name

    return {"name": name.removeprefix(f"{via}/") if via else name, "host": via or host_name()}


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_said(*lines: Text, to_error: bool = False) -> None:
    for line in lines:
        print("\t".join(map(printable, say(line).split("\t"))), file=sys.stderr if to_error else sys.stdout)


def printable(text: str) -> str:
    """Text from a screen or a user must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
