"""Claude Code's warning that a usage window is nearly used up."""

from datetime import datetime

from detectors.claude.layout import lay_out
from detectors.patterns import lazy_regex
from detectors.resets import read_limit_kind, read_reset
from detectors.screen import Screen
from detectors.usage import Usage, window_named_in

_WARNING = lazy_regex(r"(?:^|  )(You.ve used (?P<share>\d{1,3})% of your [^·]{1,40} limit · resets .+)$")
_MARGIN = 4  # columns that a line set flush right may leave free


def find_warning(capture: str) -> str:
    """It is set flush right and in colour, just above the box or under it. An answer that quotes one is neither."""
    if "% of your " not in capture:
        return ""
    screen = Screen(capture)
    if not (box := lay_out(screen).box):
        return ""
    rows = screen.rows
    top = len(rows) - 2 - rows[::-1].index(box.row)
    bottom = next((index for index in range(top + 2, len(rows)) if rows[index].startswith("─")), top)
    for index in (top - 1, *range(bottom + 1, len(rows))):
        found = _WARNING.search(rows[index]) if index >= 0 else None
        if (
            found
            and len(rows[index]) >= len(rows[bottom]) - _MARGIN
            and _is_its_own(screen, index, found.start(1), top)
        ):
            return found[1]
    return ""


def _is_its_own(screen: Screen, index: int, column: int, top: int) -> bool:
    if screen.has_colour(top):
        return any(style.colour is not None for style in screen.styles(index, column)[:1])
    return column > 2  # where an answer's text starts


def read_warning(warning: str, printed: datetime) -> Usage | None:
    found, kind = _WARNING.match(warning), read_limit_kind(warning)
    reset = read_reset(warning, printed, kind)
    if not (found and reset):
        return None
    return Usage(window_named_in(warning, kind), min(float(found["share"]), 100), reset.timestamp())
