"""One short line for tmux's status bar. It holds no names, which tmux would read as formats."""

import sqlite3
import time

from watcher.common import paths
from watcher.store import watchers
from watcher.wording.times import format_duration


def status_line(socket: str | None = None) -> str:
    try:
        db = sqlite3.connect(f"{paths.state_file().absolute().as_uri()}?mode=rw", uri=True, timeout=1)
        beats = [beat for beat in watchers.heartbeats(db).values() if beat.running and socket in (None, beat.socket)]
        agents = [agent for agent in watchers.overview(db) if agent.socket in {beat.socket for beat in beats}]
        db.close()
    except sqlite3.Error:
        return "no watcher"
    now = time.time()
    if not beats or any(beat.overdue(now) for beat in beats):
        return "watcher stalled" if beats else "no watcher"
    waiting = sum(agent.needs_user for agent in agents)
    parts = [f"{waiting} need{'s' * (waiting == 1)} you"] if waiting else []
    for state in ("limited", "failed", "working", "idle"):
        if same := [agent for agent in agents if agent.state == state and not agent.needs_user]:
            due = min((agent.due_at for agent in same if agent.due_at), default=None)
            parts.append(f"{len(same)} {state}" + (f" ({format_duration(due - now)})" if due else ""))
    return ", ".join(parts) or "no agents"
