"""Durations and moments, as people write them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, tzinfo

Clock = Callable[[], float]
"""Gives the time in epoch seconds."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_UNITS = {
    **dict.fromkeys(["ms"], 0.001),
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], MINUTE),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], HOUR),
    **dict.fromkeys(["d", "day", "days"], DAY),
}
_NUMBER = r"\d{1,9}(?:\.\d{1,9})?"
_PART = rf"({_NUMBER})\s*([a-z]+)\s*"


def parse_duration(text: str) -> float:
    """Seconds in `90s` or `1h 30m`. A bare number is seconds."""
    cleaned = text.strip().lower()
    if re.fullmatch(_NUMBER, cleaned):
        cleaned += "s"
    parts = re.findall(_PART, cleaned) if re.fullmatch(f"(?:{_PART})+", cleaned) else []
    if not parts or any(unit not in _UNITS for _, unit in parts):
        raise ValueError(f'{text[:40]!r} is not a duration; write it like "90s" or "1h 30m"')
    seconds = sum(float(number) * _UNITS[unit] for number, unit in parts)
    if seconds > 366 * DAY:
        raise ValueError(f"{text[:40]!r} is over a year; give a shorter time")
    return seconds


def doubled(wait: float, times: int, ceiling: float) -> float:
    """A wait that backs off. The ceiling never cuts the first wait short."""
    return min(wait * 2.0 ** min(times, 30), max(ceiling, wait))


def local_zone() -> tzinfo:
    """The machine's zone with its DST rules, which a fixed offset from `astimezone` lacks."""
    from tzlocal import get_localzone

    try:
        return get_localzone()
    except (LookupError, ValueError):  # TZ is a rule such as "EST5", not a zone's name
        return datetime.now(UTC).astimezone().tzinfo or UTC


def local_time(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, UTC).astimezone()
