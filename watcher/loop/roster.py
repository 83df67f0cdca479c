"""The agents on one server: their stored records, and what is known of each only while the watcher runs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from detectors import Reading, State
from watcher.common.times import HOUR
from watcher.observe.processes import AgentProcess
from watcher.policy.actions import PromptStatus
from watcher.policy.inputs import Departure, Outcome, Request
from watcher.store import agents, events, prompts
from watcher.store.agents import Agent
from watcher.store.database import Journal
from watcher.store.prompts import Prompt
from watcher.tmux.panes import Pane

NOT_LOOKED_AT = Reading(State.UNKNOWN, "not-looked-at")


@dataclass(eq=False)
class Tracked:
    agent: Agent
    pane: Pane | None = None
    process: AgentProcess | None = None
    in_front: bool = False
    capture: str = ""
    tty: str = ""
    history: int = 0
    printed_by: float = 0
    """Nothing in `capture` is newer than this."""
    reading: Reading = NOT_LOOKED_AT
    departure: Departure = Departure()  # noqa: RUF009 (it is frozen)
    new_process: bool = False
    other_project: bool = False
    progress_at: float | None = None
    wake_at: float | None = 0
    busy: bool = False
    """Keys are on their way, or it is being restarted."""
    outcome: Outcome | None = None
    paste_number: int | None = None
    receipt_read: bool = False
    after_gap: bool = True
    prompts: tuple[Prompt, ...] = ()
    requests: tuple[Request, ...] = ()
    logged_state: State | None = None
    rehearsed: bool = False
    """A dry run has said what it would type."""

    def due(self, now: float) -> bool:
        return not self.busy and self.wake_at is not None and self.wake_at <= now


class Roster:
    def __init__(self, journal: Journal, socket: str) -> None:
        self.socket = socket
        self._journal = journal
        self._all = [Tracked(agent) for agent in agents.load(journal.db, socket)]
        self._watched: dict[tuple[str, str], Tracked] = {}
        self._index()

    def __iter__(self) -> Iterator[Tracked]:
        return iter(self._watched.values())

    def _index(self) -> None:
        self._watched = {(each.agent.server, each.agent.pane): each for each in self._all if each.agent.watched}

    def in_pane(self, server: str, pane_id: str) -> Tracked | None:
        return self._watched.get((server, pane_id))

    def update(self, tracked: Tracked, agent: Agent) -> None:
        if agent != tracked.agent:
            before, tracked.agent = tracked.agent, agent
            self._save(agent)
            if (before.server, before.pane, before.watched) != (agent.server, agent.pane, agent.watched):
                self._index()

    def _save(self, agent: Agent) -> None:
        self._journal.add(partial(agents.save, agent=agent), replaces=agent.id)

    def record(
        self,
        agent: Agent,
        now: float,
        kind: str,
        detail: str,
        seconds: float | None = None,
        reset_at: float | None = None,
    ) -> None:
        entry = events.Entry(now, agent.id, agent.session, agent.kind, kind, detail, seconds, reset_at)
        self._journal.add(partial(events.add, entry=entry))

    def restrict_to(self, sessions: set[str]) -> list[Agent]:
        """With no names, every session is watched. Returns the agents dropped, whose records are kept."""
        before = list(self)
        for tracked in self._all:
            self.update(tracked, replace(tracked.agent, watched=not sessions or tracked.agent.session in sessions))
        return [tracked.agent for tracked in before if not tracked.agent.watched]

    def predecessor(self, session: str, kind: str, cwd: str, live_panes: set[tuple[str, str]]) -> Tracked | None:
        """The agent whose place a new one takes: of that kind, session and folder, and with its pane gone."""
        candidates = [
            tracked
            for tracked in self._all
            if (tracked.agent.session, tracked.agent.kind, tracked.agent.cwd) == (session, kind, cwd)
            and (tracked.agent.server, tracked.agent.pane) not in live_panes
        ]
        return max(candidates, key=lambda tracked: tracked.agent.memory.since, default=None)

    def admit(self, newcomer: Agent, predecessor: Tracked | None) -> Tracked:
        same_pane = (
            each for each in self._all if (each.agent.server, each.agent.pane) == (newcomer.server, newcomer.pane)
        )
        if known := next(same_pane, None):  # its pane has moved into a watched session
            self.update(known, replace(known.agent, watched=True))
            return known
        if predecessor:
            self.update(predecessor, replace(newcomer, id=predecessor.agent.id, memory=predecessor.agent.memory))
            return predecessor
        tracked = Tracked(newcomer)
        self._all.append(tracked)
        self._watched[newcomer.server, newcomer.pane] = tracked
        self._save(newcomer)
        return tracked

    def rename(self) -> None:
        """An agent goes by its session's name while it is the only one there."""
        present = Counter(each.agent.session for each in self if each.pane)
        for tracked in list(self):
            shares = present[tracked.agent.session] > bool(tracked.pane)
            if shares != tracked.agent.shares_session:
                self.update(tracked, replace(tracked.agent, shares_session=shares))

    def forget_the_long_gone(self, now: float) -> list[Agent]:
        forgotten = [tracked for tracked in self._all if _long_gone(tracked, now)]
        for tracked in forgotten:
            self._all.remove(tracked)
            self._journal.add(partial(agents.forget, agent_id=tracked.agent.id), replaces=tracked.agent.id)
            for prompt in tracked.prompts:
                self._journal.add(partial(prompts.mark, prompt_id=prompt.id, status=PromptStatus.REMOVED))
        self._index()
        return [tracked.agent for tracked in forgotten]


def _long_gone(tracked: Tracked, now: float) -> bool:
    agent, memory = tracked.agent, tracked.agent.memory
    if agent.watched and (
        memory.state is not State.GONE or (tracked.pane and (agent.started_by_us or tracked.process))
    ):
        return False
    return now - memory.since > (agent.kept_for(has_prompts=bool(tracked.prompts)) or HOUR)
