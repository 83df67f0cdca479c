"""What happened, and where the time went."""

import time
from dataclasses import dataclass

from watcher.operations.context import Context
from watcher.store import events
from watcher.store.events import Entry


@dataclass(frozen=True)
class Span:
    state: str
    start: float
    end: float


def entries(context: Context, since: float, session: str | None = None) -> list[Entry]:
    """Stops, resumes and keystrokes, oldest first. A limit's kind is "limit", and it carries its reset."""
    return [entry for entry in events.since(context.db, since) if session in (None, entry.session)]


def timeline(context: Context, since: float) -> dict[int, list[Span]]:
    """By agent id, the states that it was seen in. Time with no watcher is left out."""
    now, changes = time.time(), dict[int, list[Entry]]()
    for entry in events.states_since(context.db, since):
        changes.setdefault(entry.agent_id, []).append(entry)
    return {
        agent_id: [
            Span(str(entry.detail), max(entry.at, since), end)
            for entry, end in zip(own, [*(following.at for following in own[1:]), now], strict=True)
            if entry.detail != events.UNWATCHED and end > max(entry.at, since)
        ]
        for agent_id, own in changes.items()
    }
