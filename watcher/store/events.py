"""History: stops, resumes, finished turns, keystrokes and changes of state."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from watcher.common.phrases import Phrase, Text
from watcher.common.times import DAY
from watcher.store.database import Database
from watcher.store.records import text_from_json, to_json

RETENTION = 30 * DAY
STATE = "state"
"""The kind of event whose detail is the `Activity` that an agent began."""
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


def add(db: Database, entry: Entry) -> None:
    detail, coded = ("", to_json(entry.detail)) if isinstance(entry.detail, Phrase) else (entry.detail, None)
    row = (entry.at, entry.agent_id, entry.session, entry.agent, entry.kind, detail, entry.seconds, entry.reset_at)
    db.execute(f"INSERT INTO events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, entry.name, coded))


def _entry(row: Any) -> Entry:
    at, agent_id, session, agent, kind, detail, seconds, reset_at, name, coded = row
    detail = text_from_json(coded) if coded else detail
    return Entry(at, agent_id, session, agent, kind, detail, seconds, reset_at, name)


def since(db: Database, moment: float, kind: str | None = None) -> list[Entry]:
    """Those of one kind, or else all but changes of state. Oldest first."""
    query = f"SELECT {_COLUMNS} FROM events WHERE at >= ? AND kind {'=' if kind else '!='} ? ORDER BY id"
    return [_entry(row) for row in db.execute(query, (moment, kind or STATE))]


def of_agent(db: Database, agent_id: int) -> list[Entry]:
    """All but its changes of state, oldest first."""
    query = f"SELECT {_COLUMNS} FROM events WHERE agent_id = ? AND kind != ? ORDER BY id"
    return [_entry(row) for row in db.execute(query, (agent_id, STATE))]


def latest(db: Database, moment: float, most: int) -> list[Entry]:
    """At most so many of each agent's since that moment, without changes of state. Oldest first."""
    query = f"""SELECT {_COLUMNS} FROM events WHERE id IN (SELECT id FROM (
        SELECT id, row_number() OVER (PARTITION BY agent_id ORDER BY id DESC) AS place
        FROM events WHERE at >= ? AND kind != ?) WHERE place <= ?) ORDER BY id"""
    return [_entry(row) for row in db.execute(query, (moment, STATE, most))]


class Change(NamedTuple):
    at: float
    state: str
    name: str
    session: str
    agent: str


_LAST_BEFORE = f"SELECT max(id) FROM events WHERE kind = '{STATE}' AND at < :moment GROUP BY agent_id"
# Older releases wrote no change of state when a stop began to wait for the user, but they did note their alert.
_HELD_STOP = """kind = 'held' AND (
    detail IN ('the limit has reset, but the resume is held', 'the resume after an error is held')
    OR phrase LIKE '%"resume_held.reset"%' OR phrase LIKE '%"resume_held_after.failed"%')"""


def changes_since(db: Database, moment: float) -> dict[int, list[Change]]:
    """By agent id, its changes of state in the order written, from its last one before `moment`."""
    rows = db.execute(
        f"""SELECT agent_id, at, CASE kind WHEN 'held' THEN 'waiting' ELSE detail END, name, session, agent FROM events
            WHERE id IN ({_LAST_BEFORE} UNION ALL SELECT id FROM events WHERE {_HELD_STOP}
                UNION ALL SELECT id FROM events WHERE kind = '{STATE}' AND at >= :moment) ORDER BY id""",
        {"moment": moment},
    )
    changes = defaultdict(list)
    for row in rows:
        changes[row[0]].append(Change._make(row[1:]))
    return changes


def prune(db: Database, before: float) -> None:
    """An agent that is still there keeps the state that it was in, however long that has lasted."""
    db.execute(
        f"""DELETE FROM events WHERE at < :moment
            AND NOT (id IN ({_LAST_BEFORE}) AND agent_id IN (SELECT id FROM agents))""",
        {"moment": before},
    )
