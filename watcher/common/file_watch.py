"""Word from the kernel that a file has changed. Only Linux gives it, so every user also polls."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from os import PathLike

_HAS_INOTIFY = sys.platform == "linux"
if _HAS_INOTIFY:
    from inotify_simple import INotify, flags


class FileWatch:
    """Each watch ends with its first change, so a file that is written 100 times a second costs no more than another.

    One that does not `wake` leaves the event loop asleep, and calls back only from `collect`.
    """

    def __init__(self, *, wake: bool = True) -> None:
        self._wake = wake
        self._inotify: INotify | None = None
        self._callbacks: dict[int, Callable[[], object]] = {}

    def on_change(self, file: str | PathLike[str], callback: Callable[[], object]) -> bool:
        """For its next write, or its removal. It replaces that file's callback. False if it cannot be watched."""
        return _HAS_INOTIFY and self._add(file, flags.MODIFY | flags.ATTRIB | flags.MOVE_SELF, callback)

    def on_new_or_gone(self, folder: str | PathLike[str], callback: Callable[[], object]) -> bool:
        """The same, for the next file that is made or removed in a folder."""
        return _HAS_INOTIFY and self._add(folder, flags.CREATE | flags.DELETE, callback)

    def _add(self, path: str | PathLike[str], events: int, callback: Callable[[], object]) -> bool:
        # The file may have gone, or the user's inotify instances or watches may all be in use.
        with suppress(OSError):
            if self._inotify is None:
                self._inotify = INotify()
                if self._wake:
                    asyncio.get_running_loop().add_reader(self._inotify, self.collect)
            self._callbacks[self._inotify.add_watch(path, events | flags.ONESHOT)] = callback
            return True
        return False

    def collect(self) -> None:
        """Call back for what has changed so far."""
        for event in self._inotify.read(timeout=0) if self._inotify else ():
            # When the kernel's queue overflows, any file may have changed.
            for watch in list(self._callbacks) if event.mask & flags.Q_OVERFLOW else [event.wd]:
                if callback := self._callbacks.pop(watch, None):
                    callback()

    def close(self) -> None:
        if self._inotify:
            if self._wake:
                asyncio.get_running_loop().remove_reader(self._inotify)
            self._inotify.close()
            self._inotify = None
            self._callbacks.clear()
