"""Delivers one destination's parcels, with retries of its own, so that one that is down holds up no other."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import structlog

from notifiers import DeliveryError
from watcher.alerts import messages
from watcher.alerts.alert import Parcel
from watcher.alerts.destinations import Destination
from watcher.alerts.planning import SUMMARY, Errand, Rules, Task, plan
from watcher.alerts.refusals import Refusals, back_off
from watcher.common.privacy import redact
from watcher.common.times import DAY, local_time
from watcher.config.model import Alerts

log = structlog.get_logger(__name__)

_SEND_TIMEOUT = 60
_GIVE_UP_AFTER = 30 * DAY
_RECHECK = 0.5


class Depot(Protocol):
    """What a courier needs of the outbox."""

    mutes: dict[str, float]

    def store(self, parcels: list[Parcel], new_receipt: str | None = None) -> None: ...
    def report(self, destination: Destination, problem: str) -> None: ...
    def take_turn(self, destination: Destination, now: float) -> float: ...


class Courier:
    def __init__(self, destination: Destination, depot: Depot, settings: Callable[[], Alerts]) -> None:
        self.destination = destination
        self.parcels: list[Parcel] = []
        self.wake = asyncio.Event()
        self._depot = depot
        self._settings = settings
        self._failures = 0
        self._refusals = Refusals()
        self._summary_due = False

    async def run(self) -> None:
        while True:
            self.wake.clear()
            pause = await self.work(time.time())
            if pause:
                await asyncio.sleep(pause)
            elif pause is None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RECHECK if self._pending() else None):
                        await self.wake.wait()

    def _unsent(self) -> list[Parcel]:
        return [parcel for parcel in self.parcels if not parcel.handled]

    def _pending(self) -> set[str]:
        return {parcel.id for parcel in self.parcels if not parcel.handled or parcel.needs_edit}

    async def work(self, now: float) -> float | None:
        """Run one errand. Returns how long to pause before the next, or None if there was none."""
        settings = self._settings()
        quiet = settings.quiet_hours is not None and local_time(now).time() in settings.quiet_hours
        by_summary = settings.quiet_mode == "summary" or not self.destination.can_be_silent
        rules = Rules(quiet and by_summary, self._depot.mutes, self._refusals.aside(now))
        self._delay([parcel for parcel in self._unsent() if rules.hold(parcel, now)])
        any_waiting = any(parcel.id not in rules.aside for parcel in self._unsent())
        self._summary_due = any_waiting and (self._summary_due or rules.holding)
        errand = plan(self.parcels, rules, now, summary_due=self._summary_due)
        if errand is None:
            return None
        if errand.task is not Task.DROP and (wait := self._depot.take_turn(self.destination, now)):
            return wait
        try:
            await self._run(errand, now, quiet)
        except DeliveryError as error:
            return self._failed(errand, error, now)
        except Exception as error:  # a plug-in's bug, or a send that hangs
            return self._failed(errand, DeliveryError(f"{type(error).__name__}: {error}"), now)
        if errand.task is not Task.DROP:
            self._failures = 0
            self._depot.report(self.destination, self._refusals.reason)
        return 0

    async def _run(self, errand: Errand, now: float, quiet: bool) -> None:
        notifier, parcels = self.destination.notifier, errand.parcels
        outcomes = [parcel.outcome for parcel in parcels]
        message = messages.compose(parcels, now, buttons=self.destination.has_buttons, silent=quiet)
        receipt = parcels[0].receipt
        async with asyncio.timeout(_SEND_TIMEOUT):
            if errand.task is Task.SEND:
                receipt = await notifier.send(message)
            elif errand.task is Task.EDIT and receipt:
                await notifier.edit(receipt, message)
            elif errand.task is Task.SUMMARISE:
                await notifier.send(messages.summarise(parcels, now, silent=quiet))
        for parcel, outcome in zip(parcels, outcomes, strict=True):
            # Its cause may have passed while it was on its way.
            parcel.handled, parcel.receipt = True, receipt
            parcel.needs_edit = receipt is not None and parcel.outcome != outcome
        self._keep(list(parcels), receipt if errand.task is Task.SEND else None)

    def _failed(self, errand: Errand, error: DeliveryError, now: float) -> float:
        reason, pause = redact(str(error)), 0.0
        too_old = all(now - parcel.alert.at > _GIVE_UP_AFTER for parcel in errand.parcels)
        if error.permanent or (error.refused and too_old):
            log.error("alert refused", destination=self.destination.name, reason=reason)
            for parcel in errand.parcels:
                parcel.handled, parcel.needs_edit = True, False
            self._keep(list(errand.parcels))
        elif error.refused:
            self._refusals.add(self._to_set_aside(errand), reason, now, error.retry_after)
            self._delay([parcel for parcel in errand.parcels if not parcel.handled])
        else:
            self._failures += 1
            self._delay(self._unsent())
            pause = error.retry_after or back_off(self._failures)
        self._depot.report(self.destination, reason)
        return pause

    def _to_set_aside(self, errand: Errand) -> list[str]:
        """What was to go in a refused summary or edit is tried by itself next."""
        if errand.task is Task.SUMMARISE:
            return [SUMMARY]
        if errand.task is Task.SEND:
            return [parcel.id for parcel in errand.parcels]
        shown = [parcel for parcel in errand.parcels if parcel.receipt]
        for parcel in shown:
            parcel.needs_edit = True
        return [parcel.id for parcel in shown]

    def _delay(self, parcels: list[Parcel]) -> None:
        if newly := [parcel for parcel in parcels if not parcel.delayed]:
            for parcel in newly:
                parcel.delayed = True
            self._depot.store(newly)

    def _keep(self, changed: list[Parcel], new_receipt: str | None = None) -> None:
        # A shared message lasts while any agent waits, and needs only each agent's latest parcel.
        latest = {parcel.alert.agent_id: parcel for parcel in changed}
        for parcel in changed:
            if not parcel.live and latest[parcel.alert.agent_id] is not parcel:
                parcel.receipt = None
        self._depot.store(changed, new_receipt)
        live_messages = {parcel.receipt for parcel in self.parcels if parcel.live and parcel.receipt}
        self.parcels = [parcel for parcel in self.parcels if parcel.live or parcel.receipt in live_messages]
        self._refusals.keep_only(self._pending())
