"""Keeps one host linked: connects, follows its changes, takes its alerts, and tries again when the link ends."""

import asyncio
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

import structlog

from watcher.common.phrases import Text, phrase
from watcher.common.tasks import end_tasks, monotonic
from watcher.common.times import MINUTE, doubled
from watcher.config.hosts import HostConfig
from watcher.hosts import protocol
from watcher.hosts.alerts import HostAlerts
from watcher.hosts.connection import Connection, LinkError, NotSentError, connect
from watcher.hosts.mirror import Mirror
from watcher.hosts.protocol import Alerted, Follow, News, Taken, UpToDate
from watcher.policy.actions import Alert, Event
from watcher.store import hosts
from watcher.store.database import Journal, is_damage
from watcher.store.hosts import Host
from watcher.wording import in_english

log = structlog.get_logger(__name__)

ALERT_AFTER = 15
"""Seconds. A laptop that wakes or changes its network loses every link for a moment."""
_FIRST_RETRY = 0.25
_STEADY = 30
_LISTS_WITHIN = MINUTE
_LONG_RETRY = {"denied": 2.5 * MINUTE, "too_much": MINUTE}
"""Five refused logins in ten minutes are enough for fail2ban."""
_LOST, _UNWATCHED, _STALLED = "lost", "unwatched", "stalled"


class Link:
    def __init__(
        self,
        config: HostConfig,
        known: Host | None,
        journal: Journal,
        alerts: HostAlerts,
        hub: str,
        check_is_new: Callable[[Connection], None],
    ) -> None:
        """`check_is_new` raises LinkError for a machine that the hub has already."""
        self.connection: Connection | None = None
        self._config, self._journal, self._alerts, self._hub = config, journal, alerts, hub
        self._check_is_new = check_is_new
        self.host = known or Host(config.name, config.ssh)
        self._trouble: str | None = None
        self._timer = asyncio.get_running_loop().call_soon(bool)
        self._sent_too_much = False
        self._update(ssh=config.ssh, hub_pid=os.getpid(), linked=False, reason="", doubts=())

    async def run(self) -> NoReturn:
        failures = 0
        try:
            while True:
                started = monotonic()
                error = await self._until_it_ends()
                if self.host.linked:
                    failures = 0 if monotonic() - started > _STEADY else min(failures, 3)
                self._sent_too_much = error.cause == "too_much"
                self._lose(error.text)
                await asyncio.sleep(_LONG_RETRY.get(error.cause) or doubled(_FIRST_RETRY, failures, MINUTE))
                failures += 1
        finally:
            self._timer.cancel()
            self._update(hub_pid=None, linked=False)

    async def _until_it_ends(self) -> LinkError:
        try:
            async with connect(self._config) as connection:
                await self._follow(connection)
        except LinkError as error:
            return error
        except Exception as error:  # whatever one host sends, the others stay linked
            if is_damage(error):
                raise
            log.exception("a link failed", host=self.host.name)
            return LinkError(phrase("host_reason.failed", error=type(error).__name__), "too_much")

    async def _follow(self, connection: Connection) -> NoReturn:
        self._check_is_new(connection)
        self.connection, mirror = connection, Mirror(self._config, self._journal, connection.clock_ahead)
        connection.send(Follow(hub=self._hub))
        pinging = asyncio.create_task(self._ping(connection, mirror))
        try:
            async with asyncio.timeout(_LISTS_WITHIN) as listing:
                await connection.listen(partial(self._take, connection, mirror, listing))
        except TimeoutError:
            raise LinkError(phrase("host_reason.no_listing")) from None
        finally:
            self.connection = None
            if self.host.linked:
                self.host = replace(self.host, heard_at=connection.heard_at)
            await end_tasks([pinging], grace=1)

    def _take(self, connection: Connection, mirror: Mirror, listing: asyncio.Timeout, news: News, size: int) -> None:
        if isinstance(news, Alerted):
            if self._alerts.take(news.forwarded, mirror.arrival):
                connection.send(Taken(id=news.forwarded.id, with_outcome=bool(news.forwarded.outcome)))
        elif isinstance(news, UpToDate):
            if not self.host.linked:
                listing.reschedule(None)
                log.info("linked", host=self.host.name, version=connection.version)
            self._store(connection, overview=mirror.store(news), clock_ahead=mirror.arrival.clock_ahead)
            self._note_trouble(_STALLED if news.overview.stalled else "" if news.overview.running else _UNWATCHED)
        else:
            mirror.take(news, size)

    async def _ping(self, connection: Connection, mirror: Mirror) -> None:
        while True:
            await asyncio.sleep(protocol.PING_EVERY)
            with suppress(TimeoutError, NotSentError):
                async with asyncio.timeout(protocol.PING_EVERY):
                    await connection.ping()
            if connection.clock_ahead != mirror.arrival.clock_ahead:  # a clock was set, so every time is wanted again
                mirror.arrival = replace(mirror.arrival, clock_ahead=connection.clock_ahead)
                connection.send(Follow(hub=self._hub))
            is_news = connection.doubts != self.host.doubts
            # A hub that is killed leaves this moment as the age of what is known.
            if self.host.linked and (is_news or abs(connection.heard_at - (self.host.heard_at or 0)) > MINUTE):
                self._store(connection)

    def _store(self, connection: Connection, **changes: Any) -> None:
        self._update(linked=True, reason="", heard_at=connection.heard_at, doubts=connection.doubts, **changes)

    def _lose(self, reason: Text) -> None:
        if self.host.linked or reason != self.host.reason:
            log.warning("no link", host=self.host.name, reason=in_english(reason))
            self._update(linked=False, reason=reason, doubts=())
        self._note_trouble(_LOST)

    def _note_trouble(self, trouble: str) -> None:
        """Each is alerted once, when it has lasted. That outlives a restart of the hub."""
        if trouble != self._trouble:
            self._trouble = trouble
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(ALERT_AFTER, self._has_lasted)
            # A lost link says nothing of the watcher there, until it lasts. A host that floods will at every try.
            if trouble != _LOST and not self._sent_too_much:
                self._resolve()

    def _has_lasted(self) -> None:
        self._resolve()
        if self._trouble and not self.host.alerted:
            self._alert()

    def _resolve(self) -> None:
        alerted = self.host.alerted.partition("/")[0]
        if alerted not in ("", self._trouble):
            is_back = alerted == _LOST or not self._trouble
            outcome = phrase("host_outcome.back") if is_back else phrase("host_outcome.other_trouble")
            self._alerts.resolve(self.host.alerted, outcome)
            self._update(alerted="")

    def _alert(self) -> None:
        host, cause = self.host, f"{self._trouble}/{secrets.token_hex(8)}"
        if self._trouble == _UNWATCHED:
            texts = phrase("host_alert.unwatched", host=host.name), phrase("host_alert.unwatched.detail")
        elif self._trouble == _STALLED:
            texts = phrase("host_alert.stalled", host=host.name), phrase("host_alert.stalled.detail")
        elif host.heard_at is None:
            texts = phrase("host_alert.never_reached", host=host.name), phrase("host_alert.why", reason=host.reason)
        else:
            detail = phrase("host_alert.lost.detail", at=host.heard_at, reason=host.reason)
            texts = phrase("host_alert.lost", host=host.name), detail
        self._alerts.post(Alert(Event.WATCHER, *texts, cause=cause))
        self._update(alerted=cause)

    def _update(self, **changes: Any) -> None:
        self.host = replace(self.host, **changes)
        self._journal.add(partial(hosts.save, host=self.host), replaces=self.host.name)
        self._alerts.flush()
