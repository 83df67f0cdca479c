"""Textual's driver, made to outlast its terminal.

When a popup or a window is closed under the UI, a write fails. That would end Textual's writing thread, and the UI
would then wait for ever on that thread's full queue, with no terminal from which to end it.
"""

import io
from contextlib import suppress
from typing import Any

from textual.drivers.linux_driver import LinuxDriver


class _Terminal(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


class Driver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._file = io.TextIOWrapper(io.BufferedWriter(_Terminal(1, "w", closefd=False)), "utf-8", "replace")
