"""What `[[jobs]]` and `[[backlogs]]` have in common. What reads schedules is imported only once there is one."""

import re
import shlex
from datetime import time, tzinfo
from typing import Annotated

from msgspec import Meta

from watcher.common.times import MINUTE, local_zone
from watcher.config.fields import (
    Duration,
    HoursOfDay,
    PositiveDuration,
    Switch,
    Text,
    one_or_more,
    whole_number,
)
from watcher.config.section import After, Before, Section


def _name(name: str) -> str:
    if len(name) > 60 or name.startswith("-") or not name.isprintable():
        raise ValueError("give a name of up to 60 characters, on one line, that does not start with -")
    return name


def _when(text: str) -> str:
    from watcher.config.when.grammar import parse_when

    parse_when(text)
    return text


def _zone(name: str) -> str:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f'{name[:40]!r} is not a time zone; write it like "Europe/Berlin"') from None
    return name


def _argument(text: str) -> str:
    if text.startswith("-") or not text.isprintable():
        raise ValueError(f"{text[:40]!r} would be read as an option, or is not one line")
    return text


def _command(text: str) -> str:
    if text.startswith("-") or "\0" in text:
        raise ValueError(f'{text[:40]!r} is not a command; write each one whole, like "pytest -q"')
    return text


def _words(text: str) -> str:
    shlex.split(text)
    return text


Name = After[Text, _name]
When = After[Text, _when]
Argument = After[Text, _argument]
Command = After[Text, _command]


class WorkConfig(Section, frozen=True, kw_only=True):
    name: Name
    enabled: Switch = True
    timezone: After[Text, _zone] | None = None
    blackout: Before[tuple[HoursOfDay, ...], one_or_more] = ()
    active_hours: HoursOfDay | None = None

    model: Argument | None = None
    command: After[Command, _words] | None = None
    timeout: PositiveDuration = 30 * MINUTE

    base: Argument = "HEAD"
    remote: Argument | None = None
    verify: Before[tuple[Command, ...], one_or_more] = ()
    verify_rounds: Before[Annotated[int, Meta(ge=0, le=20)], whole_number] = 2
    verify_timeout: PositiveDuration = 10 * MINUTE

    when: When | None = None
    random_offset: Duration = 0

    @property
    def short_name(self) -> str:
        """Fit for the name of a folder or a branch."""
        return re.sub(r"\W+", "-", self.name).strip("-")[:40] or "job"

    @property
    def zone(self) -> tzinfo:
        from zoneinfo import ZoneInfo

        return ZoneInfo(self.timezone) if self.timezone else local_zone()

    def __post_init__(self) -> None:
        self._has_hours()
        self._offset_has_a_window()

    def _has_hours(self) -> None:
        from watcher.config.when.hours import allows

        clocks = (time(hour, minute) for hour in range(24) for minute in range(60))
        if not any(allows(clock, self.blackout, self.active_hours) for clock in clocks):
            raise ValueError("blackout and active_hours leave no time of day at which it could start")

    def _offset_has_a_window(self) -> None:
        from watcher.config.when.grammar import parse_when
        from watcher.config.when.kinds import EachWindow

        if self.random_offset and not (self.when and isinstance(parse_when(self.when), EachWindow)):
            raise ValueError(
                'random_offset is for when = "each usage window"; try "randomly between 9am and 10am daily"'
            )
