"""Where things are on Claude Code's screen: the box, and the footer under it.

Only the agent draws in the first column. Answers, tool output and status lines are all indented, so a box or a
dialog that they quote is never taken for the live one.
"""

import re
from dataclasses import replace

from detectors.claude import diff_panel
from detectors.claude.background import BACKGROUND_COUNT, read_background
from detectors.claude.dialogs import CURSOR, DIALOG_OVER_BOX, dialog_is_above, is_rule, with_dialog
from detectors.claude.events import Kind, mark
from detectors.claude.transcript import Transcript, earlier_stop
from detectors.layout import BOTTOM_ROWS, TALLEST_PANE, Box, LastTurn, Layout, is_ghost
from detectors.patterns import lazy_regex
from detectors.reading import Blocker, Newest, OwnWait
from detectors.screen import Screen, indent
from detectors.text import fingerprint, lines

_SHORT_PANE = 12  # rows; the footer's hints no longer fit

_BOX_MARK = lazy_regex(r"[❯>!#](?:[ \xa0]|$)")
_SCROLLED_BOX = lazy_regex(r"↑ \d+ more")
_EMPTY_BOX_HINT = "? for shortcuts"
_AT_REST = lazy_regex(r"\? for\b")  # as much of that hint as a narrow pane shows
_QUEUE_PLACEHOLDER = "Press up to edit queued"
_ERROR_PLACEHOLDER = lazy_regex(r"(?:Send a|Resend your) message to try again|Once fixed, send a message")
_ARGUMENT_HINT = lazy_regex(r"(/[\w:-]+)  [<\[].*", re.DOTALL)
_OTHER_PLACEHOLDER = lazy_regex(r"Message @|describe a task")
_OTHER_BOX_FOOTER = lazy_regex(r"^(?:❯ )?[◯○] main\b|space to reply|! for (?:shell|bash) mode$", re.MULTILINE)
_PANEL_FOOTER = lazy_regex(
    r"/ for commands|\benter to (?:view|select|confirm|open)|^search prompts:|^❯ [●⏺◯○] ", re.IGNORECASE | re.MULTILINE
)
_WAIT_FOOTER = lazy_regex(r"^(?:⚠ Usage limit reached ·\s)?continuing\s(?:automatically|shortly)", re.I | re.MULTILINE)
_SCROLLED_UP = lazy_regex(r"(?:Jump to bottom|\d new messages?)(?: \(\S+\))? ↓|Jump to bottom \(")


def lay_out(screen: Screen, rested: frozenset[str] = frozenset()) -> Layout:
    in_panel = diff_panel.has_the_keys(screen)
    rows, beside_panel = screen.rows, diff_panel.cut_off(screen)
    bottom_rows = range(max(len(rows) - TALLEST_PANE, 0), len(rows))
    rules = [index for index in bottom_rows if is_rule(rows[index]) or _is_name_over_box(rows, index)]
    if len(rules) >= 2 and _is_box(rows, *rules[-2:]):
        if any(DIALOG_OVER_BOX.match(row) for row in rows[rules[-1] + 1 :]):
            return with_dialog(screen, len(rows), certain=True)  # the box is left over from an earlier frame
        if any(row[:1] not in ("", " ") for row in rows[rules[-1] + 1 :]):
            return Layout(screen)  # a shell has written below it, so it is only a picture of a box
        if "\xa0" not in rows[rules[-2] + 1] and any(indent(row) == 1 for row in rows[rules[-1] + 1 :][:1]):
            return Layout(screen)  # Copilot's box, whose footer starts a column further left
        layout = _around_box(screen, rules[-2], rules[-1], beside_panel or len(rows[rules[-1]]), rested)
        return replace(layout, obstacle=Blocker.PANEL) if in_panel else layout
    return with_dialog(screen, len(rows))


def _is_name_over_box(rows: list[str], index: int) -> bool:
    """A session's name can leave only the last dash of the rule above the box."""
    return rows[index].endswith(" ─") and "".join(rows[index + 1 : index + 2]).startswith("❯\xa0")


def _is_box(rows: list[str], top: int, bottom: int) -> bool:
    if bottom == top + 1 or rows[top][0] == "▔" or rows[bottom][0] != "─":
        return False
    is_marked = _BOX_MARK.match(rows[top + 1]) and not CURSOR.match(rows[top + 1])
    inside_is_indented = all(row[:2] in ("", "  ") for row in rows[top + 2 : bottom])
    return bool(is_marked or _SCROLLED_BOX.search(rows[top])) and inside_is_indented


