"""The loop."""

import asyncio
import math
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import structlog

from watcher.alerts.destinations import Destination, console, destinations_for
from watcher.alerts.outbox import Outbox
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.times import DAY, HOUR, MINUTE
from watcher.config.live import LiveConfig
from watcher.config.model import Config, Session
from watcher.loop.announcer import Announcer
from watcher.loop.background import BackgroundTask, BackgroundTasks
from watcher.loop.executor import Executor, cause_of
from watcher.loop.heartbeat import Heartbeats
from watcher.loop.lookout import Lookout
from watcher.loop.problems import Problems
from watcher.loop.roster import Roster, Tracked
from watcher.store import deliveries, events, prompts, requests, unwatched, watchers
from watcher.store.database import Database, Journal, changes_by_others, is_damage
from watcher.store.watchers import CONFIG_AWAY
from watcher.tmux.client import Tmux, TmuxError

log = structlog.get_logger(__name__)

RETENTION = 30 * DAY
_TICK = 1
"""Requests and config edits are noticed this often, however long the interval is."""
_ASLEEP = MINUTE
_RULE = "config rule "


class Watcher:
    def __init__(
        self,
        tmux: Tmux,
        db: Database,
        live_config: LiveConfig,
        background_tasks: Sequence[BackgroundTask] = (),
        *,
        dry_run: bool = False,
    ) -> None:
        self._live_config = live_config
        self._dry_run = dry_run
        self._journal = Journal(db)
        self._roster = Roster(self._journal, tmux.socket)
        self._outbox = Outbox(self._journal, tmux.socket, lambda: live_config.config)
        self._problems = Problems(self._journal, self._outbox, tmux.socket)
        self._lookout = Lookout(tmux, self._roster, live_config)
        self._executor = Executor(tmux, self._roster, self._journal, self._outbox, live_config, dry_run=dry_run)
        self._background_tasks = BackgroundTasks(background_tasks, self._problems)
        self._announcer = Announcer(self._roster, self._journal, self._outbox)
        self._heartbeats = Heartbeats(self._journal, tmux.socket)
        self._poke = asyncio.Event()
        self._executor.on_finished = self._poke.set
        self._stopping = False
        self._greeted = False
        self._to_start: tuple[Session, ...] = ()
        self._rule_faults_told: set[str] = set()
        self._changes: int | None = None
        self._ticked_at = time.time()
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
        await self._outbox.open(self._destinations(config))
        self._problems.start_afresh()
        last = watchers.heartbeats(self._journal.db).get(self._roster.socket)
        if last and last.pid is not None:  # it was killed
            self._record_gap(last.swept_at)
        self._announcer.restrict_to(config)
        self._to_start = config.sessions if start_sessions else ()
        with suppress(TmuxError):  # tried again, and reported, with the first sweep
            await self._start_sessions()
        self._heartbeats.beat(config.watch)

    def _record_gap(self, since: float) -> None:
        for tracked in self._roster:
            self._roster.record(tracked.agent, since, events.STATE, events.UNWATCHED)

    def _destinations(self, config: Config) -> list[Destination]:
        checked = destinations_for(config)
        return [console()] if self._dry_run else checked

    async def _start_sessions(self) -> None:
        launcher = self._executor.launcher
        for session in await launcher.missing(self._to_start) if self._to_start else ():
            if self._dry_run or not self._live_config.config.watch.start_if_missing:
                log.warning("this session does not exist, and is not started", session=session.name)
            else:
                await launcher.start(session)
                self._journal.flush()
                self._changes = None
        self._to_start = ()

    async def tick(self) -> None:
        """Sweeps if the interval is up, or if an agent has something due."""
        try:
            await self._follow_config()
            self._follow_clock()
            self._follow_store()
            if time.monotonic() >= self._next_sweep() or any(each.due(time.time()) for each in self._roster):
                await self.sweep()
            self._problems.clear("sweep")
        except Exception as error:
            if is_damage(error):
                raise
            if "sweep" not in self._problems:
                log.exception("a sweep failed")
            self._problems.raise_("sweep", "cannot finish a sweep", f"{type(error).__name__}: {error}", alert_after=10)
        self._outbox.check()
        self._flush()

    async def sweep(self) -> None:
        self._swept_at, interval = time.monotonic(), max(self._live_config.config.watch.interval, _TICK)
        try:
            await self._start_sessions()
            news = await self._lookout.sweep(budget=interval / 2)
        except UserError as error:
            self._to_start = ()
            self._problems.raise_("config session", "cannot start a session", str(error))
            return
        except TmuxError as error:
            self._lookout.look_at_everything()
            detail = f"{error}. Nothing is typed until it answers."
            self._problems.raise_("tmux", "cannot look at tmux", detail, alert_after=30)
            return
        self._problems.clear("tmux")
        if not self._greeted and self._lookout.has_seen_all:
            self._greeted = True
            self._announcer.greet(self._live_config, self._lookout.listing)
            await self._follow_live_config()
        self._executor.handle(news, self._lookout.listing)
        self._report_rules(news)
        self._heartbeats.swept(self._live_config.config.watch, healthy=not self._journal.problem)
        if (took := time.monotonic() - self._swept_at) > interval:
            log.info("a sweep overran its interval", seconds=round(took, 2))
        if self._swept_at - self._tidied_at > HOUR / 4:
            self._tidy()

    def _next_sweep(self) -> float:
        return self._swept_at + self._live_config.config.watch.interval

    async def _rest(self) -> None:
        pause = min(self._next_sweep() - time.monotonic(), _TICK)
        # An agent stays due while sweeps fail, and must not make the loop spin.
        if "tmux" not in self._problems and "sweep" not in self._problems:
            wakes = (each.wake_at for each in self._roster if each.wake_at is not None and not each.busy)
            pause = min(pause, min(wakes, default=math.inf) - time.time())
        elif pause <= 0:
            pause = _TICK
        timer = asyncio.get_running_loop().call_later(max(pause, 0.02), self._poke.set)
        await self._poke.wait()
        self._poke.clear()
        timer.cancel()

    def _follow_clock(self) -> None:
        before, self._ticked_at = self._ticked_at, time.time()
        if not -2 < self._ticked_at - before < _ASLEEP:
            log.info("the machine slept, or its clock was changed")
            for tracked in self._roster:
                # The agents slept too, so they have not stalled.
                tracked.wake_at, tracked.progress_at = 0, None

    def _follow_store(self) -> None:
        changes = changes_by_others(self._journal.db)
        if changes != self._changes and not self._journal.problem:
            self._executor.refresh()
            with suppress(sqlite3.OperationalError):
                self._outbox.refresh()
                self._changes = changes

    def _flush(self) -> None:
        if not self._journal.flush():
            detail = f"{self._journal.problem}. Alerts go on, but nothing is typed until there is room again."
            # Another process may hold the lock for a moment.
            patience = 10 if "locked" in self._journal.problem else 0
            self._problems.raise_("state", "cannot write its state; is the disk full?", detail, alert_after=patience)
        elif "state" in self._problems:
            self._problems.clear("state")
            self._changes = None
            self._wake_all()

    def _wake_all(self) -> None:
        for tracked in self._roster:
            tracked.wake_at = 0

    async def _follow_config(self) -> None:
        edited = self._live_config.edited()
        if edited is None:
            return
        self._problems.clear_all("config")
        before = self._live_config.config
        try:
            if self._live_config.would_be_wiped_by(edited):
                detail = f"Put {paths.config_file()} back. To use the defaults, leave just a comment in it."
                self._problems.raise_(CONFIG_AWAY, "keeps its old settings, as the config is missing or empty", detail)
                return
            destinations = self._destinations(edited.config)
            self._live_config.adopt(edited)
        except UserError as error:
            self._problems.raise_("config", "keeps its old settings, as the new ones are broken", str(error))
            return
        config = self._live_config.config
        log.info("the config has changed")
        self._rule_faults_told.clear()
        if (config.telegram, config.notify) != (before.telegram, before.notify):
            await self._outbox.open(destinations)
        if config.sessions != before.sessions:
            self._announcer.restrict_to(config)
            self._to_start = tuple(session for session in config.sessions if not before.session(session.name))
        for tracked in self._roster:
            if tracked.process and (detector := self._live_config.registry.detectors.get(tracked.agent.kind)):
                tracked.process = tracked.process.read_by(detector)
        self._lookout.look_at_everything()
        self._wake_all()
        self._changes = None
        await self._follow_live_config()

    async def _follow_live_config(self) -> None:
        for problem in self._live_config.registry.problems:
            self._problems.raise_(f"config {problem}", "lacks a detector", problem)
        await self._background_tasks.follow(self._live_config.config)

    def _report_rules(self, news: list[Tracked]) -> None:
        """A fault stands while some pane's reading has it. One that comes and goes is alerted only once."""
        if not news:
            return
        # Named by its start, so that a fault whose text varies is still one fault.
        standing = {f"{_RULE}{text[:40]}": text for tracked in self._roster for text in tracked.reading.problems}
        self._problems.clear_all(_RULE, but=standing)
        for name, problem in standing.items():
            patience = math.inf if name in self._rule_faults_told else 0
            self._problems.raise_(name, "cannot use a rule or detector", problem, alert_after=patience)
        self._rule_faults_told.update(standing)

    def _tidy(self) -> None:
        self._tidied_at, now = self._swept_at, time.time()
        for agent in self._roster.forget_the_long_gone(now):
            self._outbox.resolve_all(cause_of(agent, ""), "the agent has been gone for long")
        self._journal.add(partial(unwatched.forget, own_socket=self._roster.socket, before=now - RETENTION))
        for table in (events, deliveries, prompts, requests):
            self._journal.add(partial(table.prune, before=now - RETENTION), replaces=table)

    async def _finish_moves(self) -> None:
        """Store what became of the last keys, so that the next run need not doubt them."""
        for _ in range(2):
            if self._executor.tasks:
                await asyncio.wait(self._executor.tasks, timeout=10)
            if any(tracked.outcome for tracked in self._roster):
                with suppress(TmuxError):
                    news = [tracked for tracked in await self._lookout.sweep(budget=_TICK) if tracked.outcome]
                    self._executor.handle(news, self._lookout.listing)

    async def _close(self) -> None:
        for task in self._executor.tasks:
            task.cancel()
        await self._background_tasks.close()
        await self._outbox.close()
        self._record_gap(time.time())
        self._heartbeats.beat(self._live_config.config.watch, running=False)
        with suppress(sqlite3.DatabaseError):
            self._journal.flush()
