"""A terminal's colours and attributes, as the page draws them on its dark screen."""

import colorsys
from functools import lru_cache
from typing import NamedTuple

from detectors.screen import sgr_commands

Colour = tuple[int, int, int]

_PAPER: Colour = (0x10, 0x13, 0x18)
_INK: Colour = (0xD9, 0xDE, 0xE6)
_BASIC = (
    "1b1f27 f07178 7fd18b e8c36a 6ca8ff c99bf5 5fcfd6 d9dee6 7b8494 ff9399 a0e6a8 f7d98b 93c0ff ddb8ff 8be4e9 ffffff"
)
_CUBE = (0, 95, 135, 175, 215, 255)
_LEAST_CONTRAST = 0.33
_MARKS = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "reverse", 8: "concealed", 9: "struck"}
_UNMARKS = {22: {"bold", "dim"}, 23: {"italic"}, 24: {"underline"}, 27: {"reverse"}, 28: {"concealed"}, 29: {"struck"}}


class Style(NamedTuple):
    ink: Colour | None = None
    paper: Colour | None = None
    marks: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def apply(style: Style, codes: str) -> Style:
    """`codes` are the parameters of one SGR sequence."""
    ink, paper, marks = style
    for code, arguments in sgr_commands(codes):
        if code == 0:
            ink, paper, marks = Style()
        elif code in _UNMARKS or (code, arguments) == (4, [0]):
            marks -= _UNMARKS.get(code, {"underline"})
        elif code in _MARKS:
            marks |= {_MARKS[code]}
        elif 30 <= code <= 39 or 90 <= code <= 97:
            ink = _colour(code, arguments)
        elif 40 <= code <= 49 or 100 <= code <= 107:
            paper = _colour(code, arguments)
    return Style(ink, paper, marks)


def _colour(code: int, arguments: list[int]) -> Colour | None:
    if code % 10 < 8:
        return _indexed(code % 10 + (8 if code >= 90 else 0))
    match arguments:
        case [5, index] if index < 256:
            return _indexed(index)
        case [2, *_, red, green, blue] if max(red, green, blue) < 256:
            return red, green, blue
    return None


def _indexed(index: int) -> Colour:
    if index < 16:
        red, green, blue = bytes.fromhex(_BASIC.split()[index])
        return red, green, blue
    if index < 232:
        index -= 16
        return _CUBE[index // 36], _CUBE[index // 6 % 6], _CUBE[index % 6]
    level = 8 + 10 * (index - 232)
    return level, level, level


@lru_cache(maxsize=1024)
def for_page(style: Style) -> dict[str, str]:
    ink, paper = style.ink or _INK, style.paper or _PAPER
    ink = _legible(ink, paper)
    if "reverse" in style.marks:
        ink, paper = paper, ink
    described = {
        "ink": "" if ink == _INK else f"#{bytes(ink).hex()}",
        "paper": "" if paper == _PAPER else f"#{bytes(paper).hex()}",
        "marks": " ".join(sorted(style.marks - {"reverse"})),
    }
    return {name: value for name, value in described.items() if value}


def _legible(ink: Colour, paper: Colour) -> Colour:
    """An agent with a light theme writes in black, and counts on the terminal being white."""
    if ink == paper or abs(_brightness(ink) - _brightness(paper)) >= _LEAST_CONTRAST:
        return ink
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in ink))
    lightness = min(max(1 - lightness, 0.7), 0.88) if _brightness(paper) < 0.5 else 0.15
    red, green, blue = (round(part * 255) for part in colorsys.hls_to_rgb(hue, lightness, saturation))
    return red, green, blue


def _brightness(colour: Colour) -> float:
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255
