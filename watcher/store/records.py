"""Dataclasses to JSON and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from watcher.store.database import DamagedStateError

T = TypeVar("T")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> str:
    kind: Any = type(record)
    return _adapter(kind).dump_json(record).decode()


def from_json(kind: type[T], text: str) -> T:
    untyped: Any = kind
    try:
        record: T = _adapter(untyped).validate_json(text)
    except ValidationError:
        raise DamagedStateError(f"a stored {kind.__name__} cannot be read") from None
    return record
