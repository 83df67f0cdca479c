"""OpenCode's screen, where a row may end inside any word that has punctuation, and a sidebar may follow it."""

from itertools import accumulate, pairwise

from detectors.opencode.layout import LOWEST_ROWS, SCROLL_BAR, without_sidebar
from detectors.opencode.wrapping import MARGIN, may_break_a_word
from watcher.common.masking.wrapping import Break, Unwrapped


def unwrapped(text: str) -> Unwrapped:
    """Without colours, nothing tells whether a space was at a row's end, so all such rows are joined."""
    drawn = text.rstrip().split("\n")
    rows = [SCROLL_BAR.sub("", row).replace("┃", "│") for row in without_sidebar([row.rstrip() for row in drawn])[0]]
    width = max(map(len, rows[-LOWEST_ROWS:]))
    starts = accumulate((len(row) + 1 for row in drawn), initial=0)
    breaks = [
        Break(start + len(above), next_start + len(below) - len(below[MARGIN:].lstrip()), sure=True)
        for (start, above), (next_start, below) in pairwise(zip(starts, rows, strict=False))
        if may_break_a_word(above[MARGIN:], below[MARGIN:], width)
    ]
    return Unwrapped("\n".join(row.ljust(len(whole)) for row, whole in zip(rows, drawn, strict=True)), breaks)
