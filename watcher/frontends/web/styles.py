"""A terminal's colours and attributes, as the page draws them on its dark screen."""

import colorsys
from functools import lru_cache

from detectors.sgr import Colour, Paint, Pen, colour_of

_PAPER: Colour = (0x10, 0x13, 0x18)
_INK: Colour = (0xD9, 0xDE, 0xE6)
_BASIC_HEX = (
    "1b1f27 f07178 7fd18b e8c36a 6ca8ff c99bf5 5fcfd6 d9dee6 7b8494 ff9399 a0e6a8 f7d98b 93c0ff ddb8ff 8be4e9 ffffff"
)
_BASIC = [(red, green, blue) for red, green, blue in map(bytes.fromhex, _BASIC_HEX.split())]
_LEAST_CONTRAST = 0.33


@lru_cache(maxsize=1024)
def for_page(pen: Pen) -> dict[str, str]:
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
