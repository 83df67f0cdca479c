"""A tmux capture as rows of text, with styles worked out only for the rows that are asked about."""

from functools import lru_cache, reduce
from typing import NamedTuple

from detectors import sgr
from detectors.patterns import lazy_regex
from detectors.sgr import Colour, Pen

# No sequence may span rows, so that the plain and the raw rows line up.
_ESCAPE = lazy_regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x1b\x07\n]*(?:\x07|\x1b\\)?|[^\n\x1b]?)")
_COLOUR_SGR = lazy_regex(r"[\[;](?:[39][0-7]|38[;:][0-9;:]{1,20})m")
_STYLE_LOOKBACK = 4000  # characters; tmux restates a style far more often than this
_WIDEST_ROW = 2000

_BASIC: tuple[Colour, ...] = (
    *((0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0), (0, 0, 238), (205, 0, 205), (0, 205, 205), (192, 192, 192)),
    *((127, 127, 127), (255, 0, 0), (0, 255, 0), (255, 255, 0), (92, 92, 255), (255, 0, 255), (0, 255, 255)),
    (255, 255, 255),
)


class Style(NamedTuple):
    colour: Colour | None = None
    paper: Colour | None = None
    dim: bool = False
    reverse: bool = False
    bold: bool = False

    @property
    def shaded(self) -> bool:
        return self.paper is not None

    @property
    def muted(self) -> bool:
        """Dim or grey, as hints and placeholders are in every theme."""
        if self.dim or self.colour is None:
            return self.dim
        return max(self.colour) - min(self.colour) < 30 and 60 < max(self.colour) < 205

    @property
    def alarming(self) -> bool:
        """Red, pink or amber, as errors are in every theme."""
        if self.colour is None:
            return False
        red, green, blue = self.colour
        return red >= green and red - blue >= 50


class Cell(NamedTuple):
    char: str
    style: Style


def plain_text(capture: str) -> str:
    """A capture without its colours and links."""
    return _ESCAPE.sub("", capture)


def indent(row: str) -> int:
    return len(row) - len(row.lstrip(" "))


class Screen:
    def __init__(self, capture: str) -> None:
        self._capture = capture
        self.rows = [row[:_WIDEST_ROW].rstrip(" \r") for row in plain_text(capture).removesuffix("\n").split("\n")]
        self.height = len(self.rows)
        while self.rows and not self.rows[-1]:
            self.rows.pop()
        self._raw_rows = capture.split("\n")

    def shorten(self, row: int, length: int) -> None:
        self.rows[row] = self.rows[row][:length].rstrip(" ")

    def has_colour(self, first_row: int = 0) -> bool:
        """Whether any colour is set from this row down. Rows above may be a shell's, which ignores NO_COLOR."""
        return any(_COLOUR_SGR.search(row) for row in reversed(self._raw_rows[first_row:]))

    def cells(self, row: int) -> list[Cell]:
        return [Cell(char, style) for text, style in self._runs(row) for char in text][: len(self.rows[row])]

    def styles(self, row: int, column: int = 0) -> list[Style]:
        """The style of each run of visible text in a row, from a column on."""
        found, end = [], len(self.rows[row])
        for text, style in self._runs(row):
            if text[max(column, 0) : max(end, 0)].strip():
                found.append(style)
            column, end = column - len(text), end - len(text)
        return found

    def has_space_at(self, row: int, column: int) -> bool:
        """A space that was written with the text before it, and is not padding."""
        start = 0
        for text, _ in self._runs(row):
            if start < column < start + len(text):
                return text[column - start] == " "
            start += len(text)
        return False

    def is_muted(self, row: int) -> bool:
        return all(style.muted for style in self.styles(row))

    def _runs(self, row: int) -> list[tuple[str, Style]]:
        pen = self._pen_before(row)
        first, *rest = sgr.SEQUENCE.split(self._raw_rows[row])
        runs = [(plain_text(first), _style(pen))]
        for codes, text in zip(rest[::2], rest[1::2], strict=True):
            pen = sgr.apply(pen, codes)
            runs.append((plain_text(text), _style(pen)))
        return runs

    def _pen_before(self, row: int) -> Pen:
        """tmux writes only changes of style, so a row starts in the style that the one above ended in."""
        end = sum(map(len, self._raw_rows[:row])) + row
        earliest = max(end - _STYLE_LOOKBACK, 0)
        start = max(self._capture.rfind("\x1b[0m", earliest, end), earliest)
        return reduce(sgr.apply, sgr.SEQUENCE.findall(self._capture, start, end), Pen())


@lru_cache(maxsize=1024)
def _style(pen: Pen) -> Style:
    ink, paper = sgr.colour_of(pen.ink, _BASIC), sgr.colour_of(pen.paper, _BASIC)
    return Style(ink, paper, "dim" in pen.marks, "reverse" in pen.marks, "bold" in pen.marks)
