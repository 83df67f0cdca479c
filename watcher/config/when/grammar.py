"""Reads a `when`. The grammar is small and must match the whole text, so that no word is ever skipped or guessed at."""

import re
from datetime import UTC, date, datetime, time
from functools import lru_cache
from random import Random

from watcher.common.hours import CLOCK, Hours, parse_clock
from watcher.common.text import shorten
from watcher.common.times import parse_duration
from watcher.config.when.kinds import After, Cron, EachWindow, Interval, OnDay, RandomMoment, Schedule

_EXAMPLES = (
    '"every weekday at 9am", "every 4 hours", "tomorrow at 3pm", "next Tuesday at 2pm", '
    '"randomly between 9am and 5pm on weekdays", "each usage window" or "0 9 * * 1-5"'
)
_LONGEST = 200
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAY_GROUPS = {"day": range(7), "daily": range(7), "weekday": range(5), "weekend": range(5, 7)}
_PARTS_OF_DAY = {
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": (*range(6), *range(18, 24)),
}
_SHORTHANDS = {
    "hourly": "every hour",
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_AND = r", and |, ?| and "
_CLOCK = rf"(?:{CLOCK}|noon|midnight)"
_CLOCKS = rf"{_CLOCK}(?:(?:{_AND}){_CLOCK})*"
_RANDOM = re.compile(
    r"(?:(?P<before>.+?) )??(?:randomly|at random|(?:at )?a random (?:time|moment)) "
    rf"between (?P<start>{_CLOCK}) and (?P<end>{_CLOCK})(?: (?P<after>.+))?"
)


class _UnreadableWhenError(Exception):
    """Its text, if it has any, says what is wrong."""


@lru_cache(maxsize=256)
def parse_when(text: str) -> Schedule:
    """Raises ValueError, with examples, unless the text has exactly one meaning."""
    words = " ".join(text.lower().split())
    try:
        if len(words) > _LONGEST:
            raise _UnreadableWhenError
        return _parse(_SHORTHANDS.get(words, words))
    except _UnreadableWhenError as error:
        because = f" ({error})" if str(error) else ""
        raise ValueError(f"cannot read {shorten(text, 60)!r} as a time{because}; write it like {_EXAMPLES}") from None


def _parse(words: str) -> Schedule:
    if re.match(r"[\d*][\d*,/-]* [\d*][\d*,/-]*(?: |$)", words):
        return _cron(words)
    if re.fullmatch(r"(?:each|every) (?:new )?(?:usage )?window", words):
        return EachWindow()
    if match := _RANDOM.fullmatch(words):
        return _random(match)
    if match := re.fullmatch(r"(?:each|every) (second|minute|hour|\d[^:]*?)", words):
        return Interval(_seconds(match[1]))
    if match := re.fullmatch(r"in (.+)", words):
        return After(_seconds(re.sub(r"^an? ", "1 ", match[1])))
    if re.fullmatch(rf"(?:at )?{_CLOCK}", words):
        raise _UnreadableWhenError("say on which day or days")
    if match := (
        re.fullmatch(rf"(?P<days>\d{{4}}-\d\d-\d\d)[t ](?P<clocks>{_CLOCK})", words)
        or re.fullmatch(rf"(?P<days>.+?) at (?P<clocks>{_CLOCKS})", words)
        or re.fullmatch(rf"(?:at )?(?P<clocks>{_CLOCKS}) (?P<days>.+)", words)
        or re.fullmatch(rf"(?P<days>.+?) (?P<clocks>{_CLOCKS})", words)
    ):
        schedule = _at(match["days"].removeprefix("on "), [_clock(each) for each in re.split(_AND, match["clocks"])])
        if isinstance(schedule, OnDay) and match["clocks"] == "midnight":
            raise _UnreadableWhenError("midnight may be the start or the end of that day; say 00:00 or 23:59")
        return schedule
    if re.fullmatch(r"daily|nightly|weekly|monthly|today|tomorrow|(?:every|each|next|on) [a-z]+days?|every day", words):
        raise _UnreadableWhenError("say at what time")
    raise _UnreadableWhenError


def _cron(expression: str) -> Cron:
    from cronsim import CronSimError

    # A sixth field is seconds to some crons and the year to others.
    if len(expression.split()) != 5:
        raise _UnreadableWhenError("a cron expression has five fields")
    schedule = Cron((expression,))
    try:
        if schedule.first(0, UTC, Random()) is None:
            raise _UnreadableWhenError("no date matches it")
    except CronSimError as error:
        raise _UnreadableWhenError(str(error).lower()) from None
    return schedule


def _seconds(text: str) -> float:
    if text[-1].isdigit():
        raise _UnreadableWhenError("the number needs a unit")
    try:
        seconds = parse_duration(text.replace(" and ", " ") if text[0].isdigit() else f"1 {text}")
    except ValueError:
        raise _UnreadableWhenError(
            "a length of time is given in seconds, minutes, hours or days, up to a year"
        ) from None
    if seconds < 1:
        raise _UnreadableWhenError("that is less than a second")
    return seconds


def _clock(text: str) -> time:
    if text in ("noon", "midnight"):
        return time(12 if text == "noon" else 0)
    try:
        return parse_clock(text)
    except ValueError as error:
        raise _UnreadableWhenError(str(error)) from None


def _position(word: str, names: tuple[str, ...]) -> int:
    """Of the name that `word` spells out or abbreviates."""
    for position, name in enumerate(names):
        if len(word) >= 3 and name.startswith(word):
            return position
    raise _UnreadableWhenError


def _weekdays(text: str) -> frozenset[int]:
    days = set[int]()
    for part in re.split(_AND, re.sub(r"^(?:on|every|each) ", "", text)):
        if group := _DAY_GROUPS.get(part.removesuffix("s")):
            days.update(group)
            continue
        ends = [_position(word.removesuffix("s"), _WEEKDAYS) for word in re.split(r" ?- ?| to ", part, maxsplit=1)]
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return frozenset(days)


def _random(match: re.Match[str]) -> RandomMoment:
    start, end = _clock(match["start"]), _clock(match["end"])
    if bool(match["before"]) == bool(match["after"]):
        raise _UnreadableWhenError('say once on which days, such as "every day"')
    if start == end:
        raise _UnreadableWhenError("the range starts and ends at the same time")
    # "9:00 and 5:30" is a working day to most readers, and "1:00 and 5pm" an afternoon.
    if (_is_bare(match["end"]) and end < start < time(13)) or (
        _is_bare(match["start"]) and match["end"].endswith("pm") and start.hour + 12 <= end.hour
    ):
        raise _UnreadableWhenError("give both times with am or pm")
    return RandomMoment(_repeated_days(match["before"] or match["after"], 'say "every"'), Hours(start, end))


def _is_bare(clock: str) -> bool:
    """With nothing to show that it is on the 24-hour clock."""
    return re.fullmatch(r"[1-9](?::\d\d)+", clock.strip()) is not None


def _repeated_days(days: str, hint: str) -> frozenset[int]:
    weekdays = _weekdays(days)
    if not re.search(r"^(?:every|each|daily)\b|(?:days|ends)\b", days) and len(weekdays) < 3:
        raise _UnreadableWhenError(hint)
    return weekdays


def _at(days: str, clocks: list[time]) -> Schedule:
    if (once := _one_day(days, clocks[0])) is not None:
        if len(clocks) > 1:
            raise _UnreadableWhenError("a one-time job has one time")
        return once
    if any(clock.second for clock in clocks):
        raise _UnreadableWhenError("a repeated time has no seconds")
    fields = _day_fields(days, clocks)
    return Cron(tuple(f"{clock.minute} {clock.hour} {fields}" for clock in clocks))


def _one_day(days: str, clock: time) -> OnDay | None:
    if days in ("today", "tomorrow"):
        return OnDay(clock, days_ahead=int(days == "tomorrow"))
    if days.startswith("next "):
        return OnDay(clock, weekday=_position(days.removeprefix("next "), _WEEKDAYS))
    written = re.fullmatch(r"(?P<month>[a-z]+) (?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{4}))?", days)
    written = written or re.fullmatch(r"(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>[a-z]+)(?:,? (?P<year>\d{4}))?", days)
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", days):
            day = date.fromisoformat(days)
        elif written:
            month = _position(written["month"], _MONTHS) + 1
            if not written["year"]:
                raise _UnreadableWhenError("give the year too")
            day = date(int(written["year"]), month, int(written["day"]))
        else:
            return None
    except ValueError:
        raise _UnreadableWhenError("there is no such date") from None
    if not 2000 <= day.year < 3000:
        raise _UnreadableWhenError("check the year")
    return OnDay(clock, day)


def _day_fields(days: str, clocks: list[time]) -> str:
    """The last three fields of a cron expression."""
    if match := re.fullmatch(r"(?:every month|monthly) on the (?:(\d\d?)(?:st|nd|rd|th)|last day)", days):
        if match[1] and not 1 <= int(match[1]) <= 28:
            raise _UnreadableWhenError('not every month has that day; say "the last day", or use cron')
        return f"{match[1] or 'L'} * *"
    if hours := _PARTS_OF_DAY.get(part := re.sub(r"^(?:every|each) ", "", days)):
        if any(clock.hour not in hours for clock in clocks):
            raise _UnreadableWhenError(f"that is not in the {part}; add am or pm")
        return "* * *"
    weekdays = _repeated_days(days, 'say "every" or "next"')
    return f"* * {','.join(str((day + 1) % 7) for day in sorted(weekdays))}"


def spell_out(moment: datetime) -> str:
    """A `when` for one moment, which means the same on whichever day it is read."""
    return f"{moment:%Y-%m-%d at %H:%M:%S}".removesuffix(":00")
