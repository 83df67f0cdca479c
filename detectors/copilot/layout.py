"""Where things are on Copilot's screen. Only the input box and dialogs reach the first column."""

import re

from detectors.copilot.transcript import Transcript
from detectors.copilot.view import View
from detectors.layout import Box, LastTurn, Layout
from detectors.patterns import lazy_regex
from detectors.reading import Blocker
from detectors.screen import Screen, indent
from detectors.text import gist, lines

# Once it knows the terminal's colours, it draws a shaded frame in place of two rules.
_BOX_TOP, _BOX_BOTTOM = lazy_regex(r"─{8,}|╻▄{8,}"), lazy_regex(r"─{8,}|╹▀{8,}")
_STATUS_ROWS = 10
_NOT_A_STATUS = lazy_regex(r"^[╭│╰]|[$#](?: |$)|(?<!\d)[%>❯]$")  # a dialog, or a shell's prompt
_ACTIVITY = lazy_regex(r"(?:-- \w+ -- ?·? )?[●◉◎○∙∘] ")
_BACKGROUND = lazy_regex(r"Waiting for back|stop agents")
_AT_REST = lazy_regex(r"\b(?:Interactive|Plan|Autopilot)\b|@ files|\? help|(?:open|use) sidebar")
_OTHER_MODE = lazy_regex(r"\bShell ·|exit shell|-- NORMAL --|send to github|interactive shell")
_QUEUED = lazy_regex(r"Queued \((\d{1,4})\)")
_KEY_HINT = lazy_regex(r"↑/↓|\b(?:enter|esc)(?: to)? (?:select|accept|confirm|cancel|close|exit|back)|tab switch", re.I)
_HINT_ROWS = 5


def lay_out(screen: Screen) -> Layout:
    view = View.of(screen)
    rows = view.rows
    if not (edges := _box_edges(rows)):
        return _with_dialog(view)
    top, bottom = edges
    footer = lines([rows[bottom + 1]])  # below it is the user's status line
    transcript = Transcript(view, top, len(rows[bottom]))
    box = _read_box(view, top + 1, bottom, footer)
    active = bool(_ACTIVITY.match(footer))
    in_background = active and bool(_BACKGROUND.search(footer))
    queued = _QUEUED.search(lines(rows[transcript.end : top]))
    # With a leading `&`, Enter would hand the session to GitHub.
    is_other_box = rows[top + 1][0] not in "❯┃" or box.typed.startswith("&") or _OTHER_MODE.search(footer)
    # The sidebar, the quick help and a key chord leave the box as it was and take the footer.
    has_the_keys = active or _AT_REST.search(footer)
    return Layout(
        screen,
        LastTurn() if transcript.scrolled else transcript.newest_turn(),
        box,
        status="" if in_background else lines([footer, transcript.retry_notice() if active else ""]),
        busy="activity" if active and not in_background else "",
        background_agent=in_background,
        scrolled=transcript.scrolled,
        obstacle=Blocker.OTHER_BOX if is_other_box else None if has_the_keys else Blocker.PANEL,
        own_queue=(int(queued[1]) if queued else 0) + transcript.pending,
        earlier_stop="" if transcript.scrolled else transcript.earlier_stop(),
        planning="Plan ·" in footer,
    )


def _box_edges(rows: list[str]) -> tuple[int, int] | None:
    """A question has two rules as well, but no footer under them and no mark in the first column."""
    bottom = next((index for index in reversed(range(len(rows))) if _BOX_BOTTOM.fullmatch(rows[index])), 0)
    hints, *status_line = rows[bottom + 1 :] or [""]
    if indent(hints) != 1 or len(status_line) > _STATUS_ROWS or any(map(_NOT_A_STATUS.search, status_line)):
        return None
    top = next((index for index in reversed(range(bottom)) if _BOX_TOP.fullmatch(rows[index])), None)
    return (top, bottom) if top is not None and top + 1 < bottom and rows[top + 1][:1].strip() else None


def _read_box(view: View, start: int, end: int, footer: str) -> Box:
    """It shows no placeholder. Of a draft of white space, only the height or the footer tells."""
    text = "\n".join(row[2:] for row in view.rows[start:end])
    return Box(view.drawn(start), typed=text.strip() or text or " " * ("· @ " in footer))


def _with_dialog(view: View) -> Layout:
    rows = view.rows
    if not (_KEY_HINT.search(lines(rows[-_HINT_ROWS:])) or any(row.startswith("╰─") for row in rows[-1:])):
        return Layout(view.screen)
    borders = [index for index, row in enumerate(rows[:-1]) if row.startswith(("╭─", "──"))]
    start = borders[-1] if borders else next((index for index, row in enumerate(rows[:-1]) if row[:1].strip()), 0)
    width = max(map(len, rows))
    part = [
        row.strip("│┃ ") if row.startswith("│") else row.rstrip("┃")
        for row in rows[start:]
        if not row.startswith(("╭", "╰", "──"))
    ]
    transcript = Transcript(view, start, width, above_box=False)
    turn = LastTurn() if transcript.scrolled else transcript.newest_turn()
    return Layout(view.screen, turn, dialog=lines(part), question=gist(part, width - 4))
