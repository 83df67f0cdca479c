"""What is open in place of Claude Code's box, or just above it."""

import re

from detectors.claude.events import TASK_LIST, mark
from detectors.claude.transcript import Transcript
from detectors.layout import TALLEST_PANE, Layout
from detectors.patterns import lazy_regex
from detectors.reading import Blocker
from detectors.screen import Screen, indent
from detectors.text import gist, lines

DIALOG_OVER_BOX = lazy_regex(r" Do you want to| ❯ \d\. |  Send or clear your|▔▔▔")
_OPTION = lazy_regex(r" {0,5}(?:[❯>] )?\d\. \S")
CURSOR = lazy_regex(r" {1,5}❯ \S|[❯>] \d\. \S")
_CHAT_OPTION = lazy_regex(r"(?:❯| ) (?:\d\. )?Chat about this")  # the rule above it is no frame
_KEY_HINT = lazy_regex(r"\b(?:esc|enter|space) to (?!interrupt)\w|ctrl\+o to toggle|\(y/n\)|\[y/n\]", re.IGNORECASE)

# Screen-reader mode has no box and no marks. We read only its dialogs.
_PLAIN_PROMPT = lazy_regex(r"\$(?:\s|$)")
_SPOKEN_PROMPT = lazy_regex(r"you: (?!/)")
_SPOKEN_MENU = lazy_regex(r"(?:Select with numbers|Enter selection) \[")


def is_rule(row: str) -> bool:
    return row.startswith(("──", "▔▔"))


def _open_part(rows: list[str], end: int) -> int:
    """The first row below the last event of the transcript that could belong to a dialog."""
    start = end
    while start > max(end - TALLEST_PANE, 0) and not (mark(rows[start - 1]) and not CURSOR.match(rows[start - 1])):
        start -= 1
    return start


def dialog_is_above(rows: list[str], end: int) -> bool:
    part = rows[_open_part(rows, end) : end]
    if any(DIALOG_OVER_BOX.match(row) for row in part):
        return True
    rule = next((index for index, row in enumerate(part) if is_rule(row)), len(part))
    return any(_OPTION.match(row) for row in part[rule:])


def _above_task_list(part: list[str]) -> list[str]:
    """Some releases keep the task list at the foot of the pane, however far below the dialog that is."""
    hints = next((index for index in reversed(range(len(part))) if _KEY_HINT.search(part[index])), len(part))
    return part[: hints + 1] if TASK_LIST.match(next(filter(None, part[hints + 1 :]), "")) else part


def _ends_in_a_plain_prompt(part: list[str]) -> bool:
    """In screen-reader mode, answers reach the first column too. What is above its prompt is only quoted."""
    signs = (row for row in reversed(part) if _PLAIN_PROMPT.match(row) or CURSOR.match(row) or _KEY_HINT.search(row))
    return bool(_PLAIN_PROMPT.match(next(signs, "")))


def with_dialog(screen: Screen, end: int, *, certain: bool = False) -> Layout:
    rows = screen.rows
    start = _open_part(rows, end)
    last_option = next((index for index in range(start, end) if _CHAT_OPTION.fullmatch(rows[index])), 0)
    frames = [index for index in range(start, end) if is_rule(rows[index]) and index != last_option - 1]
    frames = frames or [index for index in range(start, end) if rows[index].startswith("╭")][-1:]
    if frames:
        start = frames[0]
    else:  # its top is cut off, or it has none: leave out what hangs under the last event
        while 0 < start < end and (rows[start].startswith("  ⎿") or indent(rows[start]) >= 5):
            start += 1
        start = max((index for index in range(start, end) if _SPOKEN_PROMPT.match(rows[index])), default=start)
    part = [row.strip("│") for row in _above_task_list(rows[start:end])]
    if _ends_in_a_plain_prompt(part):
        return Layout(screen)
    is_panel = bool(frames) and rows[frames[-1]].startswith("▔")
    has_cursor = any(CURSOR.match(row) for row in part)
    if not (certain or is_panel or has_cursor or any(_KEY_HINT.search(row) for row in part[-4:])):
        return Layout(screen)

    width = len(rows[frames[0]]) if frames else max(map(len, part), default=0) + 20
    transcript = Transcript(screen, start, width, coloured=screen.has_colour(start))
    # A menu can open under a dialog. The dialog is what a person must answer.
    asked_end = next((index for index, row in enumerate(part) if index and row.startswith("▔")), len(part))
    asked = [row for row in part[:asked_end] if not row.startswith((" Tip: ", " ↑ "))]
    return Layout(
        screen,
        transcript.turn,
        dialog=lines(part),
        question=gist(asked, width),
        obstacle=Blocker.UNREADABLE if any(map(_SPOKEN_MENU.match, part)) else None,
        own_wait=transcript.own_wait,
        note=transcript.note,
    )
