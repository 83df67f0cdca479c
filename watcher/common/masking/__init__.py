"""Finds other people's keys and passwords in a text, by their shape and by what stands beside them.

Two rules hold throughout. Where a word may be either a secret or something that runs, it stays visible: a person
decides on a command by reading it. And every look around a match is bounded, so the time is linear in the text.
"""

import re
from collections.abc import Iterator

from detectors.patterns import lazy_regex
from watcher.common.masking import keys, labels, options
from watcher.common.masking.wrapping import Span, Unwrapped

_OPENCODE_BAR = lazy_regex(r"^  ┃", re.MULTILINE)
_PROMPT_CLOCK = lazy_regex(r"^(  ?❯ .{1,400}) \d\d:\d\d(?= {0,3}[│█]?$)", re.MULTILINE)  # Copilot's, within a sentence


def find_secrets(text: str) -> Iterator[Span]:
    """In no order, and they may overlap."""
    readings = []
    if _OPENCODE_BAR.search(text):
        from watcher.common.masking import opencode

        readings.append(opencode.unwrapped(text))
    text = _PROMPT_CLOCK.sub(r"\1      ", text.replace("┃", "│"))
    yield from keys.private_keys(text)
    yield from keys.keys(text)
    yield from _passwords(text)
    # Nothing tells for sure where a screen broke a word, so the text is read both ways.
    joined = Unwrapped(text)
    for unwrapped in (joined, joined.where_sure(), *readings):
        if unwrapped.text == text:
            continue
        for span in keys.keys(unwrapped.text):
            yield from unwrapped.places_of_key(span)
        for span in _passwords(unwrapped.text):
            yield from unwrapped.places_of_password(span)


def _passwords(text: str) -> Iterator[Span]:
    yield from labels.passwords(text)
    yield from options.passwords(text)
