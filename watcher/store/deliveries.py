"""The stored outbox, the alerts that front ends drop off for it, and mutes."""

import os
import time
from dataclasses import dataclass, field

from watcher.common.phrases import Text, scrubbed
from watcher.common.privacy import mask
from watcher.policy.actions import Alert, Event
from watcher.store.database import Database
from watcher.store.records import RECORD, from_json, readable, to_json

EVERY_SESSION = ""


@dataclass
class Delivery:
    """An alert on its way to one destination."""

    destination: str
    alert: Alert
    handled: bool = False
    """Delivered, or given up for good."""
    receipt: str | None = None
    outcome: Text = ""
    """How its cause passed."""
    needs_edit: bool = False
    delayed: bool = False
    id: str = field(default_factory=lambda: os.urandom(8).hex())

    @property
    def open(self) -> bool:
        """Whether its cause still stands."""
        return bool(self.alert.cause) and not self.outcome

    @property
    def live(self) -> bool:
        return not self.handled or self.needs_edit or (self.open and self.receipt is not None)


def save(db: Database, socket: str, delivery: Delivery) -> None:
    row = (
        delivery.id,
        socket,
        delivery.destination,
        delivery.alert.at,
        delivery.live,
        delivery.receipt,
        to_json(delivery),
    )
    db.execute("INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def release_receipt(db: Database, destination: str, receipt: str) -> None:
    """A new chat numbers its messages from the start, so an old delivery may hold a new message's receipt."""
    db.execute("UPDATE deliveries SET receipt = NULL WHERE destination = ? AND receipt = ?", (destination, receipt))


def live(db: Database, socket: str) -> list[Delivery]:
    """Those still to be sent or edited, with the others in their messages."""
    rows = db.execute(
        f"""SELECT {RECORD} FROM deliveries WHERE socket = ? AND (live
           OR (destination, receipt) IN (SELECT destination, receipt FROM deliveries WHERE live))
           ORDER BY posted_at, rowid""",
        (socket,),
    )
    return readable(Delivery, rows)


def in_message(db: Database, destination: str, receipt: str) -> list[Delivery]:
    rows = db.execute(f"SELECT {RECORD} FROM deliveries WHERE destination = ? AND receipt = ?", (destination, receipt))
    return readable(Delivery, rows)


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM deliveries WHERE posted_at < ?", (before,))


def drop_off(db: Database, alert: Alert) -> None:
    db.execute("INSERT INTO drop_box VALUES (NULL, ?)", (to_json(alert),))


def _dropped_off(db: Database, only: Event | None) -> dict[int, Alert | None]:
    rows = db.execute(f"SELECT id, {RECORD} FROM drop_box ORDER BY id")
    found = {row: from_json(Alert, record) for row, record in rows}
    return {row: alert for row, alert in found.items() if only is None or (alert and alert.event is only)}


def collect(db: Database, only: Event | None = None) -> list[Alert]:
    """Takes them out of the drop box. Store their deliveries in the same transaction."""
    found = _dropped_off(db, only)
    db.executemany("DELETE FROM drop_box WHERE id = ?", [(row,) for row in found])
    return [alert for alert in found.values() if alert]


def any_dropped_off(db: Database, only: Event | None = None) -> bool:
    return bool(_dropped_off(db, only))


def mute(db: Database, whom: str | int, until: float) -> None:
    """`whom` is a session's or a job's name, or an agent's id."""
    table = "agent_mutes" if isinstance(whom, int) else "mutes"
    db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", (whom, until))


def unmute_all(db: Database) -> None:
    db.execute("DELETE FROM mutes")
    db.execute("DELETE FROM agent_mutes")


def mutes(db: Database, now: float) -> dict[str | int, float]:
    query = "SELECT * FROM mutes WHERE until > :now UNION ALL SELECT * FROM agent_mutes WHERE until > :now"
    return dict(db.execute(query, {"now": now}))


def notify(db: Database, event: Event, name: str, headline: Text, detail: Text = "", quote: Text = "") -> None:
    """A running watcher delivers it, or else the next one. It joins the caller's transaction, if there is one."""
    detail, quote = scrubbed(detail, mask), scrubbed(quote, mask)
    drop_off(db, Alert(event, headline, detail, quote, at=time.time(), name=name, session=name))
