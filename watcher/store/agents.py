"""Watched agents. An id outlives its process, and with it the agent's stop and queue."""

import os
from dataclasses import dataclass, field

from watcher.common.branches import branch_of
from watcher.common.labels import label
from watcher.common.phrases import Text
from watcher.common.times import DAY
from watcher.policy.actions import PromptStatus
from watcher.policy.memory import Memory
from watcher.policy.quota import Account
from watcher.store import prompts
from watcher.store.database import Database
from watcher.store.records import RECORD, readable, to_json
from watcher.tmux.client import session_target


@dataclass(frozen=True)
class Naming:
    """An agent's name, and what it was chosen from. Written by `loop/naming.py`."""

    name: str = ""
    """Empty until every agent on its server has been found."""
    after_session: bool = False
    """The name is its session's, and changes with that."""
    given: str = ""
    """The name that the user gave its conversation."""
    former: str = ""
    """A name that it lost because another agent came to fit it too. It must not lead to that one alone."""
    window: str = ""
    """The name that the user gave its window."""
    topic: str = ""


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
    transcript: str = ""
    """The file in which the agent records that conversation."""
    account: Account | None = None
    """Whose quota it uses."""
    usage_warning: str = ""
    """The warning about that which its screen last showed, and which is no news while it stays."""
    replaced_by: int | None = None
    """The agent that began another conversation in its place."""
    started_by_us: bool = False
    """As a named session, and so it is restarted unasked."""
    project: str = ""
    """The project that we opened its window for."""
    project_cwd: str = ""
    """That project's folder at the time. The command may have gone on to another."""
    reopenable: bool = False
    """It has left, and `restart` can bring it back."""
    turns_noted_through: float = 0
    """Its history has the turns that its transcript shows up to this moment."""
    watched: bool = True
    evidence: Text = ""
    memory: Memory = field(default_factory=Memory)
    naming: Naming = field(default_factory=Naming)
    # Drawn here, so that a new agent needs no write. It fits a JavaScript number.
    id: int = field(default_factory=lambda: int.from_bytes(os.urandom(6)))

    @property
    def name(self) -> str:
        """What alerts call it, and commands accept."""
        return self.naming.name or (f"{self.session}:{self.pane}" if self.shares_session else self.session)

    @property
    def branch(self) -> str:
        """Read when it is asked for, so a sweep does not pay for it and it is never out of date."""
        return label(branch_of(self.cwd))

    @property
    def target(self) -> str:
        """What to attach to."""
        return self.pane if self.shares_session or self.project else session_target(self.session, self.pane)

    @property
    def pid(self) -> int:
        """0 until its process has been seen."""
        return int(self.process.partition("/")[0] or 0)

    @property
    def was_seen_in_use(self) -> bool:
        """Its screen has shown that something was said to it."""
        return bool(self.memory.turns.last_answer or self.memory.process.left_work or self.memory.stop)

    def cause(self, incident: int | str = "") -> str:
        """Names an incident among all agents. With none, what all of this agent's causes start with."""
        return cause(self.id, incident)

    def kept_for(self, *, has_prompts: bool) -> float:
        """How long it is remembered once it is gone, for what it leaves unfinished."""
        memory = self.memory
        if has_prompts or not self.watched:
            return 30 * DAY
        return 7 * DAY if memory.stop or memory.attention or memory.process.crashed_run or memory.paused else 0


def save(db: Database, agent: Agent) -> None:
    memory = agent.memory
    row = (agent.id, agent.socket, agent.watched, memory.state, memory.needs_user, memory.due_at, to_json(agent))
    db.execute("INSERT OR REPLACE INTO agents VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def load(db: Database, socket: str | None = None) -> list[Agent]:
    rows = db.execute(f"SELECT {RECORD} FROM agents WHERE socket = coalesce(?, socket)", (socket,))
    return readable(Agent, rows)


def get(db: Database, agent_id: int) -> Agent | None:
    return next(iter(readable(Agent, db.execute(f"SELECT {RECORD} FROM agents WHERE id = ?", (agent_id,)))), None)


def cause(agent_id: int, incident: int | str = "") -> str:
    return f"{agent_id}/{incident}"


def forget(db: Database, agent_id: int) -> None:
    for prompt in prompts.waiting(db, agent_id):
        prompts.mark(db, prompt.id, PromptStatus.REMOVED)
    db.execute("DELETE FROM agents WHERE id = ?", (agent_id,))
    db.execute("DELETE FROM requests WHERE agent_id = ?", (agent_id,))
    db.execute("DELETE FROM agent_mutes WHERE agent_id = ?", (agent_id,))
