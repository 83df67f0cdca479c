"""Where things are on OpenCode's screen. The last block behind a bar is the input box, or a dialog in its place."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from detectors.layout import TALLEST_PANE, Box, LastTurn, Layout
from detectors.opencode.transcript import BAR, read_turn
from detectors.opencode.wrapping import with_whole_words
from detectors.patterns import lazy_regex
from detectors.reading import Blocker, Newest
from detectors.screen import Cell, Screen, indent
from detectors.text import gist, lines, width_of

_SIDEBAR = lazy_regex(r"• OpenCode \S+$")
_SIDEBAR_WIDTH, _SIDEBAR_PADDING = 42, 2
_WIDEST_WITHOUT_SIDEBAR = 120  # up to here, one that is asked for is drawn over the conversation
_FRAMED = lazy_regex(r"┃[^┃]*┃ *█?$")  # a toast, or a list of completions
_COMPLETION = lazy_regex(r" *┃ \S.*┃$")
SCROLL_BAR = lazy_regex(r" +[█▀▄]$")
_PANEL_TITLE = lazy_regex(r"(?<!\S)((?:\S+ ){1,8}) {2,}esc(?:    |$)")
_OPTIONS = lazy_regex(r" *(?:Allow once\b|Confirm   Cancel|⇆ |↑↓ |enter confirm)")
_AT_REST = lazy_regex(r"\A[/~]|\bcommands\b|\bshell\b")
_SPINNER = lazy_regex(r"[■⬝]|\[⋯\]")
_RUNNING_TASK = lazy_regex(r"^[⠀-⣿⋯] .*Task\b", re.MULTILINE)
_UNFINISHED = lazy_regex(r"▣ [^·]*·[^·]*\Z")
_DIMMED = 110  # the brightest that any colour is behind a panel
_BOX_ROWS = 4
LOWEST_ROWS = 20


def lay_out(screen: Screen) -> Layout:
    rows, covered = without_sidebar(screen.rows)
    first = max(len(rows) - TALLEST_PANE, 0)
    last = next((index for index in reversed(range(first, len(rows))) if rows[index].lstrip().startswith("┃")), None)
    if last is None or any(row[:1].strip() for row in rows[last:]):
        return _under_panel(Layout(screen), rows)
    edge = " " * indent(rows[last]) + "┃"
    top = last
    while top > first and rows[top - 1].startswith(edge) and not _COMPLETION.match(rows[top - 1]):
        top -= 1
    block = [row[len(edge) + 2 :] for row in rows[top : last + 1]]
    above = {index: _uncovered(rows[index]) for index in range(first, top)}
    # A short pane cuts off a dialog's last, blank row.
    if last == len(rows) - 1 and edge == BAR and (not block[-1] or lines(block).startswith("△")):
        return _dialog(screen, rows, above, block)
    layout = _with_box(screen, rows, above, block, top)
    if covered or (layout.box and _COMPLETION.match(rows[top - 1])):
        return replace(layout, obstacle=layout.obstacle or Blocker.PANEL, scrolled=False)
    return layout if layout.box and layout.obstacle is not Blocker.PANEL else _under_panel(layout, rows)


def without_sidebar(rows: list[str]) -> tuple[list[str], bool]:
    """And whether the sidebar is drawn over them."""
    mark = _SIDEBAR.search(rows[-1]) if rows else None
    if not mark:
        return rows, False
    left = max(width_of(rows[-1][: mark.start()]) - _SIDEBAR_PADDING, 0)
    kept = [row[: sum(end <= left for end in accumulate(map(width_of, row[:left])))].rstrip() for row in rows]
    return kept, left + _SIDEBAR_WIDTH <= _WIDEST_WITHOUT_SIDEBAR


def _width(rows: list[str]) -> int:
    """A footer or a row of key hints comes near the right edge."""
    return max(map(width_of, rows[-LOWEST_ROWS:]))


def _uncovered(row: str) -> str:
    return SCROLL_BAR.sub("", _FRAMED.sub("", row)).rstrip()


def _under_panel(layout: Layout, rows: list[str]) -> Layout:
    """A panel takes the keys. What shows around it still says whether the agent works."""
    title = _panel_title(rows)
    if layout.turn.newest is not Newest.STOP:  # which reads as one only while none of it is covered
        layout = replace(layout, turn=LastTurn(progress=layout.turn.progress), scrolled=False)
    if layout.busy or not (title or layout.box):
        return layout
    name = title or "A panel"
    return replace(layout, dialog=f"{name} esc", question=name)


def _dialog(screen: Screen, rows: list[str], above: dict[int, str], block: list[str]) -> Layout:
    turn = read_turn(screen, above, _width(rows), busy=True)
    asked = list(takewhile(lambda row: not _OPTIONS.match(row), block))
    layout = Layout(screen, turn, dialog=lines(block))
    if not layout.dialog:
        return _under_panel(Layout(screen), rows)
    if len(asked) == len(block) and "Parent" in layout.dialog:  # a subagent's conversation
        unfinished = _UNFINISHED.search(lines(above.values())) and turn.newest is not Newest.STOP
        busy = "subagent" if unfinished else ""
        return Layout(screen, LastTurn(progress=turn.progress), dialog=layout.dialog, busy=busy, scrolled=not busy)
    # Escape would close the panel, or ask what the subagent should do instead.
    takes_escape = _is_dimmed(screen.cells(len(rows) - 1)[2:3]) or _RUNNING_TASK.search(turn.text)
    top = len(rows) - len(block)
    whole = with_whole_words(screen, dict(enumerate(rows[top : top + len(asked)], top)), _width(rows))
    question = gist(whole, _width(rows) - 4).lstrip("△ ") or layout.dialog
    return replace(layout, question=question, obstacle=Blocker.PANEL if takes_escape else None)


def _with_box(screen: Screen, rows: list[str], above: dict[int, str], block: list[str], top: int) -> Layout:
    """A blank row, the draft, a blank row, and `Agent · Model`. Then an edge, if the theme has one, and a footer."""
    label = len(block) - len(list(takewhile(bool, reversed(block))))
    below = rows[top + len(block) + 1 :]
    footer = lines(takewhile(bool, below))
    if not top or block[0] or not _BOX_ROWS - 1 <= label < len(block) or not footer:
        return Layout(screen)
    typed = "\n".join(block[1 : label - 1])
    box = Box(screen.rows[top + 1], typed.strip() or " " * bool(typed))
    busy = "spinner" if _SPINNER.match(footer) or not _AT_REST.search(footer) else ""
    is_home = "" in below or not any(above.values())  # only the home screen draws further down
    turn = LastTurn(Newest.NOTHING) if is_home else read_turn(screen, above, _width(rows), busy=bool(busy))
    layout = Layout(
        screen,
        turn,
        box,
        status=footer,
        busy=busy,
        scrolled=turn.newest is Newest.HIDDEN,
        planning=block[label].startswith("Plan "),
    )
    if block[label] == "Shell":
        return replace(layout, obstacle=Blocker.OTHER_BOX)

    column = indent(rows[top])
    bar, *written = (cell for cell in screen.cells(top + label)[column:] if cell.char != " ")
    dot, model = next((pair for pair in pairwise(written) if pair[0].char == "·"), (None, None))
    if not (dot and model and dot.style.colour):
        return Layout(screen)
    if _is_dimmed([bar, dot]) and (_is_dimmed([model]) or _panel_title(rows)):
        return replace(layout, obstacle=Blocker.PANEL)
    if model.style.colour == dot.style.colour:  # it waits for the key that follows its leader key
        return replace(layout, obstacle=Blocker.OTHER_BOX)
    inks = {style.colour for style in screen.styles(top + 1, column + 1)[:1]}
    if typed.startswith("Ask anything") and inks == {dot.style.colour}:
        return replace(layout, box=Box(box.row, placeholder=typed))
    return layout


def _panel_title(rows: list[str]) -> str:
    found = next(filter(None, map(_PANEL_TITLE.search, reversed(rows[-TALLEST_PANE:]))), None)
    return found[1].strip() if found else ""


def _is_dimmed(cells: list[Cell]) -> bool:
    """In every theme, either the text or its paper is bright."""
    colours = [colour for cell in cells for colour in (cell.style.colour, cell.style.paper) if colour]
    return bool(colours) and all(max(colour) <= _DIMMED for colour in colours)
