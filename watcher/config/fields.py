"""The kinds of value that the config holds."""

import re
from datetime import time
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, PlainValidator, StringConstraints

from watcher.common.hours import Hours, parse_clock
from watcher.common.times import parse_duration
from watcher.policy import prompts
from watcher.wording import in_english


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, str_strip_whitespace=True)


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


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Duration = Annotated[float, BeforeValidator(_seconds)]
PositiveDuration = Annotated[Duration, AfterValidator(_positive)]
HoursOfDay = Annotated[Hours, PlainValidator(lambda value: Hours.parse(str(value)))]
TimeOfDay = Annotated[time, PlainValidator(_time_of_day)]
Text = Annotated[str, StringConstraints(min_length=1)]
Pattern = Annotated[str, StringConstraints(min_length=1, strip_whitespace=False), AfterValidator(_pattern)]
OwnPrompt = Annotated[str, AfterValidator(_own_prompt)]
UserPath = Annotated[Path, PlainValidator(_folder)]
OneOrMore = BeforeValidator(_listed)
WebAddress = Annotated[str, AfterValidator(_web_address)]
