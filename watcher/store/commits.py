"""Word that another process or connection has written to the state."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress

from watcher.common.file_watch import FileWatch
from watcher.store.database import Database, changes_by_others


class Commits:
    """Calls back within moments of a commit, where the file can be watched. A slow poll is still needed as a net."""

    _checks: tuple[float, ...] = (0.005, 0.02, 0.06, 0.2)
    """Seconds from each check to the next. A commit shows some time after its write, once the disk has taken it."""

    def __init__(self, db: Database, files: FileWatch, callback: Callable[[], object]) -> None:
        self._db = db
        self._files = files
        self._callback = callback
        self._log = db.execute("SELECT file || '-wal' FROM pragma_database_list WHERE file != ''").fetchone()
        self._seen = self._mark()
        self._timer: asyncio.TimerHandle | None = None
        self._heard = False

    def listen(self) -> bool:
        """Whether commits are heard. Call it before each wait: a file that was missing may be there now."""
        if self._log and not self._heard:
            self._heard = self._files.on_change(self._log[0], self._written)
        return self._heard

    def close(self) -> None:
        """Before the database is closed. `files` is for its owner to close."""
        if self._timer:
            self._timer.cancel()

    def _mark(self) -> object:
        return changes_by_others(self._db)

    def _written(self) -> None:
        self._heard = False
        self.close()
        self._check_later(0)

    def _check_later(self, attempt: int) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._checks[attempt], self._check, attempt)

    def _check(self, attempt: int) -> None:
        self.listen()
        before = self._seen
        with suppress(sqlite3.DatabaseError):  # its owner meets the same error, and knows what to do
            self._seen = self._mark()
        if self._seen != before:
            self._callback()
        # Even then, since the write may be that of a second commit.
        if attempt + 1 < len(self._checks):
            self._check_later(attempt + 1)


class _Shared(Commits):
    """One for all the tasks on a connection, since a user has few inotify instances. They hear of each other too."""

    _checks = (*Commits._checks, 0.5, 1)  # their nets are slower than the watcher's

    def __init__(self, db: Database) -> None:
        self.events: set[asyncio.Event] = set()
        super().__init__(db, FileWatch(), self._tell_all)

    def close_all(self) -> None:
        self.close()
        self._files.close()

    def _mark(self) -> object:
        return super()._mark(), self._db.total_changes

    def _tell_all(self) -> None:
        for event in self.events:
            event.set()


_shared: dict[Database, _Shared] = {}


class CommitWaiter:
    """For a task that reads the state, rests and reads again. No commit since its last rest is missed."""

    def __init__(self, db: Database, poll: float) -> None:
        """Two reads are `poll` seconds apart where commits cannot be heard."""
        self._db, self._poll, self._event = db, poll, asyncio.Event()
        self._commits = _shared[db] = _shared.get(db) or _Shared(db)
        self._commits.events.add(self._event)
        self._commits.listen()

    async def rest(self, longest: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(longest if self._commits.listen() else min(longest, self._poll)):
                await self._event.wait()
        self._event.clear()

    def wake_after(self, task: asyncio.Task[None]) -> None:
        """Its end ends a rest too."""
        task.add_done_callback(lambda _: self._event.set())

    def close(self) -> None:
        self._commits.events.remove(self._event)
        if not self._commits.events:
            _shared.pop(self._db).close_all()
