"""What a hub knows of its hosts: how each link stands, and a copy of the agents there."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from detectors import State
from watcher.common.phrases import Text, phrase
from watcher.policy.quota import Window
from watcher.store import watchers
from watcher.store.database import Database
from watcher.store.prompts import Prompt
from watcher.store.records import RECORD, from_json, readable, to_json
from watcher.store.statuses import AgentStatus

OUTBOX = "hosts"
"""Stands for the socket of the outbox that delivers the hosts' alerts."""


@dataclass(frozen=True)
class HostWindow:
    window: Window
    whose: str


@dataclass(frozen=True)
class Overview:
    """What a host says of itself."""

    running: bool = True
    """Whether a watcher runs there."""
    warnings: tuple[Text, ...] = ()
    windows: tuple[HostWindow, ...] = ()
    reserve: float = 0
    stalled: bool = False
    """A watcher runs there, but has stopped looking at its panes."""


@dataclass(frozen=True)
class Queue:
    prompts: tuple[Prompt, ...] = ()


@dataclass(frozen=True)
class Host:
    name: str
    ssh: str
    hub_pid: int | None = None
    """The watcher that keeps the link."""
    linked: bool = False
    heard_at: float | None = None
    reason: Text = ""
    """Why it is not linked, with the fix. Empty until the first try has ended."""
    doubts: tuple[Text, ...] = ()
    """What is odd about a link that works."""
    clock_ahead: float = 0
    overview: Overview = Overview()
    alerted: str = ""
    """The cause of the alert about it that stands."""

    @property
    def absence(self) -> Text:
        """A clause that says since when it is lost, and why."""
        if not self.reason:
            return phrase("host.connecting", host=self.name)
        if self.heard_at is None:
            return phrase("host.never_reached", host=self.name, reason=self.reason)
        return phrase("host.lost", host=self.name, at=self.heard_at, reason=self.reason)


def save(db: Database, host: Host) -> None:
    db.execute(
        "INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?)", (host.name, host.hub_pid, host.linked, to_json(host))
    )


def load(db: Database) -> dict[str, Host]:
    """A link lasts only as long as the watcher that keeps it."""
    found = readable(Host, db.execute(f"SELECT {RECORD} FROM hosts ORDER BY name"))
    beats = watchers.heartbeats(db).values() if found else ()
    hubs = {beat.pid for beat in beats if beat.running and not beat.overdue(time.time())}
    unkept = phrase("host_reason.no_hub")
    return {each.name: each if each.hub_pid in hubs else replace(each, linked=False, reason=unkept) for each in found}


def forget(db: Database, name: str) -> None:
    db.execute("DELETE FROM hosts WHERE name = ?", (name,))
    forget_agents(db, name)


def save_agent(db: Database, status: AgentStatus, queue: Queue) -> None:
    row = (status.via, status.id, status.state, status.needs_user, status.due_at, to_json(status), to_json(queue))
    db.execute("INSERT OR REPLACE INTO host_agents VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def forget_agents(db: Database, host: str, ids: Iterable[int] | None = None) -> None:
    if ids is None:
        db.execute("DELETE FROM host_agents WHERE host = ?", (host,))
    else:
        db.executemany("DELETE FROM host_agents WHERE host = ? AND id = ?", [(host, each) for each in ids])


def agents_of(db: Database, hosts: Iterable[Host], agent_id: int | None = None) -> Iterator[AgentStatus]:
    """Those of a lost host are in no known state, and `since` is when they last were."""
    query = f"SELECT {RECORD} FROM host_agents WHERE host = :host AND (:id IS NULL OR id = :id)"
    for host in hosts:
        for status in readable(AgentStatus, db.execute(query, {"host": host.name, "id": agent_id})):
            yield status if host.linked else _as_lost(status, host)


def _as_lost(status: AgentStatus, host: Host) -> AgentStatus:
    if status.state is State.GONE:
        return replace(status, lost=True, needs_user=False)
    why = phrase("host.agent_lost", host=host.name, state=phrase(f"agent_state.{status.state}"))
    unknown = replace(status, state=State.UNKNOWN, since=host.heard_at or status.since, why=why, lost=True)
    return replace(unknown, needs_user=False, evidence="", incident=None, due_at=None)


def owners(db: Database, agent_id: int) -> list[str]:
    """The hosts that list this agent. Ids are random, so there is one at most, unless a machine was cloned."""
    return [name for (name,) in db.execute("SELECT host FROM host_agents WHERE id = ?", (agent_id,))]


def queue_of(db: Database, host: str, agent_id: int) -> list[Prompt]:
    row = db.execute("SELECT queue FROM host_agents WHERE host = ? AND id = ?", (host, agent_id)).fetchone()
    return list(((row and from_json(Queue, row[0])) or Queue()).prompts)


def has_alert(db: Database, alert_id: str) -> bool:
    return db.execute("SELECT 1 FROM host_alerts WHERE id = ?", (alert_id,)).fetchone() is not None


def note_alert(db: Database, alert_id: str, host: str, at: float) -> None:
    db.execute("INSERT OR IGNORE INTO host_alerts VALUES (?, ?, ?)", (alert_id, host, at))


def alerts_since(db: Database, host: str, since: float) -> int:
    return int(db.execute("SELECT count(*) FROM host_alerts WHERE host = ? AND at > ?", (host, since)).fetchone()[0])


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM host_alerts WHERE at < ?", (before,))
