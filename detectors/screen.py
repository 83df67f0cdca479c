"""A tmux capture as rows of text, with styles worked out only for the rows that are asked about."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Colour = tuple[int, int, int]

# No sequence may span rows, so that the plain and the raw rows line up.
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x1b\x07\n]*(?:\x07|\x1b\\)?|[^\n\x1b]?)")
_SGR = re.compile(r"\x1b\[([0-9;:]{0,64})m")
_COLOUR_SGR = re.compile(r"[\[;](?:[39][0-7]|38[;:][0-9;:]{1,20})m")
_STYLE_LOOKBACK = 4000  # characters; tmux restates a style far more often than this
_WIDEST_ROW = 2000

_BASIC: tuple[Colour, ...] = (
    *((0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0), (0, 0, 238), (205, 0, 205), (0, 205, 205), (192, 192, 192)),
    *((127, 127, 127), (255, 0, 0), (0, 255, 0), (255, 255, 0), (92, 92, 255), (255, 0, 255), (0, 255, 255)),
    (255, 255, 255),
)
_CUBE = (0, 95, 135, 175, 215, 255)


class Style(NamedTuple):
    colour: Colour | None = None
    shaded: bool = False
    dim: bool = False
    reverse: bool = False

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

    def is_muted(self, row: int) -> bool:
        return all(style.muted for style in self.styles(row))

    def _runs(self, row: int) -> list[tuple[str, Style]]:
        style = self._style_before(row)
        first, *rest = _SGR.split(self._raw_rows[row])
        runs = [(plain_text(first), style)]
        for codes, text in zip(rest[::2], rest[1::2], strict=True):
            style = _apply(style, codes)
            runs.append((plain_text(text), style))
        return runs

    def _style_before(self, row: int) -> Style:
        """tmux writes only changes of style, so a row starts in the style that the one above ended in."""
        end = sum(map(len, self._raw_rows[:row])) + row
        earliest = max(end - _STYLE_LOOKBACK, 0)
        start = max(self._capture.rfind("\x1b[0m", earliest, end), earliest)
        style = Style()
        for codes in _SGR.findall(self._capture, start, end):
            style = _apply(style, codes)
        return style


def sgr_commands(codes: str) -> Iterator[tuple[int, list[int]]]:
    """The parameters of one SGR sequence, as codes with their arguments."""
    groups = [[int(part) for part in group.split(":") if part] or [0] for group in codes.split(";")]
    while groups:
        code, *arguments = groups.pop(0)
        if code in (38, 48, 58) and not arguments:
            count = 2 if groups[:1] == [[5]] else 4
            arguments, groups = [group[0] for group in groups[:count]], groups[count:]
        yield code, arguments


@lru_cache(maxsize=1024)
def _apply(style: Style, codes: str) -> Style:
    colour, shaded, dim, reverse = style
    for code, arguments in sgr_commands(codes):
        if code == 0:
            colour, shaded, dim, reverse = Style()
        elif code in (2, 22):
            dim = code == 2
        elif code in (7, 27):
            reverse = code == 7
        elif 30 <= code <= 37 or 90 <= code <= 97:
            colour = _BASIC[code % 10 + (8 if code >= 90 else 0)]
        elif code in (38, 39):
            colour = _extended_colour(arguments)
        elif 40 <= code <= 49 or 100 <= code <= 107:
            shaded = code != 49
    return Style(colour, shaded, dim, reverse)


def _extended_colour(arguments: list[int]) -> Colour | None:
    match arguments:
        case [2, *_, red, green, blue]:
            return red, green, blue
        case [5, index] if index < 16:
            return _BASIC[index]
        case [5, index] if index < 232:
            index -= 16
            return _CUBE[index // 36], _CUBE[index // 6 % 6], _CUBE[index % 6]
        case [5, index]:
            level = 8 + 10 * (index - 232)
            return level, level, level
    return None
