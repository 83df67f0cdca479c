"""How many agents are in each state, for `status --short`. tmux runs that every few seconds, so it imports little."""

import sqlite3
import time
from contextlib import suppress
from typing import NamedTuple

from watcher.common import paths
from watcher.store import watchers


class StateCount(NamedTuple):
    state: str
    """An agent's state, or "needs_user". For "lost", the count is of hosts."""
    agents: int
    due_in: float | None = None


class Tally(NamedTuple):
    running: bool
    stalled: bool = False
    counts: tuple[StateCount, ...] = ()


def tally(socket: str | None = None) -> Tally:
    try:
        db = sqlite3.connect(f"{paths.state_file().absolute().as_uri()}?mode=rw", uri=True, timeout=1)
        beats = [beat for beat in watchers.heartbeats(db).values() if beat.running and socket in (None, beat.socket)]
        agents = [agent for agent in watchers.overview(db) if agent.socket in {beat.socket for beat in beats}]
        lost = 0
        # The state of an older watcher has no such tables.
        with suppress(sqlite3.OperationalError):
            for beat in () if socket else beats:
                far, without_link = watchers.overview_of_hosts(db, beat.pid)
                agents, lost = agents + far, lost + without_link
        db.close()
    except sqlite3.Error:
        return Tally(running=False)
    now, waiting = time.time(), sum(agent.needs_user for agent in agents)
    counts = [StateCount("needs_user", waiting)] if waiting else []
    for state in ("limited", "failed", "working", "idle"):
        if same := [agent for agent in agents if agent.state == state and not agent.needs_user]:
            due = min((agent.due_at for agent in same if agent.due_at), default=None)
            counts.append(StateCount(state, len(same), due - now if due else None))
    counts += [StateCount("lost", lost)] if lost else []
    return Tally(bool(beats), any(beat.overdue(now) for beat in beats), tuple(counts))
