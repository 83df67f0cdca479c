"""Keeps a destination within its service's messages a minute."""

import json
import sqlite3
from contextlib import suppress

from watcher.common.times import MINUTE
from watcher.store import watchers
from watcher.store.database import Database, transaction


class Pacer:
    """The count is kept in the state, so that it outlasts a restart and is shared by the user's watchers."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._sent: dict[str, list[float]] = {}

    def take_turn(self, destination: str, per_minute: int, now: float) -> float:
        """Counts one message and returns 0, or returns how long to wait before asking again."""
        note = f"sent to {destination}"
        wait = None
        # With a full disk, our own count has to do.
        with suppress(sqlite3.OperationalError), transaction(self._db):
            stored = json.loads(watchers.read_note(self._db, note) or "[]")
            self._sent[destination] = max(stored, self._sent.get(destination, []), key=lambda times: times[-1:])
            wait = self._count(destination, per_minute, now)
            watchers.write_note(self._db, note, json.dumps(self._sent[destination]))
        return self._count(destination, per_minute, now) if wait is None else wait

    def _count(self, destination: str, per_minute: int, now: float) -> float:
        # After the clock was set back, an earlier message counts as sent just now.
        recent = self._sent[destination] = [min(at, now) for at in self._sent.get(destination, []) if now < at + MINUTE]
        if len(recent) >= per_minute:
            return recent[-per_minute] + MINUTE - now
        recent.append(now)
        return 0
