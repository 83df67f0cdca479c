"""The `[[jobs]]` tables. What reads schedules is imported only once there is a job."""

import re
import shlex
from datetime import time
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from watcher.common.times import MINUTE
from watcher.config.fields import (
    Duration,
    HoursOfDay,
    OneOrMore,
    OwnPrompt,
    PositiveDuration,
    Section,
    Text,
    UserPath,
)

PLACEHOLDER = "{topic}"
_LARGEST_POOL = 10_000
_HEADLESS_ONLY = ("cwd", "model", "command", "worktree")
_WORKTREE_ONLY = ("verify", "verify_rounds", "verify_timeout", "remote", "base", "branch_prefix")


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


def _branch_prefix(prefix: str) -> str:
    if not re.fullmatch(r"(?:\w[\w-]*[/.]?)?(?:(?<=[/.])\w[\w-]*[/.]?)*", prefix) or ".lock/" in prefix:
        raise ValueError('git cannot start a branch name with this; write it like "jobs/"')
    return prefix


Argument = Annotated[Text, AfterValidator(_argument)]
Command = Annotated[Text, AfterValidator(_command)]
Prompts = Annotated[tuple[OwnPrompt, ...], OneOrMore]


class JobConfig(Section):
    model_config = ConfigDict(defer_build=True)

    name: Annotated[Text, AfterValidator(_name)]
    when: Annotated[Text, AfterValidator(_when)]
    enabled: bool = True
    timezone: Annotated[Text, AfterValidator(_zone)] | None = None
    blackout: Annotated[tuple[HoursOfDay, ...], OneOrMore] = ()
    active_hours: HoursOfDay | None = None
    random_offset: Duration = 0

    prompt: OwnPrompt | None = None
    prompt_file: UserPath | None = None
    templates: Prompts = ()
    topics: Prompts = ()

    session: Text | None = None
    cwd: UserPath | None = None
    model: Argument | None = None
    command: Annotated[Command, AfterValidator(_words)] | None = None
    timeout: PositiveDuration = 30 * MINUTE

    notify: Literal["always", "trouble"] = "always"
    all_clear: Text | None = None

    worktree: bool = False
    base: Argument = "HEAD"
    branch_prefix: Annotated[str, AfterValidator(_branch_prefix)] = "panesitter/"
    remote: Argument | None = None
    verify: Annotated[tuple[Command, ...], OneOrMore] = ()
    verify_rounds: int = Field(default=2, ge=0, le=20)
    verify_timeout: PositiveDuration = 10 * MINUTE

    @property
    def short_name(self) -> str:
        """Fit for the name of a folder or a branch."""
        return re.sub(r"\W+", "-", self.name).strip("-")[:40] or "job"

    @model_validator(mode="after")
    def _has_one_prompt(self) -> Self:
        if sum(map(bool, (self.prompt, self.prompt_file, self.templates))) != 1:
            raise ValueError("give exactly one of prompt, prompt_file and templates")
        if self.topics and not self.templates:
            raise ValueError(f'topics need templates in place of a prompt, like templates = ["Explain {PLACEHOLDER}"]')
        if any((PLACEHOLDER in template) != bool(self.topics) for template in self.templates):
            raise ValueError(f"give topics and put {PLACEHOLDER} in every template, or do neither")
        if len(self.templates) * len(self.topics) > _LARGEST_POOL:
            raise ValueError(f"templates and topics make over {_LARGEST_POOL:,} prompts; give fewer")
        return self

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if self.session and (key := next((key for key in _HEADLESS_ONLY if getattr(self, key)), None)):
            raise ValueError(f"{key} is for headless jobs; remove either it or session")
        if not self.worktree and (key := next((key for key in _WORKTREE_ONLY if key in self.model_fields_set), None)):
            raise ValueError(f"{key} needs worktree = true")
        if self.worktree and not self.cwd:
            raise ValueError("worktree needs cwd, the folder of a git repository")
        return self

    @model_validator(mode="after")
    def _can_start(self) -> Self:
        from watcher.config.when.grammar import parse_when
        from watcher.config.when.hours import allows
        from watcher.config.when.kinds import EachWindow

        if self.random_offset and not isinstance(parse_when(self.when), EachWindow):
            raise ValueError(
                'random_offset is for when = "each usage window"; try "randomly between 9am and 10am daily"'
            )
        clocks = (time(hour, minute) for hour in range(24) for minute in range(60))
        if not any(allows(clock, self.blackout, self.active_hours) for clock in clocks):
            raise ValueError("blackout and active_hours leave no time of day at which it could start")
        return self
