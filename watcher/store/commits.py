"""Word that another process or connection has written to the state."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress

from watcher.common import paths
from watcher.common.file_watch import FileWatch
from watcher.store.database import Database, changes_by_others

_CHECKS = (0.005, 0.02, 0.06, 0.2)
"""Seconds from each check to the next. A commit shows only once the disk has taken it, some time after its write."""


class Commits:
    """Calls back within moments of a commit, where the file can be watched. A slow poll is still needed as a net."""

    def __init__(self, db: Database, files: FileWatch, callback: Callable[[], object]) -> None:
        self._db = db
        self._files = files
        self._callback = callback
        self._log = f"{paths.state_file()}-wal"
        self._seen = changes_by_others(db)
        self._timer: asyncio.TimerHandle | None = None
        self._heard = False

    def listen(self) -> bool:
        """Whether commits are heard. Call it before each wait: a file that was missing may be there now."""
        if not self._heard:
            self._heard = self._files.on_change(self._log, self._written)
        return self._heard

    def close(self) -> None:
        """Before the database is closed. `files` is for its owner to close."""
        if self._timer:
            self._timer.cancel()

    def _written(self) -> None:
        self._heard = False
        self.close()
        self._check_later(0)

    def _check_later(self, attempt: int) -> None:
        self._timer = asyncio.get_running_loop().call_later(_CHECKS[attempt], self._check, attempt)

    def _check(self, attempt: int) -> None:
        self.listen()
        before = self._seen
        with suppress(sqlite3.DatabaseError):  # its owner meets the same error, and knows what to do
            self._seen = changes_by_others(self._db)
        if self._seen != before:
            self._callback()
        # Even then, since the write may be that of a second commit.
        if attempt + 1 < len(_CHECKS):
            self._check_later(attempt + 1)
