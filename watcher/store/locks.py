"""Locks that the system frees when their process dies."""

import hashlib
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from watcher.common import paths

_LINGERS = 1
"""Seconds. A child that a killed watcher was starting shares its locks until it runs its own program."""


def try_lock(name: str) -> BaseFileLock | None:
    """The held lock, or None if another holds it."""
    return _try_lock_file(_lock_file(name))


def try_task_lock(name: str) -> BaseFileLock | None:
    """Watchers of several servers share one state, and so one bot, one dashboard and one set of jobs."""
    return try_lock(f"task {name}")


def _lock_file(name: str) -> Path:
    folder = paths.private_folder(paths.private_folder(paths.state_folder()) / "locks")
    return folder / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def _try_lock_file(path: Path, patience: float = 0) -> BaseFileLock | None:
    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        return None
    return lock


class ServerLock:
    """The right to watch one tmux server. A lock is lost with its file, so there are two, far apart."""

    def __init__(self, socket: str) -> None:
        self._socket = socket
        self._held: dict[Path, tuple[BaseFileLock, object]] = {}

    def take(self) -> bool:
        """False if another watcher has it. Call it again to replace a file that was deleted."""
        # The socket's folder may be another user's.
        with suppress(OSError):
            folder = paths.private_folder(Path(self._socket).parent)
            if not self._hold(folder / f".{Path(self._socket).name}.panesitter-lock"):
                return False
        return self._hold(_lock_file(f"watcher {self._socket}"))

    def intact(self) -> bool:
        return all(paths.identity(path) == identity for path, (_, identity) in self._held.items())

    def _hold(self, path: Path) -> bool:
        if path in self._held and paths.identity(path) == self._held[path][1]:
            return True
        if lost := self._held.pop(path, None):
            lost[0].release()
        if lock := _try_lock_file(path, _LINGERS):
            self._held[path] = lock, paths.identity(path)
        return lock is not None
