"""History: stops, resumes, finished turns and keystrokes."""

import json
import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from watcher.common.phrases import Phrase, Text
from watcher.common.times import DAY
from watcher.store import marks
from watcher.store.database import Database
from watcher.store.records import text_from_json, to_json

RETENTION = 30 * DAY
STATE = "state"
"""The kind of event whose detail is the `Activity` that an agent began. It is kept as a mark."""
KEYS = "keys"
FINISHED = "finished"


@dataclass(frozen=True)
class Entry:
    at: float
    agent_id: int
    session: str
    agent: str
    kind: str
    detail: Text
    seconds: float | None = None
    """How long the stop or the turn that this ends had lasted."""
    reset_at: float | None = None
    name: str = ""
    """The agent's, at the time."""
    via: str = ""
    """The host that it is from, and with which its name starts. Empty on this machine."""


_COLUMNS = "at, agent_id, session, agent, kind, detail, seconds, reset_at, name, phrase"


@dataclass(frozen=True)
class Whose:
    """The events of these agents, and any that happened in that session."""

    agent_ids: Collection[int]
    session: str


def add(db: Database, entry: Entry) -> None:
    if entry.kind == STATE:
        subject = marks.Subject(entry.agent_id, entry.name, entry.session, entry.agent, entry.at)
        marks.add(db, subject, [(entry.at, marks.activity_called(str(entry.detail)))])
        return
    detail, coded = ("", to_json(entry.detail)) if isinstance(entry.detail, Phrase) else (entry.detail, None)
    row = (entry.at, entry.agent_id, entry.session, entry.agent, entry.kind, detail, entry.seconds, entry.reset_at)
    db.execute(f"INSERT INTO events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, entry.name, coded))


def _entry(row: Any) -> Entry:
    at, agent_id, session, agent, kind, detail, seconds, reset_at, name, coded = row
    detail = text_from_json(coded) if coded else detail
    return Entry(at, agent_id, session, agent, kind, detail, seconds, reset_at, name)


def _newest(db: Database, condition: str, values: tuple[object, ...], most: int | None) -> list[Entry]:
    """In the order written."""
    chosen = f"SELECT id FROM events WHERE {condition} ORDER BY at DESC LIMIT ?"
    query = f"SELECT {_COLUMNS} FROM events WHERE id IN ({chosen}) ORDER BY id"
    return [_entry(row) for row in db.execute(query, (*values, -1 if most is None else most))]


def _within(moment: float, whose: Whose | None) -> tuple[str, tuple[object, ...]]:
    if whose is None:
        return "at >= ?", (moment,)
    # With the moment in each half, each is a range of one index.
    condition = "(agent_id IN (SELECT value FROM json_each(?)) AND at >= ? OR session = ? AND at >= ?)"
    return condition, (json.dumps(list(whose.agent_ids)), moment, whose.session, moment)


def since(db: Database, moment: float, whose: Whose | None = None, most: int | None = None) -> list[Entry]:
    """Oldest first, as all lists of events are. Here and below, `most` keeps the newest."""
    return _newest(db, *_within(moment, whose), most)


def count(db: Database, kinds: Collection[str], moment: float, whose: Whose | None = None) -> int:
    condition, values = _within(moment, whose)
    kind = "+kind" if whose else "kind"  # the sign keeps SQLite from going through everyone's by that index
    query = f"SELECT count(*) FROM events WHERE {kind} IN ({', '.join('?' * len(kinds))}) AND {condition}"
    return int(db.execute(query, (*kinds, *values)).fetchone()[0])


def of_agent(db: Database, agent_id: int, moment: float = -math.inf, most: int | None = None) -> list[Entry]:
    return _newest(db, "agent_id = ? AND at >= ?", (agent_id, moment), most)


_TURNS = f"kind = '{FINISHED}' AND agent_id = ? AND at BETWEEN ? AND ?"


def turns(db: Database, agent_id: int, moment: float, until: float, most: int | None) -> list[Entry]:
    return _newest(db, _TURNS, (agent_id, moment, until), most)


def count_turns(db: Database, agent_id: int, moment: float, until: float) -> int:
    return int(db.execute(f"SELECT count(*) FROM events WHERE {_TURNS}", (agent_id, moment, until)).fetchone()[0])


def once_called(db: Database, name: str, moment: float) -> set[int]:
    """The agents that have gone by that name since then, other than after their session."""
    query = "SELECT agent_id FROM events WHERE at >= :moment AND name = :name AND session != :name"
    return {agent_id for (agent_id,) in db.execute(query, {"moment": moment, "name": name})}


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM events WHERE at < ?", (before,))
    marks.prune(db, before)
