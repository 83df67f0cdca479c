"""History: stops, resumes, keystrokes and changes of state."""

from dataclasses import astuple, dataclass

from watcher.store.database import Database

STATE = "state"
"""The kind of event whose detail is the state that an agent entered, or UNWATCHED."""
UNWATCHED = "unwatched"


@dataclass(frozen=True)
class Entry:
    at: float
    agent_id: int
    session: str
    agent: str
    kind: str
    detail: str
    seconds: float | None = None
    """How long the stop that this ends had lasted."""
    reset_at: float | None = None


_COLUMNS = "at, agent_id, session, agent, kind, detail, seconds, reset_at"


def add(db: Database, entry: Entry) -> None:
    db.execute(f"INSERT INTO events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(entry))


def since(db: Database, moment: float) -> list[Entry]:
    """All but changes of state, oldest first."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM events WHERE at >= ? AND kind != ? ORDER BY id", (moment, STATE))
    return [Entry(*row) for row in rows]


def states_since(db: Database, moment: float) -> list[Entry]:
    """Changes of state, oldest first, with each agent's last one before `moment`."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM events WHERE kind = :kind AND (at >= :moment
            OR id IN (SELECT max(id) FROM events WHERE kind = :kind AND at < :moment GROUP BY agent_id)) ORDER BY id""",
        {"kind": STATE, "moment": moment},
    )
    return [Entry(*row) for row in rows]


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM events WHERE at < ?", (before,))
