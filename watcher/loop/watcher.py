"""The loop: observe, decide, store, act."""

import asyncio
import math
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress

import structlog

from watcher.alerts.destinations import Destination, console
from watcher.alerts.outbox import Outbox
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.tasks import monotonic, next_multiple
from watcher.common.times import HOUR, MINUTE
from watcher.config.live import LiveConfig
from watcher.config.model import Config, Session
from watcher.loop import upkeep
from watcher.loop.actor import REFUSED, Actor
from watcher.loop.background import BackgroundTask, BackgroundTasks
from watcher.loop.chronicle import Chronicle
from watcher.loop.decider import Decider
from watcher.loop.greeting import Greeter
from watcher.loop.heartbeat import Heartbeats
from watcher.loop.inboxes import Inboxes
from watcher.loop.launcher import Launcher
from watcher.loop.machine import Machine
from watcher.loop.meter import Meter
from watcher.loop.problems import Problems, RuleFaults
from watcher.loop.roster import Roster
from watcher.loop.starter import Starter
from watcher.loop.sweep import Sweeper
from watcher.loop.tracked import Tracked
from watcher.policy.actions import Press, Restart
from watcher.store import watchers
from watcher.store.commits import Commits
from watcher.store.database import Database, Journal, changes_by_others, is_damage
from watcher.store.problems import CONFIG_AWAY
from watcher.tmux.client import TmuxError
from watcher.wording import text_of
from watcher.wording.language import speak

log = structlog.get_logger(__name__)

_TICK = 1
"""Config edits, and requests that no waker has told of, are noticed this often, however long the interval is."""
_ASLEEP = MINUTE


