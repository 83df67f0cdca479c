"""The kinds of value that the config holds."""

import re
from collections.abc import Callable, Iterable
from datetime import time
from pathlib import Path

from watcher.common.hours import Hours, parse_clock
from watcher.common.times import parse_duration
from watcher.config.section import After, Before
from watcher.wording import in_english

# Unicode's white space. Python's own takes in four control characters too.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def one_or_more(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def one_of(choices: Iterable[str]) -> Callable[[object], object]:
    """msgspec would refuse the value too, but would quote it, and not say what to write."""
    *others, last = known = [str(choice) for choice in choices]

    def check(value: object) -> object:
        if value not in known:
            raise ValueError(f"give {', '.join(map(repr, others))} or {last!r}")
        return value

    return check


def whole_number(value: object) -> int:
    """The environment gives it as text."""
    if isinstance(value, bool):  # as 0, `max_per_day = false` would stop every resume
        raise ValueError("give a whole number, or leave it out; this is not a switch")
    try:
        return int(value if isinstance(value, int) else re.sub(r"\.0+$", "", str(value).strip()))
    except ValueError:
        raise ValueError("give a whole number") from None


def percentage(value: object) -> float:
    try:
        return float(str(value).strip().removesuffix("%"))
    except ValueError:
        raise ValueError("give a percentage, like 20") from None


def _switch(value: object) -> bool:
    word = (f"{value:.17g}" if isinstance(value, float) else str(value)).lower()
    is_on = word in ("true", "t", "yes", "y", "on", "1")
    if not is_on and word not in ("false", "f", "no", "n", "off", "0"):
        raise ValueError("give true or false")
    return is_on


def _utf8(text: str) -> str:
    """The environment can hold any bytes."""
    if text.encode(errors="replace").decode() != text:
        raise ValueError("this is not UTF-8 text")
    return text


def _stripped(text: str) -> str:
    return text.strip(_SPACES)


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("this is empty; give it a value")
    return text


def _seconds(value: object) -> float:
    return parse_duration(str(value))


def _positive(seconds: float) -> float:
    if seconds < 0.05:
        raise ValueError('this must be at least 50ms; try "1s"')
    return seconds


def _pattern(pattern: str) -> str:
    from detectors.rules import check_pattern

    check_pattern(pattern)
    return pattern


def _own_prompt(text: str) -> str:
    """Text that the config itself holds may be a command or name files: the user wrote it there."""
    from watcher.policy import prompts

    try:
        cleaned = prompts.clean(text)
    except prompts.UnfitTextError as error:
        raise ValueError(in_english(error.reason)) from None
    if not cleaned or len(cleaned) > prompts.MAX_LENGTH:
        raise ValueError(f"give between 1 and {prompts.MAX_LENGTH:,} characters of text")
    return cleaned


def _folder(value: object) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ValueError('give a path in quotes, like "~/project"')
    try:
        # A service has no current folder of the user's choosing, so relative paths start at home.
        return Path.home() / Path(str(value).strip()).expanduser()
    except RuntimeError:
        raise ValueError(f"{value} names a user who does not exist; did you mean ~/?") from None


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise ValueError("give an address that starts with http:// or https://")
    return url


def _time_of_day(value: object) -> time:
    try:
        return parse_clock(str(value).strip().lower())
    except ValueError:
        raise ValueError('give a time of day, like "07:30" or "7am"') from None


def _hours(value: object) -> Hours:
    return Hours.parse(str(value))


Switch = Before[bool, _switch]
Duration = Before[float, _seconds]
PositiveDuration = After[Duration, _positive]
HoursOfDay = Before[Hours, _hours]
TimeOfDay = Before[time, _time_of_day]
Stripped = After[After[str, _utf8], _stripped]
Text = After[Stripped, _not_empty]
Pattern = After[After[After[str, _utf8], _not_empty], _pattern]
OwnPrompt = After[Stripped, _own_prompt]
UserPath = Before[Path, _folder]
WebAddress = After[Stripped, _web_address]
