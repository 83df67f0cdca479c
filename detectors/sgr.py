"""SGR sequences, which set a terminal's colours and attributes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from detectors.patterns import lazy_regex

Colour = tuple[int, int, int]
Paint = tuple[int, ...]
"""A colour as written: (5, index) or (2, red, green, blue). What the first 16 indexes look like is up to the reader."""

SEQUENCE = lazy_regex(r"\x1b\[([0-9;:]{0,64})m")

_CUBE = (0, 95, 135, 175, 215, 255)
_MARKS = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "reverse", 8: "concealed", 9: "struck"}
_UNMARKS = {22: {"bold", "dim"}, 23: {"italic"}, 24: {"underline"}, 27: {"reverse"}, 28: {"concealed"}, 29: {"struck"}}


class Pen(NamedTuple):
    """What the sequences so far have set."""

    ink: Paint | None = None
    paper: Paint | None = None
    marks: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def apply(pen: Pen, codes: str) -> Pen:
    """`codes` are the parameters of one sequence."""
    ink, paper, marks = pen
    for code, arguments in _commands(codes):
        if code == 0:
            ink, paper, marks = Pen()
        elif code in _UNMARKS or (code, arguments) == (4, [0]):
            marks -= _UNMARKS.get(code, {"underline"})
        elif code in _MARKS:
            marks |= {_MARKS[code]}
        elif 30 <= code <= 39 or 90 <= code <= 97:
            ink = _paint(code, arguments)
        elif 40 <= code <= 49 or 100 <= code <= 107:
            paper = _paint(code, arguments)
    return Pen(ink, paper, marks)


def colour_of(paint: Paint | None, basic: Sequence[Colour]) -> Colour | None:
    """None for the terminal's default. `basic` holds the first 16 colours."""
    match paint:
        case (2, *_, red, green, blue):
            return red, green, blue
        case (5, index) if index < 16:
            return basic[index]
        case (5, index) if index < 232:
            index -= 16
            return _CUBE[index // 36], _CUBE[index // 6 % 6], _CUBE[index % 6]
        case (5, index):
            level = 8 + 10 * (index - 232)
            return level, level, level
    return None


def _commands(codes: str) -> Iterator[tuple[int, list[int]]]:
    """Each code, with its arguments."""
    groups = [[int(part) for part in group.split(":") if part] or [0] for group in codes.split(";")]
    while groups:
        code, *arguments = groups.pop(0)
        if code in (38, 48, 58) and not arguments:
            count = 2 if groups[:1] == [[5]] else 4
            arguments, groups = [group[0] for group in groups[:count]], groups[count:]
        yield code, arguments


def _paint(code: int, arguments: list[int]) -> Paint | None:
    if code % 10 < 8:
        return 5, code % 10 + (8 if code >= 90 else 0)
    return tuple(arguments) if code % 10 == 8 else None
