"""Makes the keyboard's three moves on a stand-in, in a private tmux server. A new tmux can change how keys arrive."""

import asyncio
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from detectors import Escape, Reading
from detectors.claude import ClaudeDetector
from watcher.common.readings import read_screen
from watcher.policy.actions import Press
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.tmux import panes
from watcher.tmux.client import Tmux, TmuxError
from watcher.tmux.keyboard import Keyboard, Target

_TEXT = "café; 字"
_SCRIPT = f"""
from watcher.tmux.stand_in import StandIn
agent = StandIn([{{"stop": "Usage limit reached", "menu": True, "work": 0}}])
agent.draft = {_TEXT!a}
agent.run()
"""
_PATIENCE = 10
# Each move, and how the screen reads when its turn has come.
_MOVES: dict[Move, Callable[[Reading], bool]] = {
    Move.TAKE_BACK: lambda reading: reading.draft == _TEXT,
    Move.SUBMIT: lambda reading: reading.can_type,
    Move.ESCAPE: lambda reading: reading.escape is Escape.CLOSES,
}
_FAILURES = {
    Move.TAKE_BACK: "text cannot be taken back",
    Move.SUBMIT: "text cannot be submitted",
    Move.ESCAPE: "Escape does not close a limit menu",
}


async def failed_move() -> str:
    """What does not work; empty if all does."""
    # Under /tmp, because a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="panesitter-doctor-", dir="/tmp") as scratch:
        tmux = Tmux(str(Path(scratch, "tmux")), users_config=False)
        try:
            return await _try_moves(tmux, scratch)
        except TmuxError as error:
            return f"nothing can be tried: {error}"
        finally:
            with suppress(TmuxError):
                await tmux.run(["kill-server"])


async def _try_moves(tmux: Tmux, folder: str) -> str:
    # As a list of words, so that the user's shell and its start-up files play no part.
    await tmux.output(["new-session", "-d", "-c", folder, sys.executable, "-c", _SCRIPT])
    listing, detector = await panes.list_panes(tmux), ClaudeDetector()
    for pane in listing.panes.values():
        keyboard = Keyboard(tmux, Target(listing.server, pane.id, pane.pid, detector, lambda: True))
        for move, ready in _MOVES.items():
            seen = await _wait_for_screen(tmux, pane.id, ready)
            if not seen or await keyboard.press(Press(move, seen, "a self-test", _TEXT)) is not Outcome.DONE:
                return _FAILURES[move]
    return "" if listing.panes else "no pane stays open"


async def _wait_for_screen(tmux: Tmux, pane_id: str, ready: Callable[[Reading], bool]) -> Reading | None:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline and (capture := (await panes.capture(tmux, [pane_id])).get(pane_id)):
        if ready(reading := read_screen(ClaudeDetector(), capture.text, time.time())):
            return reading
        await asyncio.sleep(0.05)
    return None
