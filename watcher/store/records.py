"""Dataclasses to JSON and back. A record that cannot be read costs that record, and no other."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from watcher.common.phrases import Text
from watcher.store.database import Database, transaction

T = TypeVar("T")

RECORD = "CAST(record AS BLOB)"
"""Select it so, and a byte that is not UTF-8 makes the record unreadable. As text, that byte would be replaced."""


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> str:
    kind: Any = type(record)
    return _adapter(kind).dump_json(record).decode()


def from_json(kind: type[T], stored: str | bytes) -> T | None:
    untyped: Any = kind
    try:
        record: T = _adapter(untyped).validate_json(stored)
    except ValidationError:
        return None
    return record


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
