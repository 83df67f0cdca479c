"""An error, out of the JSON and the wrapping that a gateway and an agent put around it."""

import re
import unicodedata
from functools import lru_cache

from detectors.chinese import is_chinese, with_english_times
from detectors.patterns import lazy_regex
from detectors.text import LONGEST_MESSAGE

_ESCAPE = lazy_regex(r"\\{1,8}(?:u([\da-fA-F]{4})|[nrt]|(?=[\"'/]))")
_WRAPPED_AT_HYPHEN = lazy_regex(r"(?<=\w-) (?=\w)")
_NO_PART_OF_IT = lazy_regex(
    r"\(not your usage limit\)"  # Claude Code says so of any 429 that lacks Anthropic's own headers
    r"|\btimestamp\W{1,4}[\d:. TZ+-]{10,35}"
    r"|(?i:\b(?:request|trace)[ _-]?id)\W{1,4}[A-Za-z\d_-]+"  # a piece of one can look like a status or a window
)
_URL = lazy_regex(r"https?://[\w./?=&%:~+-]*[\w/]", re.ASCII)  # but for its fragment, which may name the error
_COUNTDOWN = lazy_regex(r"(?<=\bin )(?:(\d{1,3})\.)?(\d\d?):(\d\d):(\d\d)\b")  # as .NET prints a span
_WAIT_FIELD = lazy_regex(
    r"(?:retry[_-]?(?:after|delay)|resets?[_-]?(?:in|after|(?=sec)))[_-]?(?:sec(?:ond)?s?|(ms))?[\"']?[:=] ?[\"']?"
    r"(\d{1,9}(?:\.\d{1,9})?)s?(?![\w.:-]\w| ?[a-z])",
    re.IGNORECASE,
)
_IDENTIFIER = lazy_regex(r"\b[A-Za-z_]+\b", re.ASCII)  # with no digit, so not a request's id
_WORD_BREAK = lazy_regex(r"_|(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=64)
def decoded(text: str) -> str:
    """On one line, with escapes undone, and with waits and Chinese times as an English sentence would have them."""
    text = _ESCAPE.sub(_unescaped, text[:LONGEST_MESSAGE])
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    text = _NO_PART_OF_IT.sub("", _WRAPPED_AT_HYPHEN.sub("", text))
    text = _WAIT_FIELD.sub(lambda wait: f" retry in {wait[2]}{wait[1] or 's'} ", text)
    text = _COUNTDOWN.sub(_spans, text)
    return " ".join((with_english_times(text) if is_chinese(text) else text).split())


def as_words(text: str) -> str:
    """Decoded, with no URLs, and with codes such as `DAILY_LIMIT` and `RateLimitError` split into their words."""
    return _IDENTIFIER.sub(lambda name: _WORD_BREAK.sub(" ", name[0]), _URL.sub("", decoded(text)))


def _spans(countdown: re.Match[str]) -> str:
    counts = map(int, countdown.groups("0"))
    return "".join(f"{count}{unit}" for count, unit in zip(counts, "dhms", strict=True) if count) or "0s"


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " " * escape[0][-1].isalpha()
