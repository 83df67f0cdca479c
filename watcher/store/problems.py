"""Each watcher's standing problems, which `status` shows."""

from watcher.common.phrases import Text
from watcher.store.database import Database
from watcher.store.records import text_from_json, to_json

CONFIG_AWAY = "config away"
"""The problem of a watcher that goes on with settings whose file is missing or empty."""


def report(db: Database, socket: str, name: str, text: Text) -> None:
    """Empty text clears it."""
    if text:
        db.execute("INSERT OR REPLACE INTO problems VALUES (?, ?, ?)", (socket, name, to_json(text)))
    else:
        db.execute("DELETE FROM problems WHERE socket = ? AND name = ?", (socket, name))


def clear_all(db: Database, socket: str) -> None:
    db.execute("DELETE FROM problems WHERE socket = ?", (socket,))


def standing(db: Database, socket: str) -> dict[str, Text]:
    rows = db.execute("SELECT name, text FROM problems WHERE socket = ? ORDER BY name", (socket,))
    return {name: text_from_json(text) for name, text in rows}
