"""Words that a screen broke over rows."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from detectors.patterns import lazy_regex
from watcher.common.masking.words import is_identifier, is_part_of_command, is_program, is_readable

Span = tuple[int, int]

GAP = r"(?:[\s│]|\\\n)"
"""One character of what parts two words. Agents draw a bar in a command's margin."""

_NARROWEST_ROW = 20
_WIDEST_ROW = 400
_LEAST_OF_KEY = 16
_LONGEST_LABEL = 16
_LONG_WORD = 32
"""Agents break only a word that is longer than a row, and few rows are shorter than this."""
_WIDEST_MARGIN = 9  # Copilot's, right of a prompt
_RULED_ROW = lazy_regex(r"^.{0,9}─{20}.*", re.MULTILINE)
_BORDER = lazy_regex(r"[\u2500-\u259f]")
_ROW = lazy_regex(r"[^\s│](?:[^\n│]*[^\s│])?")
_NEIGHBOURS = lazy_regex(r"(?<![^\s│])([^\s│]++)(?= ([^\s│]++))")
_WORD = lazy_regex(r"[^\s│]{0,200}")
_PLAIN_WORD = lazy_regex(r"[A-Za-z_./-]{1,19}[:,?]?")
_BEFORE_OPTION = lazy_regex(r"[a-z]{2,20}(?= -)")
_AT_HYPHEN = lazy_regex(r"\w-[\s│]")  # where OpenCode wraps, however short that leaves the row
_HEX = lazy_regex(r"(?:0x)?[0-9a-f]+")
_OPERATOR = lazy_regex(r"[;&|]")
_CLOSING = lazy_regex(r"""@|\\?["'](?!\w)""")


class Break(NamedTuple):
    start: int
    end: int
    likely: bool = False
    """The row that it ends is exactly as long as one beside it."""
    sure: bool = False
    """The agent is known to break words there, or the word would be too long for a row."""


class Unwrapped:
    """A text without the gaps that may be breaks in a word, and the way back to the original."""

    def __init__(self, original: str, breaks: list[Break] | None = None) -> None:
        self._original = original
        if breaks is None:
            breaks = sorted([*_after_full_rows(original), *_in_long_words(original)])
        self._breaks = [Break(0, 0), *breaks]
        ends = [*(gap.start for gap in self._breaks[1:]), len(original)]
        self.text = "".join(original[gap.end : end] for gap, end in zip(self._breaks, ends, strict=True))
        self._joints, dropped = [], 0
        for gap in self._breaks:
            self._joints.append(gap.start - dropped)
            dropped += gap.end - gap.start

    def where_sure(self) -> "Unwrapped":
        """Without the doubtful breaks, one of which may have spoilt the option that announces a password."""
        return Unwrapped(self._original, [gap for gap in self._breaks if gap.sure])

    def places_of_key(self, span: Span) -> list[Span]:
        """Where a key's pieces are in the original, without the words that only stand beside it."""
        pieces = {(start, end): self._original[start:end] for _, (start, end) in self._pieces(span)}
        places = [place for place, piece in pieces.items() if not is_readable(piece)]
        if not all(_HEX.fullmatch(pieces[place]) for place in places) or len(places) == 1:
            # Hex beside a word of another kind is a short commit hash.
            places = [place for place in places if not _HEX.fullmatch(pieces[place]) or len(pieces[place]) < 7]
        is_key = sum(end - start for start, end in places) >= _LEAST_OF_KEY
        return places if is_key and not any(map(is_identifier, pieces.values())) else []

    def places_of_password(self, span: Span) -> list[Span]:
        """Where a password's pieces are in the original, up to the first that may be the next word instead."""
        is_closed = bool(_CLOSING.match(self.text, span[1]))
        if not is_closed and _OPERATOR.search(self.text, *span):
            return []  # the program after it has been joined to its arguments
        places: list[Span] = []
        for gap, (start, end) in self._pieces(span):
            if start == gap.end and _is_next_word(self._original[start:end], gap, is_closed=is_closed):
                # With that, this reading has only spoilt the other, unless it also mended the password's label.
                return places if len(places) > 1 or self._has_broken_label(span[0]) else []
            places.append((start, end))
        return places

    def _has_broken_label(self, start: int) -> bool:
        joint = self._joints[bisect_right(self._joints, start) - 1]
        return 0 < start - joint < _LONGEST_LABEL and self.text[max(joint - 1, 0) : joint].isalnum()

    def _pieces(self, span: Span) -> Iterator[tuple[Break, Span]]:
        """Each with the last break before it."""
        start, end = span
        first, last = bisect_right(self._joints, start) - 1, bisect_right(self._joints, end - 1) - 1
        for number in range(first, last + 1):
            gap, joint = self._breaks[number], self._joints[number]
            piece_end = end if number == last else self._joints[number + 1]
            yield gap, (max(start, joint) - joint + gap.end, piece_end - joint + gap.end)


