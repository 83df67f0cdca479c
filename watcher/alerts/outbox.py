"""Takes alerts, stores a delivery for each destination, and keeps a sender running for each.

Senders work from memory and the store follows, so alerts still go out when the disk is full.
"""

import asyncio
import time
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import structlog

from notifiers.telegram import TelegramNotifier
from watcher.alerts.destinations import Destination
from watcher.alerts.messages import LATE
from watcher.alerts.names import migration_note
from watcher.alerts.pacing import Pacer
from watcher.alerts.sender import Sender
from watcher.common.phrases import Text, phrase
from watcher.common.tasks import end_tasks
from watcher.common.times import Clock
from watcher.config.model import Config
from watcher.policy.actions import Alert, Event
from watcher.store import deliveries as stored
from watcher.store import hubs, problems, watchers
from watcher.store.database import Journal, transaction
from watcher.store.deliveries import Delivery
from watcher.store.locks import try_task_lock

log = structlog.get_logger(__name__)

_LAST_SEND = 2
COURIER = "courier"
"""Stands for the socket of the outbox in `courier.py`. It also names its lock, and its note that it has been."""


class Outbox:
    def __init__(
        self,
        journal: Journal,
        socket: str,
        config: Callable[[], Config],
        clock: Clock = time.time,
        *,
        forwards: bool = True,
    ) -> None:
        """With `forwards`, each hub that follows this machine gets the alerts too."""
        self._forwards = forwards
        self.mutes: dict[str | int, float] = {}
        self._journal = journal
        self._socket = socket
        self._config = config
        self._clock = clock
        self._senders: dict[str, Sender] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._reported: dict[str, str] = {}
        self._pacer = Pacer(journal.db)
        self._chat_id = ""

    async def open(self, destinations: Iterable[Destination]) -> None:
        """Deliver to these from now on, starting with what was left undelivered."""
        await self.close()
        earlier, self._senders = self._senders, {}
        left_over = stored.live(self._journal.db, self._socket)
        for destination in destinations:
            name = destination.name
            sender = self._senders[name] = Sender(destination, self, lambda: self._config().alerts, self._clock)
            sender.deliveries = (
                earlier[name].deliveries if name in earlier else [p for p in left_over if p.destination == name]
            )
            if isinstance(notifier := destination.notifier, TelegramNotifier):
                moved_to = watchers.read_note(self._journal.db, migration_note(notifier.chat_id))
                notifier.chat_id = self._chat_id = moved_to or notifier.chat_id
            if (doubt := destination.notifier.doubt) and name not in earlier:
                log.warning("alerts may go unseen", destination=name, reason=doubt)
            self._tasks.append(asyncio.create_task(sender.run()))
        for name in earlier.keys() - self._senders.keys():
            self.report(earlier[name].destination, "")

    async def close(self) -> None:
        # A message that is cut off on its way is sent again, though it may have arrived.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_SEND):
                await asyncio.gather(*(sender.finish() for sender in self._senders.values()))
        await end_tasks(self._tasks, grace=0.3)
        self._tasks = []
        for sender in self._senders.values():
            with suppress(Exception):
                await sender.destination.notifier.close()

    def check(self) -> None:
        """Raise what ended a sender: only damage to the state can."""
        for task in self._tasks:
            if task.done():
                task.result()

    @property
    def has_unsent(self) -> bool:
        return any(not delivery.handled for sender in self._senders.values() for delivery in sender.deliveries)

    @property
    def is_sending(self) -> bool:
        """Whether anything is unsent that no mute and no quiet hours hold."""
        return any(sender.is_sending(self._clock()) for sender in self._senders.values())

    def post(self, alert: Alert, told: Container[str] = ()) -> None:
        """It is stored with the journal's next flush, and so with the decision behind it.

        `told` names the destinations to which the host that it came from sends it.
        """
        alert = alert if alert.host else replace(alert, at=self._clock())
        for delivery in self._pack(alert):
            if delivery.destination not in told or self._senders[delivery.destination].destination.is_this_screen:
                delivery.delayed = self._clock() - alert.at > LATE
                self._hand_over(delivery)
                self._save(delivery)
        if self._forwards:
            self._journal.add(partial(hubs.forward, alert=alert, told=tuple(self._senders)))

    def resolve(self, cause: str, outcome: Text) -> None:
        self._journal.add(partial(hubs.resolve, cause=cause, outcome=outcome))
        for sender in self._senders.values():
            for delivery in sender.deliveries:
                if delivery.open and delivery.alert.cause == cause:
                    delivery.outcome, delivery.needs_edit = outcome, delivery.receipt is not None
                    self._save(delivery)
                    sender.wake.set()

    def resolve_all(self, prefix: str, outcome: Text) -> None:
        self._journal.add(partial(hubs.resolve, cause=prefix, outcome=outcome, is_prefix=True))
        for cause in self._open_causes():
            if cause.startswith(prefix):
                self.resolve(cause, outcome)

    def _open_causes(self) -> set[str]:
        return {
            delivery.alert.cause for sender in self._senders.values() for delivery in sender.deliveries if delivery.open
        }

    def refresh(self) -> None:
        """Take in what front ends have left: mutes, and alerts of their own."""
        self.read_mutes()
        self._take_over_from_courier()
        self.collect()

    def read_mutes(self) -> None:
        before, self.mutes = self.mutes, stored.mutes(self._journal.db, self._clock())
        if self.mutes != before:
            for sender in self._senders.values():
                sender.wake.set()

    def _take_over_from_courier(self) -> None:
        db = self._journal.db
        if not watchers.read_note(db, COURIER) or not (lock := try_task_lock(COURIER)):
            return
        try:
            with transaction(db):
                left = [delivery for delivery in stored.live(db, COURIER) if delivery.destination in self._senders]
                for delivery in left:
                    stored.save(db, self._socket, delivery)
                watchers.write_note(db, COURIER, "")
        finally:
            lock.release()
        for delivery in left:
            self._hand_over(delivery)

    def collect(self, only: Event | None = None) -> None:
        db = self._journal.db
        if stored.any_dropped_off(db):
            with transaction(db):
                packed = []
                for alert in stored.collect(db, only):
                    packed += self._pack(alert)
                    hubs.forward(db, alert, tuple(self._senders))
                for delivery in packed:
                    stored.save(db, self._socket, delivery)
            for delivery in packed:
                self._hand_over(delivery)

    def store(self, deliveries: list[Delivery], new_receipt: str | None = None) -> None:
        if new_receipt:
            self._journal.add(
                partial(stored.release_receipt, destination=deliveries[0].destination, receipt=new_receipt)
            )
        for delivery in deliveries:
            self._save(delivery)
        self._journal.flush()

    def take_turn(self, destination: Destination, now: float) -> float:
        """0 if a message may go now, or else how long to wait."""
        per_minute = destination.notifier.per_minute
        return self._pacer.take_turn(destination.name, per_minute, now) if per_minute else 0

    def report(self, destination: Destination, problem: str) -> None:
        name = destination.name
        if problem != self._reported.get(name, ""):
            self._reported[name] = problem
            if problem:
                log.warning("cannot deliver alerts", destination=name, reason=problem)
            else:
                log.info("delivering alerts again", destination=name)
            text = problem and phrase("problem.destination", name=name, error=problem)
            self._journal.add(partial(problems.report, socket=self._socket, name=f"alerts {name}", text=text))
        if isinstance(destination.notifier, TelegramNotifier) and destination.notifier.chat_id != self._chat_id:
            self._follow_migration(destination.notifier.chat_id)

    def _follow_migration(self, chat_id: str) -> None:
        self._chat_id = chat_id
        self._journal.add(
            partial(watchers.write_note, name=migration_note(self._config().telegram.chat_id), value=chat_id)
        )
        self.post(Alert(Event.WATCHER, phrase("chat_moved"), phrase("chat_moved.detail", chat_id=chat_id), silent=True))

    def _pack(self, alert: Alert) -> list[Delivery]:
        return [
            Delivery(name, alert)
            for name, sender in self._senders.items()
            if alert.event in sender.destination.events and alert.repeats not in sender.destination.events
        ]

    def _hand_over(self, delivery: Delivery) -> None:
        sender = self._senders[delivery.destination]
        sender.deliveries.append(delivery)
        sender.wake.set()

    def _save(self, delivery: Delivery) -> None:
        self._journal.add(partial(stored.save, socket=self._socket, delivery=delivery), replaces=delivery.id)
