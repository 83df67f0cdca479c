"""Opening the state, writing to it, and what to do when it is damaged or the disk is full."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.paths import private_folder
from watcher.store.schema import MIGRATIONS

Database = sqlite3.Connection


class DamagedStateError(Exception):
    pass


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, DamagedStateError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def open_database(path: Path | None, *, check: bool = False) -> Database:
    """With no path, a state that lives in memory. `check` reads the whole file for damage."""
    if path:
        private_folder(path.parent)
        if not path.exists():
            path.touch(0o600)
    db = sqlite3.connect(path or ":memory:", timeout=3, isolation_level=None)
    try:
        db.execute("PRAGMA cache_size = -256")  # KB; the default grows to 2 MB with history that is seldom read
        if check and (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise DamagedStateError(verdict)
        if _version(db) != len(MIGRATIONS):
            _migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Database, path: Path | None) -> None:
    if _version(db) > len(MIGRATIONS):
        raise UserError(f"{path} was written by a newer panesitter; upgrade this one")
    _use_write_ahead_log(db)
    with transaction(db):
        # Read again under the lock: another process may have got here first.
        for migration in MIGRATIONS[_version(db) :]:
            for statement in migration.split(";\n"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _use_write_ahead_log(db: Database) -> None:
    """This pragma does not wait for a lock, as other statements do."""
    deadline = time.monotonic() + 3
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def set_aside(path: Path) -> Path:
    """Move a damaged state out of the way, whole. Returns its new name."""
    aside = path.with_name(f"{path.name}.damaged-{time.time_ns()}")
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def changes_by_others(db: Database) -> int:
    """A number that changes whenever another connection has written."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


class Journal:
    """The watcher's writes. They are kept until the disk takes them, so that a full one loses nothing."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.problem = ""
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
            return False
        self._writes.clear()
        self.problem = ""
        return True
