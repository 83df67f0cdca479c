"""Makes a value fit for the other end of a link. It goes by the names of fields, so a new operation needs no code."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from detectors import sgr
from watcher.common.labels import label
from watcher.common.phrases import Phrase
from watcher.common.privacy import mask, redact
from watcher.common.readings import without_controls
from watcher.hosts import hints, ssh
from watcher.policy.actions import Alert

T = TypeVar("T")
_Change = Callable[[Any, str, Any], Any]
"""Takes the dataclass, the name of its field, and a string, a number or a rewritten phrase in that field."""

_AGENTS_WORDS = {"why", "evidence", "detail", "answer"}
_ONE_LINE = {"name", "other_names", "session", "pane", "agent", "branch", "topic", "source", "kind", "whose", "window"}
_PATHS = {"cwd", "socket", "whereabouts", "attach", "command"}
# A reset is the provider's instant, whatever a host's clock says.
_BY_ITS_CLOCK = {"at", "since", "until", "start", "end", "due_at", "added_at", "seen_at", "last_at", "runs_out_at"}
_IS_A_MOMENT = 1e9
_LARGEST = 1e11


def _rewritten(value: Any, change: _Change, owner: Any = None, name: str = "", *, into_phrases: bool) -> Any:
    def inner(part: Any, owner: Any = owner, name: str = name) -> Any:
        return _rewritten(part, change, owner, name, into_phrases=into_phrases)

    if value is None or isinstance(value, Enum | bool):
        return value
    if isinstance(value, str | int | float):
        return change(owner, name, value)
    if isinstance(value, Phrase):
        params = value.params.items()
        changed = {key: inner(part, value, key) if into_phrases else inner(part) for key, part in params}
        return change(owner, name, Phrase(label(value.code), changed))
    if isinstance(value, dict):
        return {inner(key): inner(part) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(inner, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **{each.name: inner(getattr(value, each.name), value, each.name) for each in fields(value)}
        )
    return value


def leaving(value: T, longest: int | None = None) -> T:
    """As a host sends it: the agent's words are masked."""

    def change(owner: Any, name: str, part: Any) -> Any:
        if not isinstance(part, str):
            return part
        is_agents = name in _AGENTS_WORDS or (name == "text" and hasattr(owner, "whole"))
        return (mask(part) if is_agents else redact(part))[:longest]

    rewritten: T = _rewritten(value, change, into_phrases=False)
    return rewritten


@dataclass(frozen=True)
class Arrival:
    """Puts what a host sends into the hub's terms: its names, its clock and its shell. Text stays text."""

    host: str
    destination: str
    clock_ahead: float
    agent_names: Container[str] = ()

    def __call__(self, value: T) -> T:
        rewritten: T = _rewritten(value, self._change, into_phrases=True)
        return rewritten

    def departing(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A call's arguments, by the host's clock."""
        moments = (name for name, value in arguments.items() if name in _BY_ITS_CLOCK and value)
        return arguments | {name: arguments[name] + self.clock_ahead for name in moments}

    def _change(self, owner: Any, name: str, value: Any) -> Any:
        if isinstance(value, Phrase):
            return hints.for_the_hub(value, self.host, self.destination)
        if isinstance(value, str):
            return self._text(owner, name, value)
        if isinstance(owner, Phrase) and name == "prompt":
            return f"{self.host}/{value}"
        if name in _BY_ITS_CLOCK and _IS_A_MOMENT < value < _LARGEST:
            value -= self.clock_ahead
        # No date can be made of a larger float, or of one far below zero. NaN fails the comparison too.
        return value if -_IS_A_MOMENT < value < (2**53 if isinstance(value, int) else _LARGEST) else 0

    def _text(self, owner: Any, name: str, text: str) -> str:
        if isinstance(owner, Phrase):
            text = without_controls(text)
            return f"{self.host}/{text}" if name == "name" and text in self.agent_names else text
        if name == "via":
            return self.host
        if name in _ONE_LINE:
            text = label(text)
            return f"{self.host}/{text}" if name == "name" and not isinstance(owner, Alert) else text
        if name in _PATHS:
            text = re.sub(r"\s", " ", without_controls(text[:1000]))
            return ssh.on_terminal(self.destination, text) if name in ("attach", "command") else text
        return _in_colour(text) if hasattr(owner, "columns") else without_controls(text)


def _in_colour(screen: str) -> str:
    parts = sgr.SEQUENCE.split(screen)
    return "".join(f"\x1b[{part}m" if place % 2 else without_controls(part) for place, part in enumerate(parts))
