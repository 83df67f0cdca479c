"""Turns a phrase into words.

A table maps each code to a whole sentence or clause, or to a singular and a plural that the parameter `n` chooses
between, as in gettext. A placeholder can name a form: `{wait:duration}`, `{at:clock}`, `{at:moment}`, or
`{reason:sentence}` for a clause that stands alone.
"""

import re
import time
from functools import lru_cache
from string import Formatter
from typing import Any

from watcher.common.errors import UserError
from watcher.common.phrases import JOINED, Phrase, Text, phrase
from watcher.common.text import capitalised
from watcher.wording import (
    alerts,
    backlog,
    backlog_bot,
    backlog_schedules,
    command_line,
    hosts,
    jobs,
    jumping,
    next_steps,
    operations,
    pages,
    policy,
    projects,
    questions,
    quota,
    records,
    report,
    status,
    telegram,
    terminal,
    watcher,
)
from watcher.wording.language import ENGLISH, speaking, spoken, template
from watcher.wording.punctuation import FULL_STOP, SEPARATORS
from watcher.wording.times import ClockFormat, format_clock, format_duration, format_moment

TABLES = [
    each.SENTENCES
    for each in (
        alerts,
        backlog,
        backlog_bot,
        backlog_schedules,
        command_line,
        hosts,
        jobs,
        jumping,
        next_steps,
        operations,
        pages,
        policy,
        projects,
        questions,
        quota,
        records,
        report,
        status,
        telegram,
        terminal,
        watcher,
    )
]
_SENTENCES = {code: template for table in TABLES for code, template in table.items()}
# Another machine can send a phrase that multiplies its parts.
_LONGEST_PART, _LONGEST_SEPARATOR = 100_000, 10

TYPED_ON = "typed_on"
"""A parameter of any phrase: the host on which its local commands have to be typed."""
_LOCAL_COMMAND = re.compile(r"`panesitter (?:backlog|doctor|explain|init|jobs|log|service|watch|web)\b[^`]*`")


def has_local_command(code: str) -> bool:
    """Whether its sentence names a command that does not reach other machines."""
    return bool(_LOCAL_COMMAND.search("".join(_SENTENCES.get(code, ""))))


@lru_cache(maxsize=512)
def _pieces(sentence: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    """Each is some words, and the name, form and conversion of the placeholder that follows them, if one does."""
    return tuple(Formatter().parse(sentence))


def _written(value: Any, form: str | None, conversion: str | None, now: float, clock: ClockFormat) -> str:
    if conversion:
        value = Formatter().convert_field(value, conversion)
    match form:
        case "" | None:
            return format(value)
        case "duration":
            return format_duration(value)
        case "clock":
            return clock(value, now)
        case "moment":
            return format_moment(value, now, clock)
        case "sentence":
            # A clause may end in an abbreviation, as German's durations do.
            return capitalised(value).removesuffix(".") + template(FULL_STOP, ".")
    return _as_local_number(format(value, form)) if isinstance(value, int | float) else format(value, form)


def _as_local_number(english: str) -> str:
    if (language := spoken()) == ENGLISH:
        return english
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return english.translate({ord(","): get_group_symbol(language), ord("."): get_decimal_symbol(language)})


def say(text: Text, now: float | None = None, clock: ClockFormat = format_clock) -> str:
    """In the user's language. Moments are worded as seen from `now`. A reader in another zone brings a `clock`."""
    if isinstance(text, str):
        return text
    try:
        return _fill(text.code, text.params, time.time() if now is None else now, clock)
    except Exception:
        # A stored phrase may be damaged, or from another release. It shows as itself, and holds up nothing.
        return text.code


def _fill(code: str, params: dict[str, Any], now: float, clock: ClockFormat) -> str:
    if code == JOINED:
        separator = str(params["separator"])[:_LONGEST_SEPARATOR]
        separator = template(SEPARATORS[separator], separator) if separator in SEPARATORS else separator
        *parts, last = (say(part, now, clock) for part in params["parts"])
        # A Chinese full stop brings its own space.
        return "".join(part if separator == " " and part.endswith("。") else part + separator for part in parts) + last
    sentence = template(code, _SENTENCES[code], params.get("n"))
    if TYPED_ON in params:
        there = phrase("host.command_there", command=r"\g<0>", host=f"{{{TYPED_ON}}}")
        sentence = _LOCAL_COMMAND.sub(say(there), sentence)
    # Each is worded once. A sentence may name one twice, which would double the work at every level of nesting.
    said = {name: say(v, now, clock)[:_LONGEST_PART] if isinstance(v, Phrase) else v for name, v in params.items()}
    return "".join(
        words if name is None else words + _written(said[name], form, conversion, now, clock)
        for words, name, form, conversion in _pieces(sentence)
    )


def in_english(text: Text) -> str:
    """For the log, and for what is typed to an agent."""
    with speaking(ENGLISH):
        return say(text)


class WordedError(UserError):
    """One that an alert, the bot or a page can show, and so keeps its phrase."""

    def __init__(self, text: Text) -> None:
        super().__init__(in_english(text))
        self.text = text


def text_of(error: Exception) -> Text:
    return error.text if isinstance(error, WordedError) else str(error)