def _around_box(screen: Screen, top: int, bottom: int, width: int, rested: frozenset[str]) -> Layout:
    rows = screen.rows
    coloured = screen.has_colour(top)
    footer = lines(rows[bottom + 1 :])
    box = _read_box(screen, top, bottom, footer, coloured=coloured)
    end = _above_toasts(screen, top, width)
    if dialog_is_above(rows, end):
        return replace(with_dialog(screen, end, certain=True), box=box)

    reports_error = bool(_ERROR_PLACEHOLDER.fullmatch(box.placeholder))
    may_spin = not _AT_REST.search(footer)
    transcript = Transcript(screen, end, width, coloured=coloured, box_reports_error=reports_error, may_spin=may_spin)
    background = read_background(
        screen, bottom + 1, coloured=coloured, awaited=transcript.waits_for_agent, rested=rested
    )
    last_in_view = diff_panel.above_frame(rows, top)
    scrolled = any(_SCROLLED_UP.search(row) for row in rows[max(last_in_view - 3, 0) : top])
    obstacle = Blocker.PANEL if _footer_is_focused(screen, bottom) else _obstacle(box, footer)
    shows_other_conversation = obstacle is Blocker.OTHER_BOX and mark(box.row) is not Kind.SHELL
    turn = LastTurn() if scrolled or (shows_other_conversation and not transcript.turn.stop) else transcript.turn
    if not any(rows[:end]) and screen.height > _SHORT_PANE:
        turn = LastTurn(Newest.NOTHING)
    if background.rows:
        turn = replace(turn, progress=turn.progress + fingerprint(background.rows))
    spinner = "" if scrolled else transcript.spinner

    busy = "spinner" if spinner else ""
    if not (busy or _EMPTY_BOX_HINT in footer or (background.works and transcript.waits_for_agent)):
        # A draft or a short pane hides the hint to interrupt, and streaming text hides the spinner.
        if coloured and screen.styles(top + 1)[:1] and screen.styles(top + 1)[0].muted and mark(box.row):
            busy = "grey-prompt"
        elif not coloured and turn.newest is Newest.OUTPUT and turn.answer and not transcript.closed:
            # Older releases close only their long turns.
            stamps_turns = any(row.startswith("✻") and "· done" in row for row in rows[:end])
            busy = "open-turn" if stamps_turns or screen.height <= _SHORT_PANE else ""

    # The box goes on saying that something needs fixing after `/compact` has fixed it.
    fixed = (
        box.placeholder.startswith("Once fixed") and turn.newest is Newest.OUTPUT and turn.text.startswith("Compacted")
    )
    return Layout(
        screen,
        turn,
        box,
        status=lines([spinner, "" if fixed else box.placeholder, *footer.split("\n")]),
        busy=busy,
        background_agent=background.works,
        to_recall=background.resting,
        scrolled=scrolled,
        obstacle=obstacle,
        own_wait=_own_wait(OwnWait.NONE if scrolled else transcript.own_wait, footer),
        note=transcript.note,
        own_queue=int(box.placeholder.startswith(_QUEUE_PLACEHOLDER)),
        earlier_stop="" if turn.newest is Newest.HIDDEN else earlier_stop(screen, end, width, coloured=coloured),
        planning="⏸ plan mode" in footer,
    )


def _read_box(screen: Screen, top: int, bottom: int, footer: str, *, coloured: bool) -> Box:
    row = screen.rows[top + 1]
    text = "\n".join(inside[2:] for inside in screen.rows[top + 1 : bottom]).strip()
    if _SCROLLED_BOX.search(screen.rows[top]):
        return Box(row, typed=f"…{text}")
    if not text:
        return Box(row)
    if not coloured:
        if _EMPTY_BOX_HINT in footer or _ERROR_PLACEHOLDER.fullmatch(text):
            return Box(row, placeholder=text)
        command = _ARGUMENT_HINT.fullmatch(text)
        return Box(row, typed=command[1] if command else text, doubtful=True)
    cells = [cell for index in range(top + 1, min(bottom, top + 1 + BOTTOM_ROWS)) for cell in screen.cells(index)[2:]]
    if is_ghost(cells):
        return Box(row, placeholder=" ".join(text.split()))
    if text.startswith("/") and not cells[0].style.muted:
        text = "".join(cell.char for cell in cells if not cell.style.muted)  # without the hint of its arguments
    return Box(row, typed=text.strip() or "/")


def _footer_is_focused(screen: Screen, bottom: int) -> bool:
    """Down moves the focus to "1 shell" and its like. The hint that says so may be cut off or left out."""
    counts = (
        (index, found.start())
        for index in range(bottom + 1, len(screen.rows))[:BOTTOM_ROWS]
        if (found := BACKGROUND_COUNT.search(screen.rows[index]))
    )
    return any(style.reverse for index, column in counts for style in screen.styles(index, column)[:1])


def _obstacle(box: Box, footer: str) -> Blocker | None:
    if _PANEL_FOOTER.search(footer):
        return Blocker.PANEL
    is_other = box.row[:1] in ("!", "#") or _OTHER_PLACEHOLDER.match(box.placeholder or box.typed)
    return Blocker.OTHER_BOX if is_other or _OTHER_BOX_FOOTER.search(footer) else None


def _own_wait(by_notice: OwnWait, footer: str) -> OwnWait:
    """A live wait shows in the footer. A notice alone may have been replayed from a run that was killed."""
    if _WAIT_FOOTER.search(footer):
        return OwnWait.ARMED
    is_replayed = by_notice is OwnWait.ARMED and bool(footer) and "⚠ Usage limit" not in footer
    return OwnWait.NONE if is_replayed else by_notice


def _above_toasts(screen: Screen, top: int, width: int) -> int:
    """Where the transcript ends. Passing hints are set flush right, just above the box."""
    while top > 0:
        row = screen.rows[top - 1]
        depth = indent(row)
        if depth < 2 or row.startswith("  ⎿") or (len(row) < width - 4 and depth <= 12):
            break
        if depth in (2, 5) and not (row.endswith("…") or screen.is_muted(top - 1)):
            break
        top -= 1
    return top