class Watcher:
    def __init__(
        self,
        machine: Machine,
        db: Database,
        live_config: LiveConfig,
        background_tasks: Sequence[BackgroundTask] = (),
        *,
        dry_run: bool = False,
    ) -> None:
        socket, clock = machine.tmux.socket, machine.clock
        self._machine = machine
        self._clock = clock
        self._live_config = live_config
        self._dry_run = dry_run
        self._poke = asyncio.Event()
        self._journal = journal = Journal(db)
        self._roster = roster = Roster(journal, socket)
        self._outbox = Outbox(journal, socket, lambda: live_config.config, clock)
        self._problems = Problems(journal, self._outbox, socket)
        self._rule_faults = RuleFaults(self._problems)
        self._inboxes = Inboxes(roster, journal)
        self._launcher = Launcher(machine.tmux, roster, self._inboxes, journal, live_config, clock, self._problems)
        self._starter = Starter(machine.tmux, roster, self._inboxes, journal, live_config, clock)
        self._sweeper = Sweeper(machine.sources, roster, live_config, clock, self._poke.set)
        self._files = machine.sources.file_watch()
        self._commits = Commits(db, self._files, self._poke.set)
        self._meter = Meter(machine.sources.records, roster, journal, self._outbox, live_config, clock)
        self._decider = Decider(
            machine.sources.records, roster, self._inboxes, self._meter, journal, self._outbox, live_config, clock
        )
        self._chronicle = Chronicle(roster, clock)
        self._actor = Actor(machine.keys, self._launcher, roster, clock, self._poke.set, dry_run=dry_run)
        self._background_tasks = BackgroundTasks(background_tasks, self._problems)
        self._greeter = Greeter(roster, journal, self._outbox)
        self._heartbeats = Heartbeats(journal, socket, clock)
        self._stopping = False
        self._greeted = False
        self._sighted = False
        """The last sweep succeeded."""
        self._to_start: tuple[Session, ...] = ()
        self._changes: int | None = None
        self._ticked_at = self._clock()
        self._swept_at = self._tidied_at = -math.inf

    def stop(self) -> None:
        """Ends `run` once the keys under way have landed. The agents are left running."""
        self._stopping = True
        self._poke.set()

    async def run(self, *, start_sessions: bool = True, may_go_on: Callable[[], bool] = lambda: True) -> bool:
        """Returns whether it was told to stop. `may_go_on` is asked before each tick."""
        try:
            await self._open(start_sessions)
            while not self._stopping and may_go_on():
                await self.tick()
                await self._rest()
            await self._finish_moves()
        finally:
            await self._close()
        return self._stopping

    async def _open(self, start_sessions: bool) -> None:
        config = self._live_config.config
        speak(config.ui.language)
        await self._outbox.open(self._destinations(config))
        self._problems.start_afresh()
        upkeep.set_aside_unreadable(self._journal.db, self._outbox, self._clock())
        last = watchers.heartbeats(self._journal.db).get(self._roster.socket)
        if last and last.pid is not None:  # it was killed
            self._chronicle.lose_sight(last.swept_at)
        self._greeter.restrict_to(config)
        self._to_start = config.sessions if start_sessions else ()
        with suppress(TmuxError):  # tried again, and reported, with the first sweep
            await self._start_sessions()
        self._heartbeats.beat(config.watch)
        self._journal.flush()  # so that a command finds the watcher as soon as it has said that it watches

    def _destinations(self, config: Config) -> list[Destination]:
        checked = self._machine.destinations(config)
        return [console()] if self._dry_run else checked

    async def _start_sessions(self) -> None:
        for session in await self._launcher.missing(self._to_start) if self._to_start else ():
            if self._dry_run or not self._live_config.config.watch.start_if_missing:
                log.warning("this session does not exist, and is not started", session=session.name)
            else:
                await self._launcher.start(session)
                self._journal.flush()
                self._changes = None
        self._to_start = ()

    async def tick(self) -> None:
        """Sweeps if a pane may have changed, or if an agent has something due."""
        try:
            await self._follow_config()
            self._follow_clock()
            self._follow_store()
            self._meter.follow()
            # Only a sweep shows that a failure has passed, or ends a gap in the record.
            needed = self._sweeper.is_needed(overdue=not self._sighted or self._chronicle.in_gap)
            if needed or self._starter.waiting or self._roster.next_wake() <= self._clock():
                await self.sweep()
            if self._sighted:
                self._heartbeats.swept(self._live_config.config.watch, healthy=not self._journal.problem)
            self._problems.clear("sweep")
        except Exception as error:
            if is_damage(error):
                raise
            if "sweep" not in self._problems:
                log.exception("a sweep failed")
            self._problems.raise_("sweep", phrase("problem.sweep"), f"{type(error).__name__}: {error}", alert_after=10)
        self._outbox.check()
        self._flush()

    async def sweep(self) -> None:
        self._swept_at, interval = monotonic(), max(self._live_config.config.watch.interval, _TICK)
        self._sighted = False
        try:
            await self._start_sessions()
            news = await self._sweeper.sweep(budget=interval / 2)
        except UserError as error:
            self._to_start = ()
            self._problems.raise_("config session", phrase("problem.session"), text_of(error))
            return
        except TmuxError as error:
            self._chronicle.lose_sight()
            self._sweeper.changes.mark_all()
            detail = phrase("problem.tmux.detail", error=str(error))
            self._problems.raise_("tmux", phrase("problem.tmux"), detail, alert_after=30)
            return
        except Exception:
            self._chronicle.lose_sight()
            raise
        self._problems.clear("tmux")
        on_time = self._chronicle.check_in(allowance=interval / 2)
        if not self._greeted and self._sweeper.changes.has_seen_all:
            self._greeted = True
            self._greeter.greet(self._live_config, self._sweeper.changes.listing, self._machine.sources.processes())
            await self._follow_live_config()
        self._decide_and_act(news, on_time=on_time)
        if news:
            self._rule_faults.report(self._roster)
        if self._starter.waiting and self._sweeper.changes.has_seen_all:
            await self._starter.serve()
        self._sighted = True
        if (took := monotonic() - self._swept_at) > interval:
            log.info("a sweep overran its interval", seconds=round(took, 2))
        if self._swept_at - self._tidied_at > HOUR / 4:
            self._tidy()

    def _decide_and_act(self, news: list[Tracked], *, on_time: bool = False) -> None:
        """A decision that fails is raised last, so that it holds up no other agent. A late look may be stale."""
        decided: list[tuple[Tracked, Press | Restart]] = []
        failure = None
        # The last decisions may have been stored late, and then a queue would be read without its head.
        self._inboxes.catch_up()
        for tracked in news:
            try:
                if not self._actor.recovers(tracked):
                    decided += [(tracked, action) for action in self._decider.decide(tracked)]
            except Exception as error:
                failure = error
        if on_time:
            self._chronicle.record()
        if stored := self._journal.flush():
            self._inboxes.catch_up()
        for tracked, action in decided:
            if isinstance(action, Restart) or (stored and self._inboxes.still_wanted(action)):
                self._actor.start(tracked, action)
            else:
                tracked.moved(REFUSED)
        if failure:
            raise failure

    async def _rest(self) -> None:
        now = monotonic()
        pause = min(self._sweeper.changes.poll_at, next_multiple(now, _TICK)) - now
        # An agent stays due while sweeps fail, and must not make the loop spin.
        if "tmux" not in self._problems and "sweep" not in self._problems:
            pause = min(pause, self._roster.next_wake() - self._clock())
        elif pause <= 0:
            pause = _TICK
        self._commits.listen()
        timer = asyncio.get_running_loop().call_later(max(pause, 0.02), self._poke.set)
        await self._poke.wait()
        self._poke.clear()
        timer.cancel()

    def _follow_clock(self) -> None:
        self._chronicle.check_in()
        before, self._ticked_at = self._ticked_at, self._clock()
        if not -2 < self._ticked_at - before < _ASLEEP:
            log.info("the machine slept, or its clock was changed")
            for tracked in self._roster:
                tracked.clock_jumped()

    def _follow_store(self) -> None:
        changes = changes_by_others(self._journal.db)
        if changes != self._changes and not self._journal.problem:
            self._inboxes.refresh()
            self._starter.refresh()
            self._meter.refresh()
            with suppress(sqlite3.OperationalError):
                self._outbox.refresh()
                self._changes = changes

    def _flush(self) -> None:
        if not self._journal.flush():
            detail = phrase("problem.state.detail", error=self._journal.problem)
            # Another process may hold the lock for a moment.
            patience = 10 if self._journal.locked_out else 0
            self._problems.raise_("state", phrase("problem.state"), detail, alert_after=patience)
        elif "state" in self._problems:
            self._problems.clear("state")
            self._changes = None
            self._roster.wake_all()

    async def _follow_config(self) -> None:
        edited = self._live_config.edited()
        if edited is None:
            return
        self._problems.clear_all("config")
        before = self._live_config.config
        try:
            if self._live_config.would_be_wiped_by(edited):
                detail = phrase("problem.config_away.detail", file=str(paths.config_file()))
                self._problems.raise_(CONFIG_AWAY, phrase("problem.config_away"), detail)
                return
            destinations = self._destinations(edited.config)
            self._live_config.adopt(edited)
        except UserError as error:
            self._problems.raise_("config", phrase("problem.config"), str(error))
            return
        config = self._live_config.config
        speak(config.ui.language)
        log.info("the config has changed")
        self._rule_faults.start_afresh()
        if (config.telegram, config.notify) != (before.telegram, before.notify):
            await self._outbox.open(destinations)
        if (config.sessions, config.only_watched) != (before.sessions, before.only_watched):
            self._greeter.restrict_to(config)
            self._to_start = tuple(session for session in config.sessions if not before.session(session.name))
        self._sweeper.changes.mark_all()
        self._roster.wake_all()
        self._changes = None
        await self._follow_live_config()

    async def _follow_live_config(self) -> None:
        for problem in self._live_config.registry.problems:
            self._problems.raise_(f"config {problem}", phrase("problem.detector"), problem)
        await self._background_tasks.follow(self._live_config.config)

    def _tidy(self) -> None:
        self._tidied_at = self._swept_at
        upkeep.forget_the_old(self._roster, self._journal, self._outbox, self._clock())

    async def _finish_moves(self) -> None:
        """Store what became of the last keys, so that the next run need not doubt them."""
        for _ in range(2):
            if self._actor.tasks:
                await asyncio.wait(self._actor.tasks, timeout=10)
            if any(tracked.receipt for tracked in self._roster):
                with suppress(TmuxError):
                    news = [tracked for tracked in await self._sweeper.sweep(budget=_TICK) if tracked.receipt]
                    self._decide_and_act(news)

    async def _close(self) -> None:
        for task in self._actor.tasks:
            task.cancel()
        self._sweeper.changes.close()
        self._commits.close()
        self._files.close()
        await self._background_tasks.close()
        await self._outbox.close()
        self._chronicle.check_in()
        self._chronicle.lose_sight()
        self._heartbeats.beat(self._live_config.config.watch, running=False)
        with suppress(sqlite3.DatabaseError):
            self._journal.flush()
