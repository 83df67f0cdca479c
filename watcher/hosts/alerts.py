"""Delivers the hosts' alerts to the hub's destinations, each once, however often a link brings it."""

import asyncio
import time
from dataclasses import replace
from functools import partial
from typing import NoReturn

from watcher.alerts.outbox import Outbox
from watcher.common.labels import label
from watcher.common.phrases import Text, phrase
from watcher.common.tasks import monotonic, next_multiple
from watcher.common.times import HOUR
from watcher.hosts.connection import LinkError
from watcher.hosts.rewriting import Arrival
from watcher.policy.actions import Alert
from watcher.policy.questions import fit_to_show
from watcher.store import hosts
from watcher.store.database import Journal
from watcher.store.hubs import Forwarded

_MOST_AN_HOUR = 2000


class HostAlerts:
    def __init__(self, journal: Journal, outbox: Outbox) -> None:
        self._journal, self._outbox = journal, outbox
        self._unstored: set[str] = set()
        self._has_work = asyncio.Event()

    def take(self, forwarded: Forwarded, arrival: Arrival) -> bool:
        """Whether it is stored, so that the host may forget it."""
        db, host, now = self._journal.db, arrival.host, time.time()
        # Ids are random. The host's name is no part of this one, since the user may change that.
        own_id, arrived = f"host/{label(forwarded.id)}", arrival(forwarded)
        if own_id not in self._unstored and not hosts.has_alert(db, own_id):
            if hosts.alerts_since(db, host, now - HOUR) + len(self._unstored) >= _MOST_AN_HOUR:
                raise LinkError(phrase("host_reason.too_much"), "too_much")
            self._unstored.add(own_id)
            self._journal.add(partial(hosts.note_alert, alert_id=own_id, host=host, at=now))
            alert = arrived.alert
            alert = replace(alert, questions=fit_to_show(alert.questions), choices=tuple(dict.fromkeys(alert.choices)))
            self.post(replace(alert, at=min(alert.at, now), host=host, cause=alert.cause and own_id), forwarded.told)
        if arrived.outcome:
            self.resolve(own_id, arrived.outcome)
        return self.flush()

    def flush(self) -> bool:
        """Stores the hub's journal. If the disk is full or locked, `keep_up` tries again."""
        if stored := self._journal.flush():
            self._unstored.clear()
        else:
            self._has_work.set()
        return stored

    def post(self, alert: Alert, told: tuple[str, ...] = ()) -> None:
        self._outbox.read_mutes()
        self._outbox.post(alert, told)
        self._has_work.set()

    def resolve(self, cause: str, outcome: Text) -> None:
        self._outbox.resolve(cause, outcome)

    async def keep_up(self) -> NoReturn:
        """With the mutes and the disk, but only while something waits for them."""
        while True:
            self._has_work.clear()
            self._outbox.check()
            self._outbox.read_mutes()
            if not self.flush() or self._outbox.has_unsent:
                await asyncio.sleep(next_multiple(monotonic(), 1) - monotonic())
            else:
                await self._has_work.wait()
