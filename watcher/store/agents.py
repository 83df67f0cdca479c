"""Watched agents. An id outlives its process, and with it the agent's stop and queue."""

import secrets
from dataclasses import dataclass, field

from watcher.common.times import DAY
from watcher.policy.memory import Memory
from watcher.store.database import Database
from watcher.store.records import from_json, to_json
from watcher.tmux.client import session_target


@dataclass(frozen=True)
class Agent:
    socket: str
    server: str
    pane: str
    session: str
    kind: str
    """Its detector's name."""
    cwd: str = ""
    shares_session: bool = False
    process: str = ""
    conversation_id: str = ""
    conversation_file: str = ""
    started_by_us: bool = False
    watched: bool = True
    evidence: str = ""
    memory: Memory = field(default_factory=Memory)
    # Drawn here, so that a new agent needs no write. It fits a JavaScript number.
    id: int = field(default_factory=lambda: secrets.randbits(48))

    @property
    def name(self) -> str:
        """What alerts call it, and commands accept."""
        return f"{self.session}:{self.pane}" if self.shares_session else self.session

    @property
    def target(self) -> str:
        """What to attach to."""
        return self.pane if self.shares_session else session_target(self.session, self.pane)

    def kept_for(self, *, has_prompts: bool) -> float:
        """How long it is remembered once it is gone, for what it leaves unfinished."""
        memory = self.memory
        if has_prompts or not self.watched:
            return 30 * DAY
        return 7 * DAY if memory.stop or memory.concern or memory.crashed_run or memory.paused else 0


def save(db: Database, agent: Agent) -> None:
    memory = agent.memory
    row = (agent.id, agent.socket, agent.watched, memory.state, memory.needs_user, memory.due_at, to_json(agent))
    db.execute("INSERT OR REPLACE INTO agents VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def load(db: Database, socket: str | None = None) -> list[Agent]:
    rows = db.execute("SELECT record FROM agents WHERE socket = coalesce(?, socket)", (socket,))
    return [from_json(Agent, record) for (record,) in rows]


def get(db: Database, agent_id: int) -> Agent | None:
    row = db.execute("SELECT record FROM agents WHERE id = ?", (agent_id,)).fetchone()
    return from_json(Agent, row[0]) if row else None


def forget(db: Database, agent_id: int) -> None:
    db.execute("DELETE FROM agents WHERE id = ?", (agent_id,))
    db.execute("DELETE FROM requests WHERE agent_id = ?", (agent_id,))
