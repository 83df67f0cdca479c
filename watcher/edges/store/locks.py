"""Locks that the system frees when their process dies."""

import hashlib

from filelock import BaseFileLock, FileLock, Timeout

from watcher.common import paths


def try_lock(name: str) -> BaseFileLock | None:
    """The held lock, or None if another holds it."""
    folder = paths.private_folder(paths.private_folder(paths.state_folder()) / "locks")
    lock = FileLock(folder / hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16], mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock
