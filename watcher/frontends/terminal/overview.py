"""What every tab's frame shows: the agents, the watcher's health and the quota. It is read only when it has changed."""

import math
import time
from dataclasses import dataclass, field

from watcher.operations import agents, health, quota, revisions
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.health import Health
from watcher.operations.quota import QuotaWindow

_EVERY = 10
"""A watcher's death and the status line's samples write nothing to the state."""


@dataclass
class Overview:
    agents: list[AgentStatus] = field(default_factory=list)
    health: Health | None = None
    """None until the first reading."""
    windows: list[QuotaWindow] = field(default_factory=list)
    readings: int = 0
    """Goes up whenever the state may have changed, which tells a tab to read its own part again."""
    looks: tuple[str, str] = ("", "")
    """The language and the theme."""
    _revision: int | None = None
    _timed_at: float = -math.inf

    def expire(self) -> None:
        self._revision = None

    async def load(self, client: Client) -> None:
        revision, due = await client.run(revisions.of_state()), time.monotonic() - self._timed_at >= _EVERY
        if due or revision != self._revision:
            self.agents, self.health = await client.run(agents.list_agents()), await client.run(health.health())
            self._revision, self.readings = revision, self.readings + 1
        if due:
            self._timed_at = time.monotonic()
            self.windows = await client.run(quota.windows())
