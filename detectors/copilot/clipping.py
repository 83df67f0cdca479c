"""Copilot wraps an error as if it had no scroll bar, so the bar hides up to two characters of each long row."""

import re
from collections.abc import Sequence

from detectors.patterns import lazy_regex
from detectors.text import unwrap

_CUT = "\ue000"  # stands where something may be hidden
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
# The words that a limit and its reset are read from.
_WORDS = (
    "in|on|at|to|and|for|your|rate|limit|usage|quota|reached|exceeded|weekly|session|that|restricts|reset|try|again"
    f"|retry|after|wait|days|hours|minutes|seconds|Rate|Usage|Limit|AM|PM|{_MONTHS}"
).split("|")
_LAST_WORD = lazy_regex(rf"(?<!\S)([A-Za-z]+){_CUT}")
_HIDDEN_IN = lazy_regex(rf"\b(again|reset) {_CUT} (?=\d+ ?[dhms])")
_CUT_YEAR = lazy_regex(rf"(?<=\d, )20\d?{_CUT} ")
# Nothing can be missing from these: a closed bracket, no seconds, or a count that another digit would make too large.
_ENDS_WHOLE = lazy_regex(rf"(\)\.?|\dm0s?|(?<![\d.])\d\d\d?(?={_CUT} (?:hours|minutes))) ?{_CUT}")
_LONG_WINDOW = lazy_regex(rf"(?:week|month).* 1[0-6]{_CUT} hours")  # which may be 100 to 168
_ZONE = r"\((?!Req|http)\S*"
_PIECE = rf"\d[\w:.{_CUT}]*|{_ZONE}|(?:days?|hours?|minutes?|seconds?|and|at|[AP]M|{_MONTHS})\b|{_CUT}"
_TIME = lazy_regex(
    rf"\b((?:again|resets?|retry|wait|until|after|in|on|at){_CUT}? )((?:{_PIECE})(?:[ ,]*(?:{_PIECE}))*+)"
)
_MAY_END_A_NUMBER = lazy_regex(rf"(?<=\d)(?<!:\d\d)(?<!20\d\d)(?<!hours \d\d){_CUT}")
_WHOLE_TIME = lazy_regex(
    r"(?:\d+ (?:day|hour|minute|second)s?,? ?(?:and )?)+|(?:\d+[hm])*[\d.]+s\.?"
    rf"|(?:{_MONTHS}) \d\d?, (?:\d{{4}} )?(?:at )?\d\d?:\d\d [AP]M"
)


def mended(rows: Sequence[str], edge: int) -> str:
    """One error as one line, from rows that show `edge` columns. A time that may have lost a part becomes `…`."""
    marked = [row + {edge: _CUT, edge - 1: f" {_CUT}"}.get(len(row), "") for row in rows]
    text = _LAST_WORD.sub(_completed, unwrap(marked, edge + 100))
    if not _LONG_WINDOW.search(text):
        text = _ENDS_WHOLE.sub(lambda found: found[1] + "s" * found[1].endswith("m0"), text)
    text = _TIME.sub(_unless_cut, _HIDDEN_IN.sub(r"\1 in ", _CUT_YEAR.sub("", text)))
    return _unmarked(text)


def _completed(found: re.Match[str]) -> str:
    shown = found[1]
    fitting = (word for word in _WORDS if word.startswith(shown) and len(word) <= len(shown) + 2)
    if shown == "a" and not found.string[found.end() :].lstrip()[:1].isdigit():
        return found[0]
    is_whole = shown in (*_WORDS, "the", "day", "hour", "minute", "second")
    return (shown if is_whole else next(fitting, shown)) + _CUT


def _unless_cut(found: re.Match[str]) -> str:
    cue, time = found.groups()
    is_whole = _CUT not in time or _WHOLE_TIME.fullmatch(_unmarked(_MAY_END_A_NUMBER.sub("?", time)))
    return found[0] if is_whole else f"{cue}…"


def _unmarked(text: str) -> str:
    return " ".join(text.replace(_CUT, "").split())
