"""Writing to the state, even when the disk is full."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Database = sqlite3.Connection


class DamagedStateError(Exception):
    pass


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_read_only(error: BaseException) -> bool:
    return _code(error) == sqlite3.SQLITE_READONLY


def is_damage(error: BaseException) -> bool:
    return isinstance(error, DamagedStateError) or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def check_writable(db: Database) -> None:
    with transaction(db):
        pass


def changes_by_others(db: Database) -> int:
    """A number that changes whenever another connection has written."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


class Journal:
    """The watcher's writes. They are kept until the disk takes them, so that a full one loses nothing."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.problem = ""
        self.locked_out = False
        """The problem is only that another process holds the lock."""
        self._writes: dict[object, Callable[[Database], object]] = {}

    def add(self, write: Callable[[Database], object], replaces: object = None) -> None:
        """A write takes the place of a waiting one with the same `replaces`."""
        self._writes.pop(replaces, None)
        self._writes[object() if replaces is None else replaces] = write

    def flush(self) -> bool:
        """Make every waiting write, in one transaction, or none."""
        if not self._writes:
            return True
        try:
            with transaction(self.db):
                for write in self._writes.values():
                    write(self.db)
        except sqlite3.OperationalError as error:
            self.problem = str(error)
            self.locked_out = _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
            return False
        self._writes.clear()
        self.problem = ""
        return True
