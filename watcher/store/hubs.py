"""A host's alerts on their way to the hubs that follow it. With no hub, nothing is written."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from watcher.common.labels import host_name
from watcher.common.phrases import Text
from watcher.policy.actions import Alert
from watcher.store import agents, watchers
from watcher.store.database import Database, transaction
from watcher.store.deliveries import Delivery
from watcher.store.records import RECORD, from_json, readable, text_from_json, to_json

_MACHINE = "machine"


@dataclass(frozen=True)
class Forwarded:
    id: str
    alert: Alert
    told: tuple[str, ...]
    """The destinations that the host has itself, which the hub then leaves out."""
    outcome: Text = ""
    """How its cause passed."""


def state_id(db: Database) -> str:
    """What hosts know a hub by. It leaves out the machine's name, which a laptop changes with its network."""
    if not (drawn := watchers.read_note(db, _MACHINE)):
        db.execute("INSERT OR IGNORE INTO notes VALUES (?, ?)", (_MACHINE, secrets.token_hex(8)))
        drawn = watchers.read_note(db, _MACHINE)
    return drawn


def machine(db: Database) -> str:
    """Tells this machine from every other. A cloned one has the same state, but seldom the same name."""
    return f"{state_id(db)}-{host_name().encode().hex()[:64]}"


def follow(db: Database, hub: str, now: float) -> None:
    """A hub that is new is given the alerts that still stand. Any hub is sent again those that it has."""
    with transaction(db):
        if not db.execute("UPDATE hubs SET seen_at = ? WHERE id = ?", (now, hub)).rowcount:
            db.execute("INSERT INTO hubs VALUES (?, ?)", (hub, now))
            for alert, told in _standing(db):
                _add(db, hub, alert, told)
        db.execute("UPDATE hub_alerts SET taken = 0 WHERE hub = ?", (hub,))


def seen(db: Database, hub: str, now: float) -> None:
    db.execute("INSERT OR REPLACE INTO hubs VALUES (?, ?)", (hub, now))


def _standing(db: Database) -> Iterator[tuple[Alert, tuple[str, ...]]]:
    causes = {
        agent.cause(each.incident)
        for agent in agents.load(db)
        for each in (agent.memory.stop, agent.memory.attention, agent.memory.reserve)
        if agent.watched and each and each.incident is not None
    }
    found: dict[str, list[Delivery]] = defaultdict(list)
    for each in readable(Delivery, db.execute(f"SELECT {RECORD} FROM deliveries ORDER BY posted_at")) if causes else ():
        if each.open and each.alert.cause in causes:
            found[each.alert.cause].append(each)
    for deliveries in found.values():
        yield deliveries[-1].alert, tuple({each.destination for each in deliveries})


def forward(db: Database, alert: Alert, told: tuple[str, ...]) -> None:
    for (hub,) in db.execute("SELECT id FROM hubs").fetchall():
        _add(db, hub, alert, told)


def _add(db: Database, hub: str, alert: Alert, told: tuple[str, ...]) -> None:
    each = Forwarded(secrets.token_hex(8), alert, told)
    db.execute(
        "INSERT INTO hub_alerts VALUES (?, ?, ?, ?, ?, NULL, 0)", (each.id, hub, alert.at, alert.cause, to_json(each))
    )


def resolve(db: Database, cause: str, outcome: Text, *, is_prefix: bool = False) -> None:
    query = """UPDATE hub_alerts SET outcome = :outcome, taken = 0
        WHERE outcome IS NULL AND cause != '' AND (cause = :cause OR :is_prefix AND instr(cause, :cause) = 1)"""
    db.execute(query, {"outcome": to_json(outcome), "cause": cause, "is_prefix": is_prefix})


def waiting(db: Database, hub: str) -> list[Forwarded]:
    """Oldest first."""
    rows = db.execute(f"SELECT {RECORD}, outcome FROM hub_alerts WHERE hub = ? AND NOT taken ORDER BY rowid", (hub,))
    found = ((from_json(Forwarded, record), outcome) for record, outcome in rows)
    return [replace(each, outcome=text_from_json(outcome)) if outcome else each for each, outcome in found if each]


def taken(db: Database, alert_id: str, *, with_outcome: bool) -> None:
    """The hub has stored it. One that stands is kept, for its outcome."""
    with transaction(db):
        db.execute("DELETE FROM hub_alerts WHERE id = ? AND (cause = '' OR ?)", (alert_id, with_outcome))
        db.execute("UPDATE hub_alerts SET taken = 1 WHERE id = ? AND outcome IS NULL", (alert_id,))


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM hubs WHERE seen_at < ?", (before,))
    db.execute("DELETE FROM hub_alerts WHERE at < ? OR hub NOT IN (SELECT id FROM hubs)", (before,))
