"""Durations and moments, as people read them."""

from collections.abc import Callable
from datetime import datetime

from watcher.common.times import DAY, HOUR, MINUTE, local_time
from watcher.wording.language import ENGLISH, spoken, template
from watcher.wording.table import Table

ClockFormat = Callable[[float, float], str]
"""Writes a moment as seen from now."""

SENTENCES: Table = {
    "time.days": "{n}d",
    "time.hours": "{n}h",
    "time.minutes": "{n}m",
    "time.seconds": "{n}s",
    "time.two_units": "{large} {small}",
    "time.on_day": "{day} {clock}",
    "time.ahead": "{clock} (in {distance})",
    "time.ago": "{clock} ({distance} ago)",
}


def _say(code: str, **params: object) -> str:
    return template(code, SENTENCES[code], params.get("n")).format(**params)


def format_duration(seconds: float) -> str:
    """The two largest units, such as `2h 10m`."""
    rest = max(0, round(seconds))
    if rest >= HOUR - MINUTE / 2:
        rest = round(rest / MINUTE) * MINUTE
    for large, large_code, small, small_code in (
        (DAY, "time.days", HOUR, "time.hours"),
        (HOUR, "time.hours", MINUTE, "time.minutes"),
        (MINUTE, "time.minutes", 1, "time.seconds"),
    ):
        if rest >= large:
            first, remainder = _say(large_code, n=rest // large), rest % large // small
            return _say("time.two_units", large=first, small=_say(small_code, n=remainder)) if remainder else first
    return _say("time.seconds", n=rest)


def format_clock(moment: float, now: float) -> str:
    """Local time, with the day unless it is today."""
    then = local_time(moment)
    if then.date() == local_time(now).date():
        return f"{then:%H:%M}"
    day = f"{then:%a} {then.day} {then:%b}" if spoken() == ENGLISH else _local_day("MMMEd", then)
    return _say("time.on_day", day=day, clock=f"{then:%H:%M}")


def format_in_full(then: datetime) -> str:
    """Such as `Mon 2027-01-04 09:00 CET`."""
    weekday = f"{then:%a}" if spoken() == ENGLISH else _local_day("E", then)
    return f"{weekday} {then:%Y-%m-%d %H:%M %Z}"


def _local_day(skeleton: str, then: datetime) -> str:
    from babel.dates import format_skeleton

    return format_skeleton(skeleton, then, locale=spoken())


def format_moment(moment: float, now: float, clock: ClockFormat = format_clock) -> str:
    """Such as `15:00 (in 2h 10m)`."""
    distance = format_duration(abs(moment - now))
    return _say("time.ahead" if moment >= now else "time.ago", clock=clock(moment, now), distance=distance)
