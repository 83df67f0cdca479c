"""When a limit resets, from the message that announces it."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import islice

from detectors.chinese import is_chinese
from detectors.error_text import decoded
from detectors.limit_kinds import REACH, named_kinds, reach
from detectors.patterns import lazy_regex
from detectors.reading import LimitKind
from detectors.zones import named_zones, unnamed_zones

_JUST_PASSED = timedelta(minutes=30)
_PLAUSIBLE = timedelta(days=400)
_LATE_TO_LIFT = timedelta(minutes=3)

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_UNIT_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}

_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMERIC_DATE = r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d-\d\d(?= \d\d?:)"
_DATE = rf"{_NUMERIC_DATE}|(?:{_MONTH} {_DAY}\b(?!:)|{_DAY} {_MONTH})(?:,? \d{{4}}\b)?"
_CLOCK = r"\d\d?(?::\d\d){0,2} ?[ap]\.?m\b\.?|\d\d?(?::\d\d){1,2}(?:\.\d{1,9})?(?!\d)|noon\b|midnight\b"
_DAY_NAME = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|day|sday|nesday|rsday|urday)?\b|today|tomorrow"
_THEN = r"(?:,? (?:at )?|T)"
_SPAN = r"(\d{1,7}(?:\.\d{1,9})?) ?(ms|w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"

_WHEN = lazy_regex(
    rf"(?:\||resets?[ _-]?(?:at|time)?\W{{1,4}})(?P<epoch>\d{{10}})(?:\d{{3}})?\b"
    rf"|(?<!requests )(?<!tokens )\b(?:in|after|wait(?: for)?):? (?:about |approximately |~)?"
    rf"(?P<spans>(?:{_SPAN}(?![a-z]),? ?(?:and )?){{1,5}})"
    rf"|(?<![\w.])(?<!\d:)(?:(?P<day>{_DAY_NAME}),? (?:at )?)?"
    rf"(?:(?P<date>{_DATE})(?:{_THEN}(?P<date_clock>{_CLOCK}))?"
    rf"|(?P<clock>{_CLOCK})(?: on (?P<clock_date>{_DATE})| (?P<clock_day>today|tomorrow))?)",
    re.IGNORECASE | re.ASCII,  # a Chinese word may touch the time
)
_CUE = lazy_regex(
    r"reset|again\b|\bregain|\buntil\b|\bautomatically\b|\brenew|\bretry|\brefresh|\bwait\b", re.IGNORECASE
)
_LOOKS_BACK = lazy_regex(r"\b(?:since|(?:started|began|last reset)(?: at| on)?):? \Z", re.IGNORECASE)
_END_OF_DAY = lazy_regex(r"24:00(?::00)?")


def read_limit_kind(text: str) -> LimitKind:
    """The kind of limit whose reset is given: the last one named before the time, else the first one named."""
    text = decoded(text)
    when = _find_when(text)
    before = named_kinds(text[: when.start()]) if when else []
    return (before[-1:] or named_kinds(_without(when, text)) or [LimitKind.OTHER])[0]


def is_undated(text: str) -> bool:
    """Whether the reset that `text` states is a time of day and nothing more."""
    when = _find_when(decoded(text))
    return bool(when and when["clock"] and not (when["day"] or when["clock_date"] or when["clock_day"]))


def read_reset(text: str, now: datetime, kind: LimitKind, *, dates_other_days: bool = False) -> datetime | None:
    """The reset that `text` states, in UTC and with no margin. It may be past, but never too far off for its limit.

    `now` is when it was printed, in the machine's zone. With `dates_other_days`, a bare time of day is on that day.
    """
    text = decoded(text)
    resets = [_read_time(when, text, now, kind, dates_other_days) for when in _find_times(text)]
    return next((reset for reset in resets if reset and reset > now), resets[0] if resets else None)


def _read_time(
    when: re.Match[str], text: str, now: datetime, kind: LimitKind, dates_other_days: bool
) -> datetime | None:
    moment = now.astimezone(UTC)
    readings: list[datetime | None]
    if when["epoch"]:
        readings = [datetime.fromtimestamp(int(when["epoch"]), UTC)]
    elif when["spans"]:
        seconds = sum(float(count) * _seconds_in(unit) for count, unit in re.findall(_SPAN, when["spans"].lower()))
        readings = [moment + timedelta(seconds=seconds)] if seconds <= _PLAUSIBLE.total_seconds() else []
    else:
        is_timestamp = bool(when["date_clock"] and re.fullmatch(_NUMERIC_DATE, when["date"]))
        by_a_server = is_timestamp or when[0].count(":") == 2  # no agent prints the seconds
        zones = named_zones(text, when.end(), now, by_a_server=by_a_server)
        day = "today" if dates_other_days and not (zones or is_chinese(text)) else ""  # those are a gateway's words
        zones = zones or unnamed_zones(text, now, is_timestamp=is_timestamp)
        clock, rest = when["clock"] or when["date_clock"] or "00:00", timedelta()
        if _END_OF_DAY.fullmatch(clock):  # no clock shows it, and 00:00 would be a day early
            clock, rest = "23:59:59", timedelta(seconds=1)
        readings = [at + rest for zone in zones if (at := _on_the_calendar(when, clock, zone, moment, kind, day))]
    latest = moment + (reach(_without(when, text)) or _PLAUSIBLE)
    possible = sorted(reset for reset in readings if reset and moment - _PLAUSIBLE <= reset <= latest)
    # The earliest: if that is wrong, the message comes back, and is read in the next zone.
    return _next_or_last(possible, moment - _LATE_TO_LIFT)


def _without(when: re.Match[str] | None, text: str) -> str:
    """The text with its time left out, since "in 5 hours" names no five-hour limit."""
    return f"{text[: when.start()]} {text[when.end() :]}" if when else text


def _find_when(text: str) -> re.Match[str] | None:
    return next(iter(_find_times(text)), None)


def _find_times(text: str) -> list[re.Match[str]]:
    """The first time after a word such as "resets". Else the first of all, and if that is in full, the next such."""
    if (cue := _CUE.search(text)) and (cued := next(_times_from(cue.start(), text), None)):
        return [cued]  # even if it is past: a later one may be another limit's, or the plan's renewal
    times = list(islice(_times_from(0, text), 2))
    return times if all(when["date_clock"] for when in times) else times[:1]


def _times_from(start: int, text: str) -> Iterator[re.Match[str]]:
    """But for those at which a window began."""
    times = _WHEN.finditer(text, start)
    return (when for when in times if not _LOOKS_BACK.search(text, max(when.start() - 20, 0), when.start()))


def _seconds_in(unit: str) -> float:
    return _UNIT_SECONDS.get(unit) or _UNIT_SECONDS[unit[0]]


def _on_the_calendar(
    when: re.Match[str], written_clock: str, zone: tzinfo, now: datetime, kind: LimitKind, implied_day: str
) -> datetime | None:
    written_date = when["date"] or when["clock_date"] or ""
    fields = _read_fields(written_date, written_clock)
    if fields is None:
        return None
    today, clock = now.astimezone(zone).date(), fields.time()
    day_name = (when["day"] or when["clock_day"] or implied_day).lower()

    if written_date:
        years = [fields.year] if re.search(r"\d{4}", written_date) else [today.year + step for step in (-1, 0, 1)]
        days = [day for year in years if abs(year - today.year) <= 2 and (day := _in_year(fields, year))]
        nearest_day = sorted(days, key=lambda day: abs(day - today))[:1]
        return _next_or_last(_instants(nearest_day, clock, zone), now)
    if day_name in ("today", "tomorrow"):
        return _next_or_last(_instants([today + timedelta(days=day_name == "tomorrow")], clock, zone), now)

    days = [today + timedelta(days=step) for step in range(-2, 9)]
    if day_name:
        days = [day for day in days if _WEEKDAYS[day.weekday()] == day_name[:3]]
    instants = _instants(days, clock, zone)
    if day_name or kind in (LimitKind.DAILY, LimitKind.WEEKLY, LimitKind.MONTHLY):
        return _next_or_last(instants, now - _JUST_PASSED)
    if kind is LimitKind.FIVE_HOUR:
        return _next_or_last([instant for instant in instants if instant <= now + REACH[kind]], now)
    return min(instants, key=lambda instant: (abs(instant - now), instant < now))


@lru_cache(maxsize=256)
def _read_fields(written_date: str, written_clock: str) -> datetime | None:
    """dateparser reads the fields only: left to choose the day, it can be months out."""
    import dateparser

    clock = re.sub(r"\.\d*", "", written_clock)
    if re.fullmatch(r"\d\d-\d\d", written_date):
        written_date = f"2000-{written_date}"  # or it might be read day first
    return dateparser.parse(
        f"{written_date or 'Jan 1'} at {clock}",
        languages=["en"],
        settings={
            "RELATIVE_BASE": datetime(2000, 1, 1),  # noqa: DTZ001  (a leap year, so that 29 February reads)
            "TIMEZONE": "UTC",
            "RETURN_AS_TIMEZONE_AWARE": False,
            "PARSERS": ["absolute-time"],
        },
    )


def _in_year(fields: datetime, year: int) -> date | None:
    try:
        return fields.date().replace(year=year)
    except ValueError:
        return None


def _instants(days: Iterable[date], clock: time, zone: tzinfo) -> list[datetime]:
    """When the zone's clocks show this time on these days: twice as they go back, and never as they go forward."""
    written = [datetime.combine(day, clock.replace(fold=fold), zone) for day in days for fold in (0, 1)]
    shown = [local for local in written if local.astimezone(UTC).astimezone(zone).time() == clock]
    return sorted({local.astimezone(UTC) for local in shown or written[:1]})


def _next_or_last(instants: list[datetime], start: datetime) -> datetime | None:
    return next((instant for instant in instants if instant >= start), instants[-1] if instants else None)