def starts_line(text: str, gap: Span, word: str, *, is_expected: bool) -> bool:
    """Whether a word is on a new row because a line ended, rather than because it did not fit on the row above."""
    between = text[gap[0] : gap[1]]
    if "\n" not in between.replace("\\\n", ""):
        return False
    if between.count("\n") > 1:
        return True
    newline = text.index("\n", *gap)
    *above, row = text[max(gap[0] - 2 * _WIDEST_ROW, 0) : gap[0]].split("\n")
    below = text[newline + 1 : newline + _WIDEST_ROW].partition("\n")[0]
    # A detector's summary joins some rows and not others, so the neighbours may be longer than the pane is wide.
    beside = [] if is_expected else [part for each in (*above[-1:], below) for part in each.split("│")]
    widths = [len(part.strip()) for part in beside if any(map(str.isalnum, part))]
    return len(row) + 1 + len(word) <= max([_NARROWEST_ROW, *widths])


def _is_next_word(piece: str, gap: Break, *, is_closed: bool) -> bool:
    """The better the signs of a broken word, the less a piece is spared for looking like a word of its own."""
    if is_closed or gap.sure:
        return len(piece) > 1 and is_part_of_command(_WORD.findall(piece)[0])
    if gap.likely:
        return is_part_of_command(piece) or bool(_PLAIN_WORD.fullmatch(piece))
    return is_readable(piece)


def _after_full_rows(text: str) -> Iterator[Break]:
    rows = [row.span() for row in _ROW.finditer(text)]
    widths = [0, *(end - start for start, end in rows)]
    pane_width = max(map(len, _RULED_ROW.findall(text)), default=0)
    for number in range(1, len(rows)):
        before, width, after = widths[number - 1 : number + 2]
        start, end = rows[number - 1][1], rows[number][0]
        column = len(text[max(start - _WIDEST_ROW, 0) : start].rpartition("\n")[2])
        # A space at either end of a row is lost with the margins, so the next may seem a little longer.
        is_full = column >= max(after - 2, _NARROWEST_ROW) or bool(_AT_HYPHEN.match(text, max(start - 2, 0)))
        joined = text[start - width : start].rpartition(" ")[2] + text[slice(*rows[number])].partition(" ")[0]
        sure = _NARROWEST_ROW <= column <= pane_width <= column + _WIDEST_MARGIN and len(joined) > width
        # Joined to the row above, a program would vanish, and its options would be read as the last one's.
        is_command = (word := _BEFORE_OPTION.match(text, end)) and is_program(word[0])
        is_apart = text[start - 1] == "," or _BORDER.match(text, end) or text.count("\n", start, end) > 1
        if (is_full or sure) and not is_command and not is_apart:
            yield Break(start, end, width >= _NARROWEST_ROW and width in (before, after), sure)


def _in_long_words(text: str) -> Iterator[Break]:
    """A detector's summary of a dialog has spaces where the rows ended."""
    for pair in _NEIGHBOURS.finditer(text):
        if len(pair[1]) + len(pair[2]) >= _LONG_WORD and not pair[1].endswith(":"):
            yield Break(pair.end(), pair.end() + 1)
