"""Looking at panes: one call lists them all, and one more captures those that changed."""

import fcntl
import os
import termios
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from watcher.policy.inputs import Obstacle
from watcher.tmux.client import Tmux, TmuxError

SERVER_FORMAT = "#{pid}/#{start_time}"
_PANE_FORMAT = (
    "#{pane_id} #{pane_pid} #{window_activity} #{pane_width}x#{pane_height} "
    "#{pane_dead}#{pane_in_mode}#{pane_input_off} #{window_index} #{pane_index} #{automatic-rename}#{allow-rename} "
    "#{pane_tty} "
    # tmux escapes a tab or a newline in a session's name, but not in every window's.
    "#{session_name}\t#{s/\n/ /:window_name}"
)
_CLIENT_FORMAT = "client #{pane_id} #{client_created} #{client_activity} #{client_control_mode}"
_DETAILS_FORMAT = "#{pane_id} #{history_size} #{alternate_on} #{pane_dead_status} #{window_panes}"
_TTY_CLOCK = 8  # seconds; Linux moves a terminal's time on no more often
_CHAIN = 50  # a command list holds about 16 KB


class Pane(NamedTuple):
    id: str
    pid: int
    activity: int
    """The whole second of the last output in its window."""
    size: str
    dead: bool
    in_mode: bool
    input_off: bool
    session: str
    window: str = ""
    window_named: bool = False
    """Neither tmux nor a program in the window may rename it."""
    window_index: int = 0
    pane_index: int = 0
    tty: str = ""

    @property
    def obstacle(self) -> Obstacle | None:
        return Obstacle.COPY_MODE if self.in_mode else Obstacle.INPUT_OFF if self.input_off else None


@dataclass(frozen=True)
class Listing:
    server: str
    """Pane ids start again on a new server, so they mean nothing without this."""
    panes: dict[str, Pane]
    last_keys: dict[str, int]
    """For each pane that a person has in front of them, when they last pressed a key."""

    @property
    def server_pid(self) -> int:
        return int(self.server.partition("/")[0] or 0)

    def has(self, server: str, pane_id: str) -> bool:
        return server == self.server and pane_id in self.panes


@dataclass(frozen=True)
class Capture:
    text: str
    has_history: bool
    exit_status: int | None
    shares_window: bool


def printed_by(pane: Pane, first_capture: Capture | None, now: float) -> float:
    """The latest that a pane's screen can have been drawn. tmux times only whole windows, so at first ask the tty."""
    latest = min(now, pane.activity + 1)
    if first_capture and first_capture.shares_window:
        with suppress(OSError):
            return min(latest, Path(pane.tty).stat().st_mtime + _TTY_CLOCK)
    return latest


def has_unread_input(tty: str) -> bool:
    """Whether keys wait in a pane's terminal, as they do while its program is frozen."""
    with suppress(OSError):
        terminal = os.open(tty, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            return any(fcntl.ioctl(terminal, termios.FIONREAD, bytes(4)))
        finally:
            os.close(terminal)
    return False


async def list_text(tmux: Tmux) -> str:
    """Unparsed, so that a sweep that finds the same text has nothing more to do."""
    result = await tmux.run(
        ["display-message", "-p", SERVER_FORMAT],
        ["list-panes", "-a", "-F", _PANE_FORMAT],
        ["list-clients", "-F", _CLIENT_FORMAT],
    )
    # A server with no sessions has no "current target".
    if result.error and not (result.output and result.error.startswith("no current")):
        raise TmuxError(result.error)
    return result.output


def parse_listing(text: str, preferred_sessions: Collection[str] = ()) -> Listing:
    server, *lines = text.rstrip("\n").split("\n")
    listing = Listing(server, {}, {})
    for line in lines:
        if line.startswith("client "):
            _, pane_id, created, active, scripted = line.split(" ")
            # Attaching counts as activity, and so do the terminal's first replies.
            if scripted == "0" and int(active) > int(created) + 1:
                listing.last_keys[pane_id] = max(int(active), listing.last_keys.get(pane_id, 0))
            continue
        pane_id, pid, activity, size, flags, window_index, pane_index, renames, tty, names = line.split(" ", 9)
        session, _, window = names.partition("\t")
        # Linked windows and grouped sessions list a pane more than once.
        earlier = listing.panes.get(pane_id)
        if earlier is None or (session in preferred_sessions and earlier.session not in preferred_sessions):
            dead, in_mode, input_off = flags[0] == "1", flags[1] != "0", flags[-1] == "1"
            place = session, window, renames == "00", int(window_index), int(pane_index), tty
            listing.panes[pane_id] = Pane(pane_id, int(pid), int(activity), size, dead, in_mode, input_off, *place)
    return listing


async def list_panes(tmux: Tmux, preferred_sessions: Collection[str] = ()) -> Listing:
    return parse_listing(await list_text(tmux), preferred_sessions)


async def collect_exit_statuses(tmux: Tmux) -> None:
    """A pane is dead before tmux has its exit status, and tmux can miss the signal. Any child's end makes it look."""
    await tmux.run(["run-shell", "true"])


async def capture(tmux: Tmux, pane_ids: Sequence[str], history: int = 0) -> dict[str, Capture]:
    """The visible screens, with up to `history` lines above each. A pane that has gone is left out."""
    captures: dict[str, Capture] = {}
    # Random, so that no screen can hold it.
    mark = f"{os.urandom(8).hex()} "
    waiting = list(pane_ids)
    while waiting:
        chain = waiting[:_CHAIN]
        commands = []
        for pane_id in chain:
            commands.append(["capture-pane", "-p", "-e", "-S", f"-{history}", "-t", pane_id])
            commands.append(["display-message", "-p", "-t", pane_id, f"{mark}{_DETAILS_FORMAT}"])
        result = await tmux.run(*commands)
        text, *parts = result.output.split(mark)
        for part in parts:
            details, _, following = part.partition("\n")
            pane_id, lines, alternate, status, in_window = details.split(" ")
            has_history, exit_status = lines != "0" and alternate == "0", int(status) if status else None
            captures[pane_id] = Capture(text, has_history, exit_status, in_window != "1")
            text = following
        if result.error and not result.error.startswith(("can't find", "no current")):
            raise TmuxError(result.error)
        # A missing pane ends the chain: go on after it.
        del waiting[: len(parts) + bool(result.error)]
    return captures
