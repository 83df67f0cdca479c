"""What crosses a link. The host writes a greeting, and from then on each line is one message in JSON.

Raise `VERSION` when one release could misunderstand the other. A message that is only unreadable is passed over.
"""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter
from pydantic_core import from_json

from watcher import __version__
from watcher.store.hosts import Overview
from watcher.store.hubs import Forwarded
from watcher.store.prompts import MAX_QUEUED, Prompt
from watcher.store.statuses import AgentStatus

VERSION = 2
GREETING = re.compile(rb"panesitter-link (?P<protocol>\d{1,6}) (?P<version>[\w.+-]{1,40}) (?P<machine>[\w-]{1,100})")
"""Its form never changes, so that any two releases can tell that they differ."""
LONGEST = 8 << 20
"""Bytes in a response or a queue."""
LONGEST_OTHER = 256 << 10
PING_EVERY = 5
_DEEPEST = 48
_MOST_PARTS = 6000

ENDLESS = "turns.wait"
"""The one operation that has no end of its own."""
OPERATIONS = frozenset(
    {
        "agents.at_target",
        "answers.last",
        "answers.plan",
        "control.ask",
        "control.dismiss",
        "control.incident_of",
        "control.resume",
        "health.health",
        "history.entries",
        "history.latest",
        "history.of_agent",
        "history.totals",
        "projects.restart",
        "questions.answer",
        "questions.asking",
        "questions.compact",
        "queue.clear",
        "queue.continue_now",
        "queue.remove",
        "queue.send",
        "queue.use_reserve",
        "quota.alerted_prompt",
        "report.report",
        "report.timeline",
        "screens.look",
        "screens.snapshot",
        "turns.answer_to",
        ENDLESS,
    }
)
"""All that a hub can ask for. None writes the config, or takes a command, a gate, a path or a key."""


def greeting(machine: str) -> bytes:
    return f"\npanesitter-link {VERSION} {__version__} {machine}\n".encode()


@dataclass(frozen=True, kw_only=True)
class Ping:
    kind: Literal["ping"] = "ping"
    id: int


@dataclass(frozen=True, kw_only=True)
class Follow:
    """Asks for every agent and every standing alert, and then for each change."""

    kind: Literal["follow"] = "follow"
    hub: Annotated[str, Field(max_length=100)]


@dataclass(frozen=True, kw_only=True)
class Request:
    kind: Literal["request"] = "request"
    id: int
    call: str
    not_after: float
    """By the host's clock. One that was held up on its way is not run."""


@dataclass(frozen=True, kw_only=True)
class Abandon:
    """Nobody waits for that response any more."""

    kind: Literal["abandon"] = "abandon"
    id: int


@dataclass(frozen=True, kw_only=True)
class Taken:
    """The hub has stored that alert."""

    kind: Literal["taken"] = "taken"
    id: str
    with_outcome: bool


@dataclass(frozen=True, kw_only=True)
class Pong:
    kind: Literal["pong"] = "pong"
    id: int
    now: Annotated[float, Field(ge=0, le=1e11)]


@dataclass(frozen=True, kw_only=True)
class Response:
    kind: Literal["response"] = "response"
    id: int
    body: str


@dataclass(frozen=True, kw_only=True)
class AgentChanged:
    kind: Literal["agent"] = "agent"
    status: AgentStatus


@dataclass(frozen=True, kw_only=True)
class QueueChanged:
    kind: Literal["queue"] = "queue"
    agent_id: int
    prompts: Annotated[tuple[Prompt, ...], Field(max_length=10 * MAX_QUEUED)]


@dataclass(frozen=True, kw_only=True)
class UpToDate:
    """Ends a set of changes, which the hub stores together."""

    kind: Literal["up_to_date"] = "up_to_date"
    overview: Overview
    left: tuple[int, ...]
    """The agents that are no longer listed."""


@dataclass(frozen=True, kw_only=True)
class Alerted:
    kind: Literal["alert"] = "alert"
    forwarded: Forwarded


FromHub = Ping | Follow | Request | Abandon | Taken
News = AgentChanged | QueueChanged | UpToDate | Alerted
FromHost = Pong | Response | News

_FROM_HUB: TypeAdapter[FromHub] = TypeAdapter(Annotated[FromHub, Field(discriminator="kind")])
_FROM_HOST: TypeAdapter[FromHost] = TypeAdapter(Annotated[FromHost, Field(discriminator="kind")])
_MAY_BE_LONG = (b'{"kind":"response"', b'{"kind":"queue"')


def to_host(message: FromHub) -> bytes:
    return _FROM_HUB.dump_json(message) + b"\n"


def to_hub(message: FromHost) -> bytes:
    """It starts a line too, in case another program of that login has written half of one."""
    return b"\n" + _FROM_HOST.dump_json(message) + b"\n"


def from_hub(line: bytes) -> FromHub:
    """Raises ValueError."""
    return _FROM_HUB.validate_json(line)


def from_host(line: bytes) -> FromHost:
    """Raises ValueError."""
    if len(line) > LONGEST_OTHER and not line.startswith(_MAY_BE_LONG):
        raise ValueError("too long")
    check_shape(line, _MOST_PARTS)
    return _FROM_HOST.validate_json(line)


def check_shape(json: bytes | str, most_parts: int = LONGEST) -> None:
    """Raises ValueError for JSON so deep or so finely divided that validating or wording it would hold up the hub."""
    level = [from_json(json)]
    for _ in range(_DEEPEST):
        wholes = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [part for whole in wholes for part in whole]
        if (most_parts := most_parts - len(level)) < 0:
            raise ValueError("too many parts")
        if not level:
            return
    raise ValueError("too deep")
