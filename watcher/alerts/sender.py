"""Delivers one destination's deliveries, with retries of its own, so that one that is down holds up no other."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

import structlog

from notifiers import DeliveryError
from watcher.alerts import messages
from watcher.alerts.destinations import Destination
from watcher.alerts.planning import GATHER, SUMMARY, Dispatch, Rules, Task, plan
from watcher.alerts.refusals import Refusals, back_off
from watcher.common.privacy import redact
from watcher.common.times import DAY, Clock, local_time
from watcher.config.model import Alerts
from watcher.store.deliveries import Delivery

log = structlog.get_logger(__name__)

_SEND_TIMEOUT = 60
_GIVE_UP_AFTER = 30 * DAY
_RECHECK = 5
"""For what wakes nobody: the end of quiet hours, an edit of the config, a clock that jumps."""


class DeliveryKeeper(Protocol):
    """What a sender needs of the outbox."""

    mutes: dict[str | int, float]

    def store(self, deliveries: list[Delivery], new_receipt: str | None = None) -> None: ...
    def report(self, destination: Destination, problem: str) -> None: ...
    def take_turn(self, destination: Destination, now: float) -> float: ...


class Sender:
    def __init__(
        self, destination: Destination, outbox: DeliveryKeeper, settings: Callable[[], Alerts], clock: Clock
    ) -> None:
        self._clock = clock
        self.destination = destination
        self.deliveries: list[Delivery] = []
        self.wake = asyncio.Event()
        self._outbox = outbox
        self._settings = settings
        self._failures = 0
        self._refusals = Refusals()
        self._summary_due = False
        self._finishing = False
        self._dispatching = asyncio.Lock()

    async def finish(self) -> None:
        """Returns once no message is on its way. It begins no other."""
        self._finishing = True
        async with self._dispatching:
            pass

    async def run(self) -> None:
        while not self._finishing:
            self.wake.clear()
            async with self._dispatching:
                pause = await self.work(now := self._clock())
            if pause:
                await asyncio.sleep(pause)
            elif pause is None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._rest(now) if self._pending() else None):
                        await self.wake.wait()

    def _rest(self, now: float) -> float:
        """Until something that waits may be free to go."""
        gathered = (delivery.alert.at + GATHER for delivery in self._unsent())
        moments = (*gathered, *self._outbox.mutes.values(), self._refusals.next_try_at)
        return min([_RECHECK, *(moment - now for moment in moments if moment > now)])

    def _unsent(self) -> list[Delivery]:
        return [delivery for delivery in self.deliveries if not delivery.handled]

    def _pending(self) -> set[str]:
        return {delivery.id for delivery in self.deliveries if not delivery.handled or delivery.needs_edit}

    def _is_quiet(self, now: float) -> bool:
        hours = self._settings().quiet_hours
        return hours is not None and local_time(now).time() in hours

    def _holds(self, now: float) -> Rules:
        by_summary = self._settings().quiet_mode == "summary" or not self.destination.can_be_silent
        return Rules(self._is_quiet(now) and by_summary, self._outbox.mutes)

    def is_sending(self, now: float) -> bool:
        return any(not self._holds(now).hold(delivery, now) for delivery in self._unsent())

    async def work(self, now: float) -> float | None:
        """Make one dispatch. Returns how long to pause before the next, or None if there was none."""
        rules = replace(self._holds(now), aside=self._refusals.aside(now))
        self._delay([delivery for delivery in self._unsent() if rules.hold(delivery, now)])
        any_waiting = any(delivery.id not in rules.aside for delivery in self._unsent())
        self._summary_due = any_waiting and (self._summary_due or rules.holding)
        dispatch = plan(self.deliveries, rules, now, summary_due=self._summary_due)
        if dispatch is None:
            return None
        if dispatch.task is not Task.DROP and (wait := self._outbox.take_turn(self.destination, now)):
            return wait
        try:
            await self._run(dispatch, now, self._is_quiet(now))
        except DeliveryError as error:
            return self._failed(dispatch, error, now)
        except Exception as error:  # a plug-in's bug, or a send that hangs
            return self._failed(dispatch, DeliveryError(f"{type(error).__name__}: {error}"), now)
        if dispatch.task is not Task.DROP:
            self._failures = 0
            self._outbox.report(self.destination, self._refusals.reason)
        return 0

    async def _run(self, dispatch: Dispatch, now: float, quiet: bool) -> None:
        notifier, deliveries = self.destination.notifier, dispatch.deliveries
        outcomes = [delivery.outcome for delivery in deliveries]
        message = messages.compose(deliveries, now, buttons=self.destination.has_buttons, silent=quiet)
        receipt = deliveries[0].receipt
        async with asyncio.timeout(_SEND_TIMEOUT):
            if dispatch.task is Task.SEND:
                receipt = await notifier.send(message)
            elif dispatch.task is Task.EDIT and receipt:
                await notifier.edit(receipt, message)
            elif dispatch.task is Task.SUMMARISE:
                await notifier.send(messages.summarise(deliveries, now, silent=quiet))
        for delivery, outcome in zip(deliveries, outcomes, strict=True):
            # Its cause may have passed while it was on its way.
            delivery.handled, delivery.receipt = True, receipt
            delivery.needs_edit = receipt is not None and delivery.outcome != outcome
        self._keep(list(deliveries), receipt if dispatch.task is Task.SEND else None)

    def _failed(self, dispatch: Dispatch, error: DeliveryError, now: float) -> float:
        reason, pause = redact(str(error)), 0.0
        too_old = all(now - delivery.alert.at > _GIVE_UP_AFTER for delivery in dispatch.deliveries)
        if error.permanent or (error.refused and too_old):
            log.error("alert refused", destination=self.destination.name, reason=reason)
            for delivery in dispatch.deliveries:
                delivery.handled, delivery.needs_edit = True, False
            self._keep(list(dispatch.deliveries))
        elif error.refused:
            self._refusals.add(self._to_set_aside(dispatch), reason, now, error.retry_after)
            self._delay([delivery for delivery in dispatch.deliveries if not delivery.handled])
        else:
            self._failures += 1
            self._delay(self._unsent())
            pause = error.retry_after or back_off(self._failures)
        self._outbox.report(self.destination, reason)
        return pause

    def _to_set_aside(self, dispatch: Dispatch) -> list[str]:
        """What was to go in a refused summary or edit is tried by itself next."""
        if dispatch.task is Task.SUMMARISE:
            return [SUMMARY]
        if dispatch.task is Task.SEND:
            return [delivery.id for delivery in dispatch.deliveries]
        shown = [delivery for delivery in dispatch.deliveries if delivery.receipt]
        for delivery in shown:
            delivery.needs_edit = True
        return [delivery.id for delivery in shown]

    def _delay(self, deliveries: list[Delivery]) -> None:
        if newly := [delivery for delivery in deliveries if not delivery.delayed]:
            for delivery in newly:
                delivery.delayed = True
            self._outbox.store(newly)

    def _keep(self, changed: list[Delivery], new_receipt: str | None = None) -> None:
        # A shared message lasts while any agent waits, and needs only each agent's latest delivery.
        latest = {delivery.alert.agent_id: delivery for delivery in changed}
        for delivery in changed:
            if not delivery.live and latest[delivery.alert.agent_id] is not delivery:
                delivery.receipt = None
        self._outbox.store(changed, new_receipt)
        live_messages = {delivery.receipt for delivery in self.deliveries if delivery.live and delivery.receipt}
        self.deliveries = [
            delivery for delivery in self.deliveries if delivery.live or delivery.receipt in live_messages
        ]
        self._refusals.keep_only(self._pending())
