"""OpenCode wraps after punctuation too, so a row may end inside a time, a path or a password."""

from detectors.chinese import HAN
from detectors.patterns import lazy_regex
from detectors.screen import Screen, indent
from detectors.text import width_of

MARGIN = 5
"""The columns to the left of any text."""
_WIDEST_MARGINS = 12
_BREAKS = r"\-/\\.,;:!?()\[\]{}"
_MID_WORD = lazy_regex(rf"(?:[{_BREAKS}]|[^\s{_BREAKS}]{{24}})\n[\w/]|[{HAN}]\n[{HAN}]")
_FIRST_PIECE = lazy_regex(rf"[^\s{_BREAKS}]*.?")


def may_break_a_word(above: str, below: str, width: int) -> bool:
    """For two rows without their left margin, in a conversation that is `width` wide."""
    was_full = width_of(above + _FIRST_PIECE.findall(below.strip())[0]) > width - _WIDEST_MARGINS
    # A space that did not fit starts the next row.
    return was_full and indent(below) != indent(above) + 1 and bool(_MID_WORD.search(f"{above}\n{below.strip()}"))


def with_whole_words(screen: Screen, rows: dict[int, str], width: int) -> list[str]:
    """The text of adjacent rows, which are given by their place on the screen."""
    joined: list[str] = []
    for index, row in rows.items():
        above = rows.get(index - 1, "")
        if may_break_a_word(above[MARGIN:], row[MARGIN:], width) and not screen.has_space_at(index - 1, len(above)):
            joined[-1] += row[MARGIN:].strip()
        else:
            joined.append(row[MARGIN:])
    return joined
