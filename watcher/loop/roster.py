"""The agents on one server: who they are, and their stored records."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from detectors import State
from watcher.common.times import HOUR
from watcher.loop.addressing import history_entry
from watcher.loop.tracked import Tracked
from watcher.observe.departures import DISPLACED
from watcher.policy.actions import Note
from watcher.store import agents, events, prompts
from watcher.store.agents import Agent
from watcher.store.database import Journal


class Roster:
    def __init__(self, journal: Journal, socket: str) -> None:
        self.socket = socket
        self._journal = journal
        self._all = [Tracked(agent) for agent in agents.load(journal.db, socket)]
        self._watched: list[Tracked] = []
        self._by_pane: dict[tuple[str, str], Tracked] = {}
        self._index()

    def __iter__(self) -> Iterator[Tracked]:
        return iter(self._watched)

    def _index(self) -> None:
        self._watched = [each for each in self._all if each.agent.watched]
        self._by_pane = {(each.agent.server, each.agent.pane): each for each in self._watched}

    def in_pane(self, server: str, pane_id: str) -> Tracked | None:
        return self._by_pane.get((server, pane_id))

    def update(self, tracked: Tracked, agent: Agent) -> None:
        if agent != tracked.agent:
            before = tracked.agent
            tracked.become(agent)
            self._save(agent)
            if (before.server, before.pane, before.watched) != (agent.server, agent.pane, agent.watched):
                self._index()

    def _save(self, agent: Agent) -> None:
        self._journal.add(partial(agents.save, agent=agent), replaces=agent.id)

    def record(self, agent: Agent, now: float, note: Note) -> None:
        """Add a line to its history."""
        self._journal.add(partial(events.add, entry=history_entry(note, agent, now)))

    def next_wake(self) -> float:
        wakes = [each.wake_at for each in self._watched if each.wake_at is not None and not each.busy]
        return min(wakes, default=math.inf)

    def wake_all(self) -> None:
        for tracked in self:
            tracked.wake()

    def restrict_to(self, sessions: set[str]) -> list[Agent]:
        """With no names, every session is watched. Returns the agents dropped, whose records are kept."""
        before = list(self)
        for tracked in self._all:
            self.update(tracked, replace(tracked.agent, watched=not sessions or tracked.agent.session in sessions))
        return [tracked.agent for tracked in before if not tracked.agent.watched]

    def alike(self, agent: Agent) -> list[Tracked]:
        """Those of its kind, session and folder. A prompt that came with `new` is never for a mere likeness."""
        place = agent.session, agent.kind, agent.cwd
        others = (each for each in self._all if not _awaits_first_prompt(each.agent))
        return [each for each in others if (each.agent.session, each.agent.kind, each.agent.cwd) == place]

    def of_conversation(self, kind: str, conversation_id: str) -> list[Tracked]:
        return [each for each in self._all if (each.agent.kind, each.agent.conversation_id) == (kind, conversation_id)]

    def has_unfinished(self, tracked: Tracked) -> bool:
        memory = tracked.agent.memory
        return bool(memory.stop or memory.paused or prompts.waiting(self._journal.db, tracked.agent.id))

    def admit(self, newcomer: Agent, predecessor: Tracked | None) -> Tracked:
        """The predecessor's record moves to the newcomer's pane."""
        same_pane = (
            each for each in self._all if (each.agent.server, each.agent.pane) == (newcomer.server, newcomer.pane)
        )
        if known := next(same_pane, None):  # its pane has moved into a watched session
            self.update(known, replace(known.agent, watched=True))
            return known
        if predecessor:
            earlier = predecessor.agent
            self.update(predecessor, replace(newcomer, id=earlier.id, memory=earlier.memory, naming=earlier.naming))
            return predecessor
        tracked = Tracked(newcomer)
        self._all.append(tracked)
        self._index()
        self._save(newcomer)
        return tracked

    def displace(self, tracked: Tracked, heir: Agent | None) -> bool:
        """Another conversation has its pane. Returns whether it was forgotten, having nothing to come back for."""
        agent, last, attention = tracked.agent, tracked.facts.conversation, tracked.agent.memory.attention
        never_began = not agent.conversation_id or (last is not None and last.is_blank)
        alerted = attention is not None and attention.told
        if never_began and not (alerted or agent.memory.stop or prompts.waiting(self._journal.db, agent.id)):
            self._forget([tracked])
            return True
        agent = replace(agent, server=DISPLACED, process="", started_by_us=False)
        self.update(tracked, replace(agent, replaced_by=heir.id if heir else None))
        tracked.wake()
        return False

    def forget_the_long_gone(self, now: float) -> list[Agent]:
        forgotten = [tracked for tracked in self._all if _long_gone(tracked, now)]
        self._forget(forgotten)
        return [tracked.agent for tracked in forgotten]

    def _forget(self, forgotten: list[Tracked]) -> None:
        for tracked in forgotten:
            self._all.remove(tracked)
            self._journal.add(partial(agents.forget, agent_id=tracked.agent.id), replaces=tracked.agent.id)
        self._index()


def _awaits_first_prompt(agent: Agent) -> bool:
    return bool(agent.project) and not (agent.conversation_id or agent.was_seen_in_use)


def _long_gone(tracked: Tracked, now: float) -> bool:
    agent, memory, facts = tracked.agent, tracked.agent.memory, tracked.facts
    if agent.watched and (memory.state is not State.GONE or (facts.pane and (agent.started_by_us or facts.process))):
        return False
    return now - memory.since > (agent.kept_for(has_prompts=bool(tracked.prompts)) or HOUR)
