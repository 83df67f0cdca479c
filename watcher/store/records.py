"""Dataclasses to JSON and back. A record that cannot be read costs that record, and no other."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from watcher.common.phrases import Text
from watcher.store.database import Database, transaction

T = TypeVar("T")

RECORD = "CAST(record AS BLOB)"
"""Select it so, and a byte that is not UTF-8 makes the record unreadable. As text, that byte would be replaced."""


def to_json(record: object) -> str:
    """What JSON has no form for, such as a path among a phrase's parameters, is stored as text."""
    return msgspec.json.encode(record, enc_hook=str).decode()


def from_json(kind: type[T], stored: str | bytes) -> T | None:
    try:
        return msgspec.json.decode(stored, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def text_from_json(stored: str) -> Text:
    kind: Any = Text
    return from_json(kind, stored) or ""


def readable(kind: type[T], rows: Iterable[tuple[bytes]]) -> list[T]:
    return [record for (stored,) in rows if (record := from_json(kind, stored)) is not None]


def set_aside_unreadable(db: Database, table: str, kind: type, now: float) -> list[int]:
    """Moves them to the table `unreadable`, where a person can still look at them. Returns their row ids."""
    rows = db.execute(f"SELECT rowid, {RECORD} FROM {table}").fetchall()
    broken = [(row, stored) for row, stored in rows if from_json(kind, stored) is None]
    for row, stored in broken:
        with transaction(db):
            db.execute("INSERT INTO unreadable VALUES (?, ?, ?)", (now, table, stored))
            db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
    return [row for row, _ in broken]
