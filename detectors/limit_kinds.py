"""The window that a message says a limit is counted over."""

import re
from datetime import timedelta

from detectors.error_text import as_words
from detectors.models import MODEL_LIMIT
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind

_WINDOWS = {
    LimitKind.FIVE_HOUR: r"\b(?:5|five)[- ]?h(?:ours?|rs?)?\b|\bsession limit|(?<!\d)5个?小时",
    LimitKind.DAILY: (
        r"\bdaily\b|(?:\bper|\bby|\bthe|\b1)[- ]day\b|/day\b|\b24[- ]?h(?:ours?)?\b|\btoday.s\b|\bfor today\b"
        r"|\b[TR]PD\b|\bper 86400 ?s|[每今当单本][日天]|24个?小时|日(?=[限额配消费用])"
    ),
    LimitKind.WEEKLY: r"\bweek(?:ly)?\b|\b(?:7|seven)[- ]?d(?:ays?)?\b|周(?!期)|(?<!\d)7[天日]",
    LimitKind.MONTHLY: r"\bmonth(?:ly)?\b|\b30[- ]?d(?:ays?)?\b|(?<!包)月|(?<!\d)30[天日]",
}
WINDOW = "|".join([*_WINDOWS.values(), r"\bhour(?:ly|s)?\b|小时"])
"""Matches any window of an hour or more. Use it with IGNORECASE and ASCII."""

REACH = {
    LimitKind.FIVE_HOUR: timedelta(hours=6),
    LimitKind.DAILY: timedelta(hours=25),
    LimitKind.WEEKLY: timedelta(days=8),
    LimitKind.MONTHLY: timedelta(days=32),
}
"""How far off a reset can be: the window, and some slack for rounding and for clocks that change."""

_NAMED = lazy_regex(
    "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _WINDOWS.items())
    + rf"|(?P<one_model>{MODEL_LIMIT}|\blimit reached for (?:all \w+ models|gemini))",
    re.IGNORECASE | re.ASCII,
)


def named_kinds(text: str) -> list[LimitKind]:
    """In the order in which they are named."""
    return [LimitKind.WEEKLY if name == "one_model" else LimitKind(name) for name in _names(text)]


def reach(text: str) -> timedelta | None:
    """That of the longest window named. A model's name says too little of the window to bound it."""
    return max((REACH[LimitKind(name)] for name in _names(text) if name != "one_model"), default=None)


def _names(text: str) -> list[str]:
    return [str(found.lastgroup) for found in _NAMED.finditer(as_words(text))]
