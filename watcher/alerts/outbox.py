"""Takes alerts, stores a parcel for each destination, and keeps a courier running for each.

Couriers work from memory and the store follows, so alerts still go out when the disk is full.
"""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import structlog

from notifiers.telegram import TelegramNotifier
from watcher.alerts.alert import Alert, Parcel
from watcher.alerts.courier import Courier
from watcher.alerts.destinations import Destination, migration_note
from watcher.alerts.pacing import Pacer
from watcher.common.tasks import end_tasks
from watcher.config.model import Config
from watcher.policy.actions import Event
from watcher.store import parcels as stored
from watcher.store import watchers
from watcher.store.database import Journal, transaction

log = structlog.get_logger(__name__)


class Outbox:
    def __init__(self, journal: Journal, socket: str, config: Callable[[], Config]) -> None:
        self.mutes: dict[str, float] = {}
        self._journal = journal
        self._socket = socket
        self._config = config
        self._couriers: dict[str, Courier] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._problems: dict[str, str] = {}
        self._pacer = Pacer(journal.db)
        self._chat_id = ""

    async def open(self, destinations: Iterable[Destination]) -> None:
        """Deliver to these from now on, starting with what was left undelivered."""
        await self.close()
        earlier, self._couriers = self._couriers, {}
        left_over = stored.live(self._journal.db, self._socket)
        for destination in destinations:
            name = destination.name
            courier = self._couriers[name] = Courier(destination, self, lambda: self._config().alerts)
            courier.parcels = (
                earlier[name].parcels if name in earlier else [p for p in left_over if p.destination == name]
            )
            if isinstance(notifier := destination.notifier, TelegramNotifier):
                moved_to = watchers.read_note(self._journal.db, migration_note(notifier.chat_id))
                notifier.chat_id = self._chat_id = moved_to or notifier.chat_id
            if (doubt := destination.notifier.doubt) and name not in earlier:
                log.warning("alerts may go unseen", destination=name, reason=doubt)
            self._tasks.append(asyncio.create_task(courier.run()))
        for name in earlier.keys() - self._couriers.keys():
            self.report(earlier[name].destination, "")

    async def close(self) -> None:
        await end_tasks(self._tasks, grace=0.3)
        self._tasks = []
        for courier in self._couriers.values():
            with suppress(Exception):
                await courier.destination.notifier.close()

    def check(self) -> None:
        """Raise what ended a courier: only damage to the state can."""
        for task in self._tasks:
            if task.done():
                task.result()

    def post(self, alert: Alert) -> None:
        """It is stored with the journal's next flush, and so with the decision behind it."""
        for parcel in self._pack(alert):
            self._hand_over(parcel)
            self._save(parcel)

    def settle(self, cause: str, outcome: str) -> None:
        for courier in self._couriers.values():
            for parcel in courier.parcels:
                if parcel.open and parcel.alert.cause == cause:
                    parcel.outcome, parcel.needs_edit = outcome, parcel.receipt is not None
                    self._save(parcel)
                    courier.wake.set()

    def settle_all(self, prefix: str, outcome: str) -> None:
        for cause in self._open_causes():
            if cause.startswith(prefix):
                self.settle(cause, outcome)

    def _open_causes(self) -> set[str]:
        return {parcel.alert.cause for courier in self._couriers.values() for parcel in courier.parcels if parcel.open}

    def refresh(self) -> None:
        """Take in what front ends have left: mutes, and alerts of their own."""
        db = self._journal.db
        self.mutes = stored.mutes(db, time.time())
        if stored.any_dropped_off(db):
            with transaction(db):
                packed = [parcel for alert in stored.collect(db) for parcel in self._pack(alert)]
                for parcel in packed:
                    stored.save(db, self._socket, parcel)
            for parcel in packed:
                self._hand_over(parcel)

    def store(self, parcels: list[Parcel], new_receipt: str | None = None) -> None:
        if new_receipt:
            self._journal.add(partial(stored.release_receipt, destination=parcels[0].destination, receipt=new_receipt))
        for parcel in parcels:
            self._save(parcel)
        self._journal.flush()

    def take_turn(self, destination: Destination, now: float) -> float:
        """0 if a message may go now, or else how long to wait."""
        per_minute = destination.notifier.per_minute
        return self._pacer.take_turn(destination.name, per_minute, now) if per_minute else 0

    def report(self, destination: Destination, problem: str) -> None:
        name = destination.name
        if problem != self._problems.get(name, ""):
            self._problems[name] = problem
            if problem:
                log.warning("cannot deliver alerts", destination=name, reason=problem)
            else:
                log.info("delivering alerts again", destination=name)
            text = problem and f"Alerts to {name} are not getting through: {problem}"
            self._journal.add(partial(watchers.set_problem, socket=self._socket, name=f"alerts {name}", text=text))
        if isinstance(destination.notifier, TelegramNotifier) and destination.notifier.chat_id != self._chat_id:
            self._follow_migration(destination.notifier.chat_id)

    def _follow_migration(self, chat_id: str) -> None:
        self._chat_id = chat_id
        self._journal.add(
            partial(watchers.write_note, name=migration_note(self._config().telegram.chat_id), value=chat_id)
        )
        detail = f"Alerts follow it. Set the chat id to {chat_id} when you can."
        self.post(Alert(Event.WATCHER, time.time(), "this Telegram group has a new id", detail, silent=True))

    def _pack(self, alert: Alert) -> list[Parcel]:
        return [
            Parcel(name, alert) for name, courier in self._couriers.items() if alert.event in courier.destination.events
        ]

    def _hand_over(self, parcel: Parcel) -> None:
        courier = self._couriers[parcel.destination]
        courier.parcels.append(parcel)
        courier.wake.set()

    def _save(self, parcel: Parcel) -> None:
        self._journal.add(partial(stored.save, socket=self._socket, parcel=parcel), replaces=parcel.id)
