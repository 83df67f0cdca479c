"""Observe: look at the panes that changed and the agents that are due, and match what is found to the roster."""

from collections.abc import Callable
from dataclasses import replace

import structlog

from detectors import State
from watcher.common.tasks import monotonic
from watcher.common.times import Clock
from watcher.config.live import LiveConfig
from watcher.loop.naming import Namer
from watcher.loop.roster import Roster
from watcher.loop.succession import Succession
from watcher.loop.tracked import Tracked
from watcher.observe.changes import Changes
from watcher.observe.facts import Facts
from watcher.observe.gather import Gatherer, Subject
from watcher.observe.sources import Sources
from watcher.tmux.client import NoServerError
from watcher.tmux.panes import Pane

log = structlog.get_logger(__name__)

_BATCH = 50


class Sweeper:
    def __init__(
        self, sources: Sources, roster: Roster, live_config: LiveConfig, clock: Clock, wake: Callable[[], None]
    ) -> None:
        self.changes = Changes(sources, wake)
        self._sources = sources
        self._roster = roster
        self._namer = Namer(roster)
        self._live_config = live_config
        self._clock = clock

    def is_needed(self, *, overdue: bool) -> bool:
        interval = self._live_config.config.watch.interval
        return self.changes.need_sweep(interval, self._facts_in, self._clock(), overdue=overdue)

    def _facts_in(self, pane_id: str) -> Facts | None:
        tracked = self._roster.in_pane(self.changes.listing.server, pane_id)
        return tracked.facts if tracked else None

    async def sweep(self, budget: float) -> list[Tracked]:
        """The agents that have something new to decide on. Panes not reached in `budget` seconds go first next time."""
        started, deadline = self._clock(), monotonic() + budget
        # Noted before the look, which is too early for keys that land while it is under way.
        busy = {tracked for tracked in self._roster if tracked.busy}
        due = {tracked: None for tracked in self._roster if tracked.due(started)}
        named = {session.name for session in self._live_config.config.sessions}
        only = self._live_config.config.only_watched
        await self._poll(named)
        listing = self.changes.listing
        gatherer = Gatherer(self._sources, self._live_config, listing, self._clock)
        waiting = self.changes.waiting(first=(tracked.agent.pane for tracked in due if self._has_pane(tracked)))
        succession = Succession(self._roster, listing, gatherer.table)
        news: dict[Tracked, None] = {}
        reached = 0
        while reached < len(waiting) and (not reached or monotonic() < deadline):
            subjects, batch = [], waiting[reached : reached + _BATCH]
            self.changes.about_to_look(batch)
            for pane in (listing.panes[pane_id] for pane_id in batch):
                tracked = self._roster.in_pane(listing.server, pane.id)
                if tracked and tracked not in busy:
                    subjects.append(Subject(pane, tracked.agent, tracked.facts, afresh=tracked in due))
                elif tracked is None and (not only or pane.session in only):
                    subjects.append(Subject(pane))
            try:
                gathered = await gatherer.gather(subjects)
            except NoServerError:
                # Only a listing tells a server that has ended from one that has lost its socket.
                await self._poll(named)
                return list(news)
            changed = set()
            for subject, facts in gathered:
                if _state(facts) is not _state(subject.earlier):
                    changed.add(subject.pane.id)
                if tracked := succession.place(facts):
                    self._see(tracked, subject.pane, facts)
                    if subject.afresh or facts.is_news_after(subject.earlier):
                        news[tracked] = None
            for pane_id in batch:
                self._set_pace(pane_id, changed=pane_id in changed)
            reached += _BATCH
        for tracked in self._roster:
            if tracked.due(started) and tracked not in busy and not self._has_pane(tracked):
                tracked.see(gatherer.without_pane(tracked.agent))
                news[tracked] = None
        self.changes.looked_at(waiting[:reached], waiting[reached:], started, self._live_config.config.watch.interval)
        self.changes.mark(succession.vacated)
        # An agent's name depends on the others in its session, so they must all have been found.
        if self.changes.has_seen_all:
            self._namer.follow()
        return list(news)

    async def _poll(self, named: set[str]) -> None:
        processes = (tracked.facts.process for tracked in self._roster)
        if await self.changes.poll(named, agents_live=(process.alive() for process in processes if process)):
            for tracked in self._roster:
                if not self._has_pane(tracked):
                    tracked.wake()

    def _set_pace(self, pane_id: str, *, changed: bool) -> None:
        tracked = self._roster.in_pane(self.changes.listing.server, pane_id)
        closely = bool(tracked and (tracked.busy or tracked.agent.memory.stop or tracked.agent.memory.keys.keystroke))
        interval = self._live_config.config.watch.interval
        self.changes.saw(pane_id, tracked.facts if tracked else None, interval, changed=changed, closely=closely)

    def _has_pane(self, tracked: Tracked) -> bool:
        return self.changes.listing.has(tracked.agent.server, tracked.agent.pane)

    def _see(self, tracked: Tracked, pane: Pane, facts: Facts) -> None:
        process = facts.process
        if process and (tracked.facts.process is None or tracked.facts.process.identity != process.identity):
            log.info("watching", session=pane.session, pane=pane.id, agent=process.detector.name)
        tracked.see(facts)
        if tracked.agent.session != pane.session:
            self._roster.update(tracked, replace(tracked.agent, session=pane.session))


def _state(facts: Facts) -> State | None:
    return facts.screen.reading.state if facts.screen else None
