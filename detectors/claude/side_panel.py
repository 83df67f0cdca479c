"""In a wide pane, Claude Code opens a diff beside the conversation. None of it is the agent speaking."""

import re
import unicodedata
from collections import Counter

from detectors.screen import Screen

_EDGE = "│"
_LEAST_COLUMN = 70
_LEAST_ROWS = 5
_SLACK = 3  # terminals disagree on how wide some emoji are
_ROWS_READ = 200


def cut_off(screen: Screen) -> int | None:
    """Remove the panel from the screen's rows, and return the width that is left. None if there is no panel."""
    barred = {index: row for index, row in list(enumerate(screen.rows))[-_ROWS_READ:] if _EDGE in row}
    # A table or a frame has a bar further left too.
    firsts = Counter(_width(row.partition(_EDGE)[0]) for row in barred.values())
    columns = (column for column, rows in firsts.most_common() if column >= _LEAST_COLUMN and rows >= _LEAST_ROWS)
    if (edge := next(columns, None)) is None:
        return None
    for index, row in barred.items():
        bars = [bar.start() for bar in re.finditer(_EDGE, row[: edge + _SLACK])]
        if bars and abs(_width(row[: bars[-1]]) - edge) <= _SLACK:
            screen.shorten(index, bars[-1])
    return edge


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))
