"""Delivers one kind of dropped-off alert while no watcher does, for a command that runs for long by itself.

It has an outbox of its own, and one process at a time may be the courier. What it cannot deliver is stored, and the
next watcher or courier goes on with that. With no destination but the console, the alerts are thrown away.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from filelock import BaseFileLock

from watcher.alerts.destinations import destinations_for
from watcher.alerts.names import CONSOLE
from watcher.alerts.outbox import COURIER, Outbox
from watcher.common.phrases import Text, phrase
from watcher.common.privacy import redact
from watcher.common.tasks import end_tasks
from watcher.config.model import Config
from watcher.policy.actions import Event
from watcher.store import deliveries, problems, watchers
from watcher.store.database import Database, Journal
from watcher.store.locks import try_task_lock

_POLL = 0.2
_PATIENCE = 8
"""How long a destination that is down may hold up the command's end."""


@asynccontextmanager
async def delivering(db: Database, config: Config, event: Event, tell: Callable[[Text], None]) -> AsyncIterator[None]:
    """No fault in delivering is raised. `tell` gets it, for the user's terminal."""
    courier = _Courier(db, config, event, tell)
    task = asyncio.create_task(courier.run())
    try:
        yield
    finally:
        courier.last_round = True
        try:
            await asyncio.wait([task], timeout=_PATIENCE)
        finally:
            await end_tasks([task], grace=5)


class _Courier:
    def __init__(self, db: Database, config: Config, event: Event, tell: Callable[[Text], None]) -> None:
        self.last_round = False
        self._db, self._config, self._event, self._tell = db, config, event, tell
        self._told: set[str] = set()

    async def run(self) -> None:
        try:
            left_over = bool(deliveries.live(self._db, COURIER))
            while (wanted := self._has_mail()) or not self.last_round:
                if (wanted or left_over) and (lock := try_task_lock(COURIER)):
                    return await self._serve(lock)
                await asyncio.sleep(_POLL)
        except Exception as error:
            self._tell(phrase("courier.failed", error=redact(str(error))))

    def _has_mail(self) -> bool:
        return deliveries.any_dropped_off(self._db, self._event) and not watchers.any_looking(self._db)

    async def _serve(self, lock: BaseFileLock) -> None:
        journal = Journal(self._db)
        outbox = Outbox(journal, COURIER, lambda: self._config)
        try:
            self._leave_word()
            problems.clear_all(self._db, COURIER)
            await outbox.open(each for each in destinations_for(self._config) if each.name != CONSOLE)
            while self._step(outbox, journal) or not self.last_round:  # noqa: ASYNC110 - it polls the state
                await asyncio.sleep(_POLL)
        finally:
            await outbox.close()
            journal.flush()
            lock.release()
            self._leave_word()
            if outbox.has_unsent:
                self._tell(phrase("courier.left"))

    def _step(self, outbox: Outbox, journal: Journal) -> bool:
        """Returns whether anything is worth waiting for."""
        outbox.check()
        outbox.read_mutes()
        if self._has_mail():
            outbox.collect(self._event)
        journal.flush()
        for name, problem in problems.standing(self._db, COURIER).items():
            if name not in self._told:
                self._told.add(name)
                self._tell(problem)
        return outbox.is_sending

    def _leave_word(self) -> None:
        """A watcher then looks for what is left. It is a new value each time, since only a change wakes one."""
        watchers.write_note(self._db, COURIER, str(time.time()))
