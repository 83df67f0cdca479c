"""Turns a phrase into words.

A table maps each code to a whole sentence or clause, or to a singular and a plural that the parameter `n` chooses
between, as in gettext. A placeholder can name a form: `{wait:duration}`, `{at:clock}`, `{at:moment}`, or
`{reason:sentence}` for a clause that stands alone.
"""

import time
from string import Formatter
from typing import Any

from watcher.common.errors import UserError
from watcher.common.phrases import JOINED, Phrase, Text
from watcher.wording import alerts, jobs, operations, pages, policy, status, telegram, watcher
from watcher.wording.times import format_clock, format_duration, format_moment

TABLES = [each.SENTENCES for each in (alerts, jobs, operations, pages, policy, status, telegram, watcher)]
_SENTENCES = {code: template for table in TABLES for code, template in table.items()}


class _Forms(Formatter):
    def __init__(self, now: float) -> None:
        self._now = now

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Phrase):
            value = say(value, self._now)
        match format_spec:
            case "duration":
                return format_duration(value)
            case "clock":
                return format_clock(value, self._now)
            case "moment":
                return format_moment(value, self._now)
            case "sentence":
                return f"{value[:1].upper()}{value[1:]}."
        return format(value, format_spec)


def say(text: Text, now: float | None = None) -> str:
    """Moments are worded as seen from `now`."""
    if isinstance(text, str):
        return text
    params: dict[str, Any] = text.params
    if text.code == JOINED:
        return str(params["separator"]).join(say(part, now) for part in params["parts"])
    # Stored phrases outlive releases, so a code that has gone shows as itself.
    template = _SENTENCES.get(text.code, text.code)
    if not isinstance(template, str):
        template = template[params["n"] != 1]
    return _Forms(time.time() if now is None else now).vformat(template, (), params)


class WordedError(UserError):
    """One that an alert, the bot or a page can show, and so keeps its phrase."""

    def __init__(self, text: Text) -> None:
        super().__init__(say(text))
        self.text = text


def text_of(error: Exception) -> Text:
    return error.text if isinstance(error, WordedError) else str(error)
