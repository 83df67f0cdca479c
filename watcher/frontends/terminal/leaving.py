"""Leaving the UI without letting a key fall into the pane behind it, where a dialog may be open."""

import asyncio
import os
import select
import termios
import time
import tty
from collections.abc import Sequence
from contextlib import suppress

REST = 0.7
"""Longer than a held key takes to start repeating: 660 ms under X11, and less elsewhere."""


class Departure:
    """From the key that asks to leave until the keyboard is at rest. All input in that time is swallowed."""

    def __init__(self, keys: Sequence[str], *, insists: bool) -> None:
        """`keys` may repeat. Any other calls it off, since the user is then typing words and not a command."""
        self.keys, self.insists = keys, insists
        self._last_input = time.monotonic()
        self.called_off = False

    def swallow(self, key: str | None) -> None:
        """None stands for a click or a paste."""
        self._last_input = time.monotonic()
        self.called_off |= key not in self.keys

    async def rest(self) -> None:
        # The second, short sleep lets keys that arrived while the loop was busy be counted.
        seen = None
        while seen != self._last_input:
            seen = self._last_input
            await asyncio.sleep(seen + REST - time.monotonic())
            await asyncio.sleep(0.02)


def swallow_keys() -> None:
    """The same wait, for an end that the UI did not choose: an error, or a signal."""
    with suppress(OSError, termios.error):  # the terminal has gone
        before = termios.tcgetattr(0)
        tty.setraw(0)
        try:
            while select.select([0], [], [], REST)[0] and os.read(0, 4096):
                pass
        finally:
            termios.tcsetattr(0, termios.TCSAFLUSH, before)
