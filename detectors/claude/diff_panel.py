"""Claude Code's diff: beside the conversation in a wide pane, else framed above the box. None of it is the agent."""

import unicodedata
from collections import defaultdict

from detectors.layout import TALLEST_PANE
from detectors.patterns import lazy_regex
from detectors.screen import Screen

_EDGE = "│"
_HEADER = lazy_regex(r"│(?: +✕$|\d+ files? changed )")
_OPEN_DROPDOWN = lazy_regex(r"source: [^│]{1,80} ▴")
_LEAST_COLUMN = 70
_LEAST_ROWS = 5
_SLACK = 3  # terminals disagree on how wide some emoji are


def has_the_keys(screen: Screen) -> bool:
    return any(_OPEN_DROPDOWN.search(row.partition(_EDGE)[2]) for row in screen.rows[-TALLEST_PANE:] if "▴" in row)


def above_frame(rows: list[str], end: int) -> int:
    """The row on which a frame that stands just above row `end` starts; else `end`."""
    margin = [index for index in range(max(end - TALLEST_PANE, 0), end) if rows[index][:1] not in ("", " ", _EDGE)]
    is_frame = len(margin) > 1 and rows[margin[-1]].startswith("╰") and rows[margin[-2]].endswith("✕─╮")
    return margin[-2] if is_frame else end


def cut_off(screen: Screen) -> int | None:
    """Remove a panel at the side from the screen's rows, and return the width that is left. None if there is none."""
    barred = {index: row for index, row in list(enumerate(screen.rows))[-TALLEST_PANE:] if _EDGE in row}
    # By each row's first bar, since a table or a frame has one further left too.
    by_column: dict[int, list[int]] = defaultdict(list)
    for index, row in barred.items():
        if (column := _width(row.partition(_EDGE)[0])) >= _LEAST_COLUMN:
            by_column[column].append(index)
    edge, panel = max(by_column.items(), key=lambda entry: len(entry[1]), default=(0, []))
    if len(panel) < _LEAST_ROWS and not any(_HEADER.search(barred[index]) for index in panel):
        return None
    for index, row in barred.items():
        miss, bar = _nearest_bar(row, edge)
        if miss <= _SLACK or panel[0] < index < panel[-1]:
            screen.shorten(index, bar)
    return edge


def _nearest_bar(row: str, edge: int) -> tuple[int, int]:
    """How many columns it is from the edge, and its index in the row."""
    bars, column, index = [], -1, -1
    for part in row.split(_EDGE)[:-1]:
        column, index = column + _width(part) + 1, index + len(part) + 1
        bars.append((abs(column - edge), index))
    return min(bars)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))
