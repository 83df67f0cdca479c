"""Each watcher's sign of life, and small named notes that outlive a run."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from watcher.store.database import Database


class Heartbeat(NamedTuple):
    socket: str
    pid: int | None
    version: str
    swept_at: float
    overdue_after: float

    @property
    def running(self) -> bool:
        if self.pid is None:
            return False
        try:
            os.kill(self.pid, 0)
        except OSError:
            return False
        return not (self.overdue(time.time()) and ended_or_replaced(self.pid, self.swept_at))

    @property
    def looking(self) -> bool:
        """It runs, sweeps, and is not suspended."""
        import psutil

        with suppress(psutil.Error):
            if self.running and not self.overdue(time.time()):
                return bool(psutil.Process(self.pid).status() != psutil.STATUS_STOPPED)
        return False

    def overdue(self, now: float) -> bool:
        return now - self.swept_at > self.overdue_after


def ended_or_replaced(pid: int, moment: float) -> bool:
    """Whether the process that had this id at that moment is gone. After a reboot, another may have the id."""
    import psutil  # too slow for every `status --short`

    try:
        process = psutil.Process(pid)
        # A start time can be a second out.
        return process.status() == psutil.STATUS_ZOMBIE or process.create_time() > moment + 2
    except psutil.Error:
        return True


class Summary(NamedTuple):
    socket: str
    state: str
    needs_user: bool
    due_at: float | None


def overview(db: Database) -> list[Summary]:
    """The watched agents, without the cost of reading their records."""
    return [Summary(*row) for row in db.execute("SELECT socket, state, needs_user, due_at FROM agents WHERE watched")]


def overview_of_hosts(db: Database, hub_pid: int | None) -> tuple[list[Summary], int]:
    """The agents on the hosts that this watcher has a link to, and how many hosts it has none to."""
    query = (
        "SELECT host, state, needs_user, due_at FROM host_agents JOIN hosts ON host = name WHERE linked AND hub_pid = ?"
    )
    [lost] = db.execute("SELECT count(*) FROM hosts WHERE NOT linked AND hub_pid = ?", (hub_pid,)).fetchone()
    return [Summary(*row) for row in db.execute(query, (hub_pid,))], lost


def beat(db: Database, heartbeat: Heartbeat) -> None:
    db.execute("INSERT OR REPLACE INTO watchers VALUES (?, ?, ?, ?, ?)", heartbeat)


def forget(db: Database, socket: str) -> None:
    db.execute("DELETE FROM watchers WHERE socket = ?", (socket,))


def heartbeats(db: Database) -> dict[str, Heartbeat]:
    return {row[0]: Heartbeat(*row) for row in db.execute("SELECT * FROM watchers ORDER BY swept_at DESC")}


def any_looking(db: Database) -> bool:
    return any(heartbeat.looking for heartbeat in heartbeats(db).values())


def write_note(db: Database, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))


def read_note(db: Database, name: str) -> str:
    row = db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""


def is_watched(db: Database, socket: str) -> bool:
    heartbeat = heartbeats(db).get(socket)
    return heartbeat is not None and heartbeat.running
