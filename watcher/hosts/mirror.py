"""Keeps the hub's copy of one host's agents, from the changes that one connection brings."""

from collections import Counter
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
    """Each change is rewritten as it comes, since a thousand at once would hold up the hub."""

    def __init__(self, host: HostConfig, journal: Journal, clock_ahead: float) -> None:
        self._names: dict[int, tuple[str, ...]] = {}
        self._names_in_use = Counter[str]()
        self.arrival = Arrival(host.name, host.ssh, clock_ahead, self._names_in_use)
        self._journal = journal
        self._statuses: dict[int, AgentStatus] = {}
        self._queues: dict[int, Queue] = {}
        self._sizes: dict[tuple[str, int], int] = {}
        self._size = 0
        self._changed: set[int] = set()
        self._is_first = True

    def take(self, change: AgentChanged | QueueChanged, size: int) -> None:
        if isinstance(change, AgentChanged):
            status, host = change.status, self.arrival.host
            self._rename(agent_id := status.id, status.name, with_session(status.name, status.session))
            self._statuses[agent_id] = replace(self.arrival(status), host=host, via=host, lost=False)
        else:
            self._queues[agent_id := change.agent_id] = self.arrival(Queue(change.prompts))
        self._changed.add(agent_id)
        self._size += size - self._sizes.get((change.kind, agent_id), 0)
        self._sizes[change.kind, agent_id] = size
        is_storable = self.arrival(agent_id) == agent_id  # or else no write after it would be made
        if not is_storable or max(len(self._statuses), len(self._queues)) > MOST_AGENTS or self._size > _ROOM:
            raise LinkError(phrase("host_reason.too_much"), "too_much")

    def store(self, message: UpToDate) -> Overview:
        """Journals the set of changes that this ends."""
        host, left = self.arrival.host, self._statuses.keys() & message.left
        for each in left:
            self._rename(each)
            for kept in (self._statuses, self._queues, self._names):
                kept.pop(each, None)
            for kind in ("agent", "queue"):
                self._size -= self._sizes.pop((kind, each), 0)
        if self._is_first or left:  # the first set of changes replaces all that was known
            self._journal.add(partial(hosts.forget_agents, host=host, ids=None if self._is_first else left))
        for each in self._statuses.keys() & self._changed:
            save = partial(hosts.save_agent, status=self._statuses[each], queue=self._queues.get(each, Queue()))
            self._journal.add(save, replaces=(host, each))
        self._changed, self._is_first = set(), False
        return self.arrival(message.overview)

    def _rename(self, agent_id: int, *names: str) -> None:
        self._names_in_use.update(names)
        for name in self._names.get(agent_id, ()):
            self._names_in_use[name] -= 1
            if not self._names_in_use[name]:
                del self._names_in_use[name]
        self._names[agent_id] = names
