"""The turns that agents finished, from their history."""

from dataclasses import dataclass, replace

from watcher.common.phrases import Phrase
from watcher.store import events, marks
from watcher.store.database import Database
from watcher.store.events import Entry


@dataclass(frozen=True)
class FinishedTurn:
    at: float
    seconds: float
    """How long it was seen to work: limits, dialogs and unwatched time are left out."""
    prompt: str
    """The first line; empty if it is not known."""
    answer: str
    """The first line."""


def finished(db: Database, agent_id: int, since: float, until: float, most: int | None = None) -> list[FinishedTurn]:
    """The latest so many, oldest first. One that began before `since` counts whole."""
    found = []
    for entry in events.turns(db, agent_id, since, until, most):
        lines = entry.detail.params if isinstance(entry.detail, Phrase) else {}
        found.append(
            FinishedTurn(entry.at, _worked(db, entry), str(lines.get("prompt", "")), str(lines.get("answer", "")))
        )
    return found


def timed(db: Database, entries: list[Entry]) -> list[Entry]:
    """The policy notes the time from a turn's start to its end. In these, it is the time seen working."""
    return [replace(entry, seconds=_worked(db, entry)) if entry.kind == events.FINISHED else entry for entry in entries]


def _worked(db: Database, turn: Entry) -> float:
    return marks.worked(db, turn.agent_id, turn.at - (turn.seconds or 0), turn.at)
