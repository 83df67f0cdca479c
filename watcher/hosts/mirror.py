"""Keeps the hub's copy of one host's agents, from the changes that one connection brings."""

from dataclasses import replace
from functools import partial

from watcher.common.labels import with_session
from watcher.common.phrases import phrase
from watcher.config.hosts import HostConfig
from watcher.hosts.connection import LinkError
from watcher.hosts.protocol import AgentChanged, QueueChanged, UpToDate
from watcher.hosts.rewriting import Arrival
from watcher.store import hosts
from watcher.store.database import Journal
from watcher.store.hosts import Overview, Queue
from watcher.store.statuses import AgentStatus

MOST_AGENTS = 1000
_ROOM = 32 << 20


class Mirror:
    def __init__(self, host: HostConfig, journal: Journal) -> None:
        self.arrival = Arrival(host.name, host.ssh, 0)
        self._journal = journal
        # As the host sent them, for when its clock is set.
        self._statuses: dict[int, AgentStatus] = {}
        self._queues: dict[int, Queue] = {}
        self._sizes: dict[tuple[str, int], int] = {}
        self._changed: set[int] = set()
        self._overview = Overview()
        self._is_first = True

    def take(self, change: AgentChanged | QueueChanged, size: int) -> None:
        if isinstance(change, AgentChanged):
            self._statuses[agent_id := change.status.id] = change.status
        else:
            self._queues[agent_id := change.agent_id] = Queue(change.prompts)
        if self.arrival(agent_id) != agent_id:  # SQLite could not hold it, and no write after it would be made
            raise LinkError(phrase("host_reason.too_much"), "too_much")
        self._changed.add(agent_id)
        self._sizes[change.kind, agent_id] = size
        if max(len(self._statuses), len(self._queues)) > MOST_AGENTS or sum(self._sizes.values()) > _ROOM:
            raise LinkError(phrase("host_reason.too_much"), "too_much")

    def take_overview(self, message: UpToDate) -> None:
        self._overview, left = message.overview, self._statuses.keys() & message.left
        for each in left:
            for kept in (self._statuses, self._queues):
                kept.pop(each, None)
            for kind in ("agent", "queue"):
                self._sizes.pop((kind, each), None)
        if self._is_first or left:  # the first set of changes replaces all that was known
            self._journal.add(
                partial(hosts.forget_agents, host=self.arrival.host, ids=None if self._is_first else left)
            )
        self._is_first = False

    def store(self, clock_ahead: float) -> Overview:
        """Journals the agents that have changed."""
        name = self.arrival.host
        changed = self._statuses.keys() & (self._changed if clock_ahead == self.arrival.clock_ahead else self._statuses)
        names = {
            name for each in self._statuses.values() for name in (each.name, with_session(each.name, each.session))
        }
        self.arrival = replace(self.arrival, clock_ahead=clock_ahead, agent_names=names)
        for each in changed:
            status = replace(self.arrival(self._statuses[each]), host=name, via=name, lost=False)
            queue = self.arrival(self._queues.get(each, Queue()))
            self._journal.add(partial(hosts.save_agent, status=status, queue=queue), replaces=(name, each))
        self._changed = set()
        return self.arrival(self._overview)
