"""Durations and moments, as people write and read them."""

import re
from datetime import UTC, datetime, tzinfo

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


def format_duration(seconds: float) -> str:
    """The two largest units, such as `2h 10m`."""
    rest = max(0, round(seconds))
    if rest >= HOUR - MINUTE / 2:
        rest = round(rest / MINUTE) * MINUTE
    for large, large_name, small, small_name in (
        (DAY, "d", HOUR, "h"),
        (HOUR, "h", MINUTE, "m"),
        (MINUTE, "m", 1, "s"),
    ):
        if rest >= large:
            remainder = rest % large // small
            return f"{rest // large}{large_name}" + (f" {remainder}{small_name}" if remainder else "")
    return f"{rest}s"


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


def format_clock(moment: float, now: float) -> str:
    """Local time, with the day unless it is today."""
    then = local_time(moment)
    return f"{then:%H:%M}" if then.date() == local_time(now).date() else f"{then:%a} {then.day} {then:%b %H:%M}"


def format_moment(moment: float, now: float) -> str:
    """Such as `15:00 (in 2h 10m)`."""
    distance = format_duration(abs(moment - now))
    return f"{format_clock(moment, now)} ({f'in {distance}' if moment >= now else f'{distance} ago'})"
