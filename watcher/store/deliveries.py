"""The stored outbox, the alerts that front ends drop off for it, and mutes."""

from watcher.alerts.alert import Alert, Delivery
from watcher.store.database import Database
from watcher.store.records import from_json, to_json

EVERY_SESSION = ""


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
    db.execute("INSERT OR REPLACE INTO parcels VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def release_receipt(db: Database, destination: str, receipt: str) -> None:
    """A new chat numbers its messages from the start, so an old delivery may hold a new message's receipt."""
    db.execute("UPDATE parcels SET receipt = NULL WHERE destination = ? AND receipt = ?", (destination, receipt))


def live(db: Database, socket: str) -> list[Delivery]:
    """Those still to be sent or edited, with the others in their messages."""
    rows = db.execute(
        """SELECT parcel FROM parcels WHERE socket = ? AND (live
           OR (destination, receipt) IN (SELECT destination, receipt FROM parcels WHERE live))
           ORDER BY posted_at, rowid""",
        (socket,),
    )
    return [from_json(Delivery, text) for (text,) in rows]


def in_message(db: Database, destination: str, receipt: str) -> list[Delivery]:
    rows = db.execute("SELECT parcel FROM parcels WHERE destination = ? AND receipt = ?", (destination, receipt))
    return [from_json(Delivery, text) for (text,) in rows]


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM parcels WHERE posted_at < ?", (before,))


def drop_off(db: Database, alert: Alert) -> None:
    db.execute("INSERT INTO drop_box VALUES (NULL, ?)", (to_json(alert),))


def collect(db: Database) -> list[Alert]:
    """Empties the drop box. Store the alerts' deliveries in the same transaction."""
    alerts = [from_json(Alert, text) for (text,) in db.execute("SELECT alert FROM drop_box ORDER BY id")]
    db.execute("DELETE FROM drop_box")
    return alerts


def any_dropped_off(db: Database) -> bool:
    return db.execute("SELECT 1 FROM drop_box").fetchone() is not None


def mute(db: Database, session: str, until: float) -> None:
    db.execute("INSERT OR REPLACE INTO mutes VALUES (?, ?)", (session, until))


def unmute_all(db: Database) -> None:
    db.execute("DELETE FROM mutes")


def mutes(db: Database, now: float) -> dict[str, float]:
    return dict(db.execute("SELECT session, until FROM mutes WHERE until > ?", (now,)))
