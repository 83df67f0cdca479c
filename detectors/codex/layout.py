"""Where things are on Codex's screen. As with Claude Code, only the agent draws in the first column."""

import re

from detectors.codex import transcript
from detectors.layout import TALLEST_PANE, Box, LastTurn, Layout, is_ghost
from detectors.patterns import lazy_regex
from detectors.reading import Blocker
from detectors.screen import Screen
from detectors.text import gist, lines

_BOX_MARK = lazy_regex(r"[›»!](?: |$)")  # » at effort ultra
_OPTION = lazy_regex(r"[›>] \d\. |[│ ]{0,4}❯ ")
_KEY_HINT = lazy_regex(r"\b(?:enter|esc)(?: to)? (?:confirm|continue|cancel|close|open|select|submit|back|go)", re.I)
_FOOTER = lazy_regex(r"\? for shortcuts|% (?:context )?left| · [~/]")
_EMPTY_BOX_HINT = lazy_regex(r"\? for shortcuts|← for agents")
_RESTING_HINT = lazy_regex(
    rf"{_FOOTER.pattern}|{_EMPTY_BOX_HINT.pattern}|⚠ \d|Plan mode|esc again to|to interrupt|esc latest"
)
_OTHER_THREAD = lazy_regex(r"Side from main|Ask a follow-up question|Viewing sub-agent")
_SCROLLED_UP = lazy_regex(r"esc latest|↓ Back to bottom")
_DIALOG_TOP = lazy_regex(r"  (?:Would you like to|>_ Session status)")


def lay_out(screen: Screen) -> Layout:
    rows = screen.rows
    first = max(len(rows) - TALLEST_PANE, 0)
    at = next((index for index in reversed(range(first, len(rows))) if _BOX_MARK.match(rows[index])), None)
    end = None if at is None else _box_end(rows, at)
    if at is None or end is None:
        return _with_dialog(screen, first)

    footer = lines(rows[end + 1 :])
    is_ruled = rows[end].startswith("──")
    width = len(rows[end]) if is_ruled else max(map(len, rows[first:]))
    events = transcript.split(rows[first : at - 1 if is_ruled else at])
    own_queue = transcript.count_queued(events)
    status = transcript.take_status(events, width)
    if not status:
        transcript.take_unsent_prompts(events, width)
    box = _read_box(screen, at, end, footer)
    hints = f"{lines(rows[max(at - 2, 0) : at])}\n{footer}"
    scrolled = bool(_SCROLLED_UP.search(hints))
    other_thread = bool(_OTHER_THREAD.search(f"{box.placeholder}\n{footer}"))
    # A split view garbles the box. Scrolled up, text that streams in shows only as "New activity".
    covered = "│" in rows[end] or (scrolled and "New activity" in hints) or _footer_has_the_keys(box, footer)
    obstacle = Blocker.OTHER_BOX if other_thread or rows[at][0] == "!" else Blocker.PANEL if covered else None
    hidden_turn = scrolled or other_thread
    return Layout(
        screen,
        LastTurn() if hidden_turn else transcript.newest_turn(events, width, rows[first:at]),
        box,
        status=lines([status, *footer.split("\n")]),
        busy="status-line" if status else "",
        background_agent=not hidden_turn and transcript.subagent_runs(events, width),
        scrolled=scrolled,
        obstacle=obstacle,
        own_queue=own_queue,
        earlier_stop="" if hidden_turn else transcript.earlier_stop(events, width),
    )


def _footer_has_the_keys(box: Box, footer: str) -> bool:
    """A search or a picker leaves the box as it was and takes the last row, so that row must be a known one."""
    hints = footer.rpartition("\n")[2]
    return bool(_KEY_HINT.search(footer) or (hints and not box.typed and not _RESTING_HINT.search(hints)))


def _box_end(rows: list[str], at: int) -> int | None:
    """The row under the box, if the marked row starts the box and is not a past prompt or a menu's cursor."""
    margin = [index for index in range(at + 1, len(rows)) if rows[index][:1] not in ("", " ")]
    if at > 0 and rows[at - 1].startswith("──"):
        return margin[0] if len(margin) == 1 and rows[margin[0]].startswith("──") else None
    # Older releases set the box off with blank rows, so only their footer vouches for it.
    gaps = [index for index in range(at + 1, len(rows)) if not rows[index]]
    if margin or not gaps or _OPTION.match(rows[at]) or not _FOOTER.search(lines(rows[gaps[-1] :])):
        return None
    return gaps[-1]


def _read_box(screen: Screen, at: int, end: int, footer: str) -> Box:
    row = screen.rows[at]
    text = "\n".join(inside[2:] for inside in screen.rows[at:end]).strip()
    cells = [cell for index in range(at, end) for cell in screen.cells(index)[2:]]
    unstyled = not screen.has_colour(max(at - 1, 0))
    if is_ghost(cells) or (unstyled and _EMPTY_BOX_HINT.search(footer)):
        return Box(row, placeholder=text)
    if len(row) >= len(screen.rows[end]) and row.endswith("↑"):  # it has scrolled, and only its end shows
        text = "…" + text.replace(row[2:], row[2:-1].rstrip(), 1)
    return Box(row, typed=text, doubtful=unstyled)


def _with_dialog(screen: Screen, first: int) -> Layout:
    rows = screen.rows
    start = len(rows)
    while start > first and not (transcript.MARK.match(rows[start - 1]) and not _OPTION.match(rows[start - 1])):
        start -= 1
    if start > first:  # skip the rest of the last event
        start = next((index for index in range(start, len(rows)) if not rows[index]), start)
    start = next((index for index in range(start, len(rows)) if _DIALOG_TOP.match(rows[index])), start)
    part = [row.strip("│") for row in rows[start:]]
    if not (any(_OPTION.match(row) for row in part) or _KEY_HINT.search(lines(part[-2:]))):
        return Layout(screen)
    width = max(map(len, rows[first:]))
    turn = transcript.newest_turn(transcript.split(rows[first:start]), width, rows[first:start])
    return Layout(screen, turn, dialog=lines(part), question=gist(part, width))
