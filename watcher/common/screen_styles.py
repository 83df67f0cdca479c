"""A pane's colours and attributes, as the dashboard and the terminal UI draw them on a dark background."""

import colorsys
from functools import lru_cache
from itertools import accumulate

from detectors import sgr
from detectors.sgr import Colour, Paint, Pen, colour_of

StyledText = tuple[str, dict[str, str]]

_PAPER: Colour = (0x10, 0x13, 0x18)
_INK: Colour = (0xD9, 0xDE, 0xE6)
_BASIC_HEX = (
    "1b1f27 f07178 7fd18b e8c36a 6ca8ff c99bf5 5fcfd6 d9dee6 7b8494 ff9399 a0e6a8 f7d98b 93c0ff ddb8ff 8be4e9 ffffff"
)
_BASIC = [(red, green, blue) for red, green, blue in map(bytes.fromhex, _BASIC_HEX.split())]
_LEAST_CONTRAST = 0.33


def styled_rows(masked: str) -> list[list[StyledText]]:
    """A snapshot's text as rows of styled runs, without the blank rows above and below."""
    first, *rest = sgr.SEQUENCE.split(masked)
    pens = accumulate(rest[::2], sgr.apply, initial=Pen())
    rows: list[list[StyledText]] = [[]]
    for text, pen in zip([first, *rest[1::2]], pens, strict=True):
        for number, piece in enumerate(text.split("\n")):
            if number:
                rows.append([])
            if piece:
                rows[-1].append((piece, _described(pen)))
    filled = [number for number, row in enumerate(rows) if any(text.strip() for text, _ in row)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


@lru_cache(maxsize=1024)
def _described(pen: Pen) -> dict[str, str]:
    ink, paper = _colour(pen.ink) or _INK, _colour(pen.paper) or _PAPER
    ink = _legible(ink, paper)
    if "reverse" in pen.marks:
        ink, paper = paper, ink
    described = {
        "ink": "" if ink == _INK else f"#{bytes(ink).hex()}",
        "paper": "" if paper == _PAPER else f"#{bytes(paper).hex()}",
        "marks": " ".join(sorted(pen.marks - {"reverse"})),
    }
    return {name: value for name, value in described.items() if value}


def _colour(paint: Paint | None) -> Colour | None:
    """A number that is out of range leaves the default."""
    return colour_of(paint, _BASIC) if paint and max(paint[-3:]) < 256 else None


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
