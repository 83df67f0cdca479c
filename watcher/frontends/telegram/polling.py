"""Asking Telegram for updates. It never gives up, and a fault that lasts shows in `status` and `doctor`."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import structlog
from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter

from notifiers.telegram import delivery_error
from watcher.common.phrases import Text, joined, phrase
from watcher.common.privacy import redact
from watcher.common.times import doubled
from watcher.frontends.telegram.incoming import KINDS
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.operations import alerts, health
from watcher.operations.calls import Client
from watcher.wording import in_english

log = structlog.get_logger(__name__)

T = TypeVar("T")

PROBLEM = "telegram polling"
_LONG_POLL = 30
_SHORT_POLL = 5
_CALL_TIMEOUT = _LONG_POLL + 30
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 10
_LASTING_FAILURES = 6
_LASTING_CONFLICTS = 3
# Two readers of one bot take turns at succeeding, so one good poll does not show that the other has gone.
_CONFLICT_OVER_AFTER = 45


class Poller:
    def __init__(self, client: Client, bot: Bot) -> None:
        self._client = client
        self._bot = bot
        self._failures = 0
        self._conflicts = 0
        self._conflict_at = 0.0
        self._problem: Text = ""

    async def batches(self, update_log: UpdateLog) -> AsyncIterator[tuple[list[Update], float]]:
        """New updates, and a moment before which none of them was made."""
        caught_up_at = 0.0

        def poll() -> Awaitable[tuple[Update, ...]]:
            # A poll that returns at once tells the backlog from what comes later, and shows that an outage is over.
            wait = _SHORT_POLL if self._conflicts else 0 if self._failures or not caught_up_at else _LONG_POLL
            return self._bot.get_updates(update_log.offset or None, timeout=wait, allowed_updates=KINDS)

        while True:
            started = time.monotonic()
            updates = await self.retry(poll)
            if new := [update for update in updates if update.update_id >= update_log.offset]:
                yield new, caught_up_at
            elif caught_up_at and time.monotonic() - started < _FIRST_WAIT:
                await asyncio.sleep(_FIRST_WAIT)  # a server that does not hold a poll open
            if len(updates) < 100:  # a full batch may have more behind it
                caught_up_at = time.time()

    async def retry(self, call: Callable[[], Awaitable[T]]) -> T:
        """Make a call until it works."""
        while True:
            try:
                async with asyncio.timeout(_CALL_TIMEOUT):
                    result = await call()
            except Exception as error:
                wait = await self._failed(error)
            else:
                await self._worked()
                return result
            await asyncio.sleep(wait)

    async def _failed(self, error: Exception) -> float:
        """Returns how long to wait."""
        self._failures += 1
        fault = delivery_error(error)
        if isinstance(error, Conflict):
            await self._conflicted(error)
        elif isinstance(error, InvalidToken) or self._failures >= _LASTING_FAILURES:
            await self._report(phrase("bot.cannot_poll", error=str(fault)))
        elif self._failures == 1:
            log.info("cannot poll Telegram; trying again", reason=redact(str(fault)))
        if isinstance(error, RetryAfter) and fault.retry_after:
            return fault.retry_after
        return doubled(_FIRST_WAIT, self._failures - 1, _LONGEST_WAIT)

    async def _conflicted(self, error: Conflict) -> None:
        self._conflicts, self._conflict_at = self._conflicts + 1, time.monotonic()
        if self._conflicts < _LASTING_CONFLICTS:
            return
        cause = phrase("bot.conflict.webhook") if "webhook" in error.message.lower() else phrase("bot.conflict.reader")
        await self._report(joined(" ", phrase("bot.conflict"), cause))
        if self._conflicts == _LASTING_CONFLICTS:
            await self._client.run(alerts.alert_about_watcher(phrase("bot.conflict.headline"), cause))

    async def _worked(self) -> None:
        self._failures = 0
        if time.monotonic() - self._conflict_at > _CONFLICT_OVER_AFTER:
            self._conflicts = 0
        if self._conflicts < _LASTING_CONFLICTS:
            await self._report("")

    async def _report(self, problem: Text) -> None:
        if problem == self._problem:
            return
        self._problem = problem
        await self._client.run(health.report_problem(PROBLEM, problem))
        if problem:
            log.warning(redact(in_english(problem)))
        else:
            log.info("hearing Telegram again")
