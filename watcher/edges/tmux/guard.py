"""The condition that tmux tests in the same server step as each write."""

import re

from watcher.edges.tmux.panes import SERVER_FORMAT

IDENTITY = f"{SERVER_FORMAT}/#{{pane_id}}/#{{pane_pid}}/#{{pane_dead}}/#{{pane_in_mode}}/#{{pane_input_off}}"
CURSOR = "#{cursor_x}/#{cursor_y}"


def writable_identity(server: str, pane_id: str, pane_pid: int) -> str:
    """What IDENTITY reads for that very pane, alive, out of copy mode and taking input."""
    return f"{server}/{pane_id}/{pane_pid}/0/0/0"


def first_row_matching(pattern: str) -> str:
    """A format for the number of the first visible row that matches, or 0."""
    escaped = re.sub(r"[#,}]", r"#\g<0>", pattern)
    return f"#{{C/r:{escaped}}}" if pattern else "0"


def row_pattern(row: str) -> str:
    """Matches a row of screen text. Its punctuation becomes wildcards, so none of it is ever read as a format."""
    if not row.strip(" "):
        return ""
    return "^" + re.sub(r"[\x00-\x1f!-/:-@\[-`{-\x7f]", ".", row.rstrip(" ")) + " *$"


def condition(probe: str, seen: str, deadline: int) -> str:
    """True while `probe` still reads `seen`.

    A client that timed out is still served when a stopped server wakes, hence the deadline. Testing `pane_id` first
    keeps tmux 3.2a from crashing on a pane that has gone.
    """
    in_time = f"#{{e|<:#{{T:#{{l:%s}}}},{deadline}}}"
    return f"#{{?pane_id,#{{&&:#{{==:{probe},{seen}}},{in_time}}},0}}"
