"""Where agents are, for jumping to them. As plain JSON, since the records' types are slow to load."""

import json
import sqlite3
from contextlib import suppress
from typing import NamedTuple


class Place(NamedTuple):
    since: float
    """When it began to wait, if it does."""
    name: str
    session: str = ""
    pane: str = ""
    socket: str = ""
    server: str = ""
    over_ssh: str = ""
    """The command that attaches to it, if it is on another machine."""


def of_agent(db: sqlite3.Connection, agent_id: int) -> Place | None:
    return next(iter(_here(db, "id = ?", agent_id)), None)


def waiting(db: sqlite3.Connection, socket: str) -> list[Place]:
    return _here(db, "watched AND needs_user AND socket = ?", socket)


def waiting_on_hosts(db: sqlite3.Connection, hub_pid: int | None) -> list[Place]:
    query = "SELECT a.record FROM host_agents a JOIN hosts ON host = name WHERE needs_user AND linked AND hub_pid = ?"
    with suppress(sqlite3.OperationalError):  # the state of an older watcher has no such tables
        statuses = [json.loads(record) for (record,) in db.execute(query, (hub_pid,))]
        return [Place(each["since"], each["name"], over_ssh=each["attach"]) for each in statuses]
    return []


def _here(db: sqlite3.Connection, condition: str, value: str | int) -> list[Place]:
    found = []
    for (record,) in db.execute(f"SELECT CAST(record AS BLOB) FROM agents WHERE {condition}", (value,)):
        with suppress(ValueError, LookupError, TypeError):  # a damaged record hides no other
            agent = json.loads(record)
            memory, name = agent["memory"], agent.get("naming", {}).get("name") or agent["session"]
            since = (memory.get("attention") or memory).get("since", 0)
            found.append(Place(since, name, agent["session"], agent["pane"], agent["socket"], agent["server"]))
    return found
