"""Opening the state: its migrations, and what to do when the file is damaged."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.paths import private_folder
from watcher.store import migration_3, watchers
from watcher.store.database import DamagedStateError, Database, transaction
from watcher.store.schema import MIGRATIONS

_LOCK_WAIT = 3
_MIGRATION_WAIT = 300
"""Another process may be migrating a long history, as `service restart` does while the new watcher starts."""


class OlderWatcherError(UserError):
    """A migration would pull the state from under a watcher that still resumes the user's agents."""

    def __init__(self) -> None:
        super().__init__("a watcher of an older release still runs; restart it, as with `panesitter service restart`")


def open_database(path: Path | None, *, check: bool = False) -> Database:
    """With no path, a state that lives in memory. `check` reads the whole file for damage."""
    if path:
        private_folder(path.parent)
        if not path.exists():
            path.touch(0o600)
    db = _connect(path)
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


def read_only_copy(path: Path) -> Database:
    """The state as this release would have it, while an older watcher still uses the file."""
    db = _connect(None)
    with closing(sqlite3.connect(path, timeout=_LOCK_WAIT)) as stored:
        stored.backup(db)
    _migrate(db, None)
    db.execute("PRAGMA query_only = ON")
    return db


def _connect(path: Path | None) -> Database:
    db = sqlite3.connect(path or ":memory:", timeout=_LOCK_WAIT, isolation_level=None)
    # By default, one damaged byte fails every query that meets its row.
    db.text_factory = partial(str, encoding="utf-8", errors="replace")
    return db


def _version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Database, path: Path | None) -> None:
    if _version(db) > len(MIGRATIONS):
        raise UserError(f"{path} was written by a newer panesitter; upgrade this one")
    if path and _version(db) and any(beat.running for beat in watchers.heartbeats(db).values()):
        raise OlderWatcherError
    # This pragma does not wait for a lock, as other statements do.
    _retry_while_locked(lambda: db.execute("PRAGMA journal_mode = WAL"), _LOCK_WAIT)
    migration_3.add_functions(db)
    _retry_while_locked(partial(_apply_migrations, db), _MIGRATION_WAIT)


def _apply_migrations(db: Database) -> None:
    with transaction(db):
        # Read again under the lock: another process may have got here first.
        for migration in MIGRATIONS[_version(db) :]:
            for step in [migration] if isinstance(migration, str) else migration:
                if callable(step):
                    step(db)
                    continue
                for statement in step.split(";\n"):
                    db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _retry_while_locked(action: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            action()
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
