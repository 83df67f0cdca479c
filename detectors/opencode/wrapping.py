"""OpenCode wraps after punctuation too, so a row may end inside a time, a path or a password."""

import re
from collections.abc import Iterable

from detectors.chinese import HAN
from detectors.text import width_of

_WIDEST_MARGIN = 16
_MID_WORD = re.compile(rf"(?:\S[-/\\]|[(\[])\n|\S[.:]\n(?![A-Z]?[a-z]*[,.]?(?: |$))|^\S{{24,}}\w\n|[{HAN}]\n[{HAN}]")
_FIRST_PIECE = re.compile(r"[^\s/\\.:,;-]*.?")


def with_whole_words(rows: Iterable[str], width: int) -> list[str]:
    """`width` is that of the conversation."""
    joined: list[str] = []
    previous = ""
    for row in rows:
        piece = _FIRST_PIECE.findall(row.strip())[0]
        was_full = width_of(previous + piece) > width - _WIDEST_MARGIN
        if (
            (piece[:1].isalnum() or piece == "/")
            and was_full
            and _MID_WORD.search(f"{previous.strip()}\n{row.strip()}")
        ):
            joined[-1] += row.strip()
        else:
            joined.append(row)
        previous = row
    return joined
