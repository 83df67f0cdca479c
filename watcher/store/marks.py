"""The moments at which each agent began an activity. Each holds running totals, so a period's sums take two rows."""

import json
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from watcher.policy.activity import Activity
from watcher.store.database import Database

TOTALLED: tuple[Activity, ...] = tuple(each for each in Activity if each is not Activity.GONE)
"""Each has a column of its name."""
Change = tuple[float, Activity]
"""A moment, and what began then."""

_COLUMNS = f"at, state, {', '.join(TOTALLED)}"
_PLACES = {each.value: place for place, each in enumerate(TOTALLED)}
_ACTIVITIES = {each.value: each for each in Activity}
_STATE, _STORED = "CAST(state AS BLOB)", {each.encode(): each for each in Activity}
"""For many rows: the state's decoding of text, which forgives damage, costs more than the query."""
_INSERT = f"INSERT INTO marks (agent_id, {_COLUMNS}) VALUES (?, ?, ?{', ?' * len(TOTALLED)})"
_LAST_BY = "SELECT {} FROM marks WHERE agent_id = :id AND at <= {} ORDER BY at DESC LIMIT 1"


class Mark(NamedTuple):
    at: float
    state: Activity
    seconds: Sequence[float]
    """Spent in each of `TOTALLED` before it."""

    def seconds_by(self, moment: float) -> list[float]:
        """If it lasts until then."""
        seconds = list(self.seconds)
        if self.state is not Activity.GONE:
            seconds[_PLACES[self.state]] += moment - self.at
        return seconds


class Subject(NamedTuple):
    """An agent, as it was at its last change."""

    agent_id: int
    name: str
    session: str
    agent: str
    changed_at: float


def activity_called(name: str) -> Activity:
    return _ACTIVITIES.get(name, Activity.UNKNOWN)


def add(db: Database, subject: Subject, changes: Sequence[Change]) -> None:
    """In the order in which they were noted, which need not be that of their moments."""
    arguments = {"id": subject.agent_id, "moment": min(changes)[0]}
    # The last mark before them may be replaced too, so the totals go on from the one before that.
    earlier = _marks(db, "at < :moment ORDER BY at DESC LIMIT 2", arguments)[::-1]
    stored = earlier + _marks(db, "at >= :moment ORDER BY at", arguments)
    settled = _settled([(mark.at, mark.state) for mark in stored], changes)
    kept = next((n for n, mark in enumerate(stored) if settled[n : n + 1] != [mark[:2]]), len(stored))
    if kept < len(stored):
        db.execute("DELETE FROM marks WHERE agent_id = ? AND at >= ?", (subject.agent_id, stored[kept].at))
    db.executemany(_INSERT, _rows(subject.agent_id, stored[kept - 1] if kept else None, settled[kept:]))
    db.execute("INSERT OR REPLACE INTO subjects VALUES (?, ?, ?, ?, ?)", subject)


def _settled(marks: list[Change], changes: Iterable[Change]) -> list[Change]:
    gone, unwatched = Activity.GONE, Activity.UNWATCHED
    for at, state in changes:
        if state is unwatched and marks:
            if marks[-1][1] is gone:
                continue
            # A killed watcher's last heartbeat can be older than its last change of state.
            at = max(at, marks[-1][0])
        # After the clock was set back, an hour may have passed twice. The later telling stands.
        while marks and marks[-1][0] >= at:
            marks.pop()
        if not marks or marks[-1][1] is not state:
            marks.append((at, state))
    return marks


def _rows(agent_id: int, last: Mark | None, changes: Iterable[Change]) -> Iterator[tuple[object, ...]]:
    for at, state in changes:
        last = Mark(at, state, last.seconds_by(at) if last else [0.0] * len(TOTALLED))
        yield agent_id, at, str(state), *last.seconds


def _marks(db: Database, condition: str, arguments: dict[str, float]) -> list[Mark]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM marks WHERE agent_id = :id AND {condition}", arguments)
    return [Mark(row[0], activity_called(row[1]), row[2:]) for row in rows]


def subjects(db: Database, since: float = -math.inf) -> list[Subject]:
    """Those that are still stored, or have changed since then."""
    query = "SELECT * FROM subjects WHERE changed_at >= ? OR agent_id IN (SELECT id FROM agents)"
    return list(map(Subject._make, db.execute(query, (since,))))


def last_before(db: Database, agent_id: int, moment: float) -> Mark | None:
    return next(iter(_marks(db, "at < :moment ORDER BY at DESC LIMIT 1", {"id": agent_id, "moment": moment})), None)


def first_from(db: Database, agent_id: int, moment: float) -> Mark | None:
    """The one that stands at that moment, or else the next. Being gone does not count."""
    start = f"coalesce(({_LAST_BY.format('at', ':moment')}), :moment)"
    condition = f"at >= {start} AND state != '{Activity.GONE}' ORDER BY at LIMIT 1"
    return next(iter(_marks(db, condition, {"id": agent_id, "moment": moment})), None)


def between(db: Database, agent_id: int, since: float, until: float) -> list[Change]:
    """From the one that stands at `since`."""
    start = f"coalesce(({_LAST_BY.format('at', ':since')}), :since)"
    query = f"SELECT at, {_STATE} FROM marks WHERE agent_id = :id AND at >= {start} AND at < :until ORDER BY at"
    rows = db.execute(query, {"id": agent_id, "since": since, "until": until})
    return [(at, _STORED.get(state, Activity.UNKNOWN)) for at, state in rows]


def worked(db: Database, agent_id: int, since: float, until: float) -> float:
    """Seconds."""
    first, last = (last_before(db, agent_id, moment) for moment in (since, until))
    if not (last and since < until):
        return 0
    # Pruning takes marks, and leaves their seconds in the totals of the rest.
    first = first or _marks(db, "1 ORDER BY at LIMIT 1", {"id": agent_id})[0]
    place = _PLACES[Activity.WORKING]
    return last.seconds_by(until)[place] - first.seconds_by(max(since, first.at))[place]


def next_work(db: Database, agent_ids: Collection[int], moment: float, seen_until: float) -> float:
    """The first moment, from that one on, at which any of them worked. Nothing is known to go on after `seen_until`."""
    query = f"""SELECT min(CASE
        WHEN :moment <= :seen AND ({_LAST_BY.format("state", ":moment").replace(":id", "value")}) = :state THEN :moment
        ELSE (SELECT at FROM marks WHERE agent_id = value AND at >= :moment AND state = :state ORDER BY at LIMIT 1)
        END) FROM json_each(:ids)"""
    arguments = {"ids": json.dumps([*agent_ids]), "moment": moment, "seen": seen_until, "state": Activity.WORKING}
    [found] = db.execute(query, arguments).fetchone()
    return math.inf if found is None else float(found)


def prune(db: Database, before: float) -> None:
    """An agent that is still there keeps the state that it was in, however long that has lasted."""
    left = "SELECT agent_id FROM subjects WHERE changed_at < :moment AND agent_id NOT IN (SELECT id FROM agents)"
    for table in ("marks", "subjects"):
        db.execute(f"DELETE FROM {table} WHERE agent_id IN ({left})", {"moment": before})
    db.executemany(
        f"DELETE FROM marks WHERE agent_id = :id AND at < ({_LAST_BY.format('at', ':moment')})",
        [{"id": subject.agent_id, "moment": before} for subject in subjects(db)],
    )
