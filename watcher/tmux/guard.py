"""The condition that tmux tests in the same server step as each write."""

import re
from dataclasses import dataclass

from watcher.tmux.panes import SERVER_FORMAT

IDENTITY = f"{SERVER_FORMAT}/#{{pane_id}}/#{{pane_pid}}/#{{pane_dead}}/#{{pane_in_mode}}/#{{pane_input_off}}"
CURSOR = "#{cursor_x}/#{cursor_y}"
_NO_BREAK = "\xa0"
_SPACES = f" {_NO_BREAK}"
_SPACE_BYTES = (b"\x85", b"\xa0")


def is_pane(identity: str, server: str, pane_id: str, pane_pid: int, *, writable: bool) -> bool:
    """Whether IDENTITY read so for that very pane, alive. A writable one is out of copy mode and takes input."""
    alive = f"{server}/{pane_id}/{pane_pid}/0/"
    return identity == f"{alive}0/0" if writable else identity.startswith(alive)


def first_row_matching(pattern: str) -> str:
    """A format for the number of the first visible row that matches, or 0."""
    escaped = re.sub(r"[#,}]", r"#\g<0>", pattern)
    return f"#{{C/r:{escaped}}}" if pattern else "0"


def is_usable(pattern: str) -> str:
    """A format that reads 0 if tmux cannot compile the pattern, and so would never match it."""
    return first_row_matching(f"({pattern})|^" if pattern else "^")


@dataclass(frozen=True)
class Pin:
    """Formats that change when a row moves or changes."""

    anchors: tuple[str, ...] = ()
    """One of these must find its row, or the guard would be testing nothing."""
    others: tuple[str, ...] = ()


def pin(row: str, above: str) -> Pin:
    row = row.rstrip(" ")
    whole = first_row_matching(f"^{_literal(row.rstrip(_SPACES))}( |{_NO_BREAK})*$")
    if not row.encode(errors="replace").endswith(_SPACE_BYTES):
        return Pin((whole,))
    # On macOS, tmux trims those bytes as white space, which leaves half a character that no pattern can pass.
    # So the row is also found by its start or by the row above, and must not grow.
    starts = (text for text in (row[:-2], above[:40]) if text.strip(_SPACES))
    anchors = (first_row_matching(f"^{_literal(text.rstrip(_SPACES))}") for text in starts)
    return Pin((whole, *anchors), (first_row_matching(f"^{_literal(row)} *[^ ]"),))


def _literal(text: str) -> str:
    """Punctuation becomes wildcards, so that no screen text is ever read as a format."""
    return re.sub(r"[\x00-\x1f]", ".?", re.sub(r"[!-/:-@\[-`{-\x7f]", ".", text))


def condition(probe: str, seen: str, deadline: int) -> str:
    """True while `probe` still reads `seen`.

    A client that timed out is still served when a stopped server wakes, hence the deadline. Testing `pane_id` first
    keeps tmux 3.2a from crashing on a pane that has gone.
    """
    in_time = f"#{{e|<:#{{T:#{{l:%s}}}},{deadline}}}"
    return f"#{{?pane_id,#{{&&:#{{==:{probe},{seen}}},{in_time}}},0}}"
