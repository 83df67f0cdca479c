"""Schema 5 to 6: changes of state leave the events, and become marks."""

from array import array
from collections import defaultdict

from watcher.policy.activity import Activity
from watcher.store import marks
from watcher.store.database import Database

# Older releases wrote no change of state when a stop began to wait for the user, but they did note their alert.
_CHANGES = """SELECT id, agent_id, at,
    CAST(CASE WHEN kind = 'held' OR detail = 'needs_input' THEN 'waiting' ELSE detail END AS BLOB)
    FROM events NOT INDEXED WHERE kind = 'state' OR kind = 'held' AND (
    detail IN ('the limit has reset, but the resume is held', 'the resume after an error is held')
    OR phrase LIKE '%"resume_held.reset"%' OR phrase LIKE '%"resume_held_after.failed"%') ORDER BY id"""


def make_marks(db: Database) -> None:
    # There may be millions, so they are not kept as tuples.
    moments: dict[int, array[float]] = defaultdict(lambda: array("d"))
    states: dict[int, list[Activity]] = defaultdict(list)
    activities, last_event = {each.encode(): each for each in Activity}, {}
    for event, agent_id, at, state in db.execute(_CHANGES):
        moments[agent_id].append(at)
        states[agent_id].append(activities.get(state, Activity.UNKNOWN))
        last_event[agent_id] = event
    for agent_id, event in sorted(last_event.items()):
        row = db.execute("SELECT agent_id, name, session, agent, at FROM events WHERE id = ?", (event,)).fetchone()
        marks.add(db, marks.Subject._make(row), list(zip(moments[agent_id], states[agent_id], strict=True)))
