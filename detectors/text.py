"""Rows of a screen back into the text that was wrapped to make them."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence

from detectors.chinese import HAN
from detectors.patterns import lazy_regex

LONGEST_MESSAGE = 2000
_WIDEST_MARGIN = 10  # columns that an agent leaves free to the right of a message
_ROWS_MEASURED = 12
_ANSWER_LINES = 12
_GIST_HEAD, _GIST_TAIL = 1500, 1000  # well beyond what an alert quotes, so that no password there has lost its label

# A terminal wraps in mid-word. These are the words that a limit and its reset are read from.
_KEY_WORD = lazy_regex(
    r"usage|limit|again|reached|resets?|session|weekly|days?|hours?|minutes?|[ap]m"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|[012]?\d(?::\d\d)?(?:[ap]m)?|20\d\d|[123]?\d(?:st|nd|rd|th)",
    re.IGNORECASE,
)
_UNSPACED = lazy_regex(rf'":|://|\\u[\da-f]{{4}}|[{HAN}]')
_MAY_BE_A_KEY = lazy_regex(r"[\w.-]{20}", re.ASCII)
_MAY_NOT_SHOW = lazy_regex(r"[\s\u200b-\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_BORDER = lazy_regex(r"[─━═╌▔▀▄╭╮╰╯│ ]*")
_TICKING = lazy_regex(r"^[●⏺•◦]|(?<![\w.])\d{1,4}(?:\.\d{1,3})?(?:ms|[smh])\b|[⠀-⣿]", re.MULTILINE)
_FIRST_OPTION = lazy_regex(r" *(?:[❯›●>] +)?1\. ")
_CURSOR = lazy_regex(r" *[❯›●] ")


def unwrap(rows: Sequence[str], width: int) -> str:
    """One message as one line."""
    text, previous = "", ""
    edge = max([width - _WIDEST_MARGIN, *map(width_of, rows[:_ROWS_MEASURED])]) if len(rows) > 1 else width
    for row in rows:
        if not (words := row.split()):
            continue
        tail, head = text.rpartition(" ")[2], words[0]
        was_full = width_of(previous + head[0]) > edge
        is_split = (
            text.endswith("://")
            or (len(previous) >= width and _splits_word(tail, head))
            or (was_full and _splits_run(tail, head, edge - row.index(head)))
        )
        if text and not is_split:
            text += " "
        text, previous = text + " ".join(words), row
        if len(text) > LONGEST_MESSAGE:
            break
    return text[:LONGEST_MESSAGE]


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _splits_run(tail: str, head: str, room: int) -> bool:
    """JSON, URLs and Chinese go on without spaces, and what is longer than a row is cut wherever the row ends."""
    if _MAY_BE_A_KEY.match(head):
        return False  # glued to its label, it might not be masked
    return bool(_UNSPACED.search(tail + head)) and width_of(tail + head) > room


def _splits_word(tail: str, head: str) -> bool:
    return bool(_KEY_WORD.fullmatch((tail + head).strip(".,()")))


def squeeze(text: str) -> str:
    """Text without what an input box may add, drop or hide: white space, joiners, variants and skin tones."""
    return _MAY_NOT_SHOW.sub("", unicodedata.normalize("NFC", text))


def letters(text: str) -> str:
    """What stays of a text when it is wrapped, and its Markdown is drawn on a screen."""
    return re.sub(r"[\W_]+", "", text)


def lines(rows: Iterable[str]) -> str:
    """The rows that hold text, without their margins."""
    return "\n".join(text for row in rows if (text := " ".join(row.split())))


def last_lines(rows: Iterable[str]) -> str:
    return "\n".join([row for row in rows if row.strip()][-_ANSWER_LINES:])


def fingerprint(rows: Iterable[str]) -> str:
    """Differs when the last rows do, timers and blinking bullets aside."""
    steady = "".join(_TICKING.sub("", last_lines(rows)).split())
    return f"{zlib.crc32(steady.encode(errors='replace')):08x}"


def is_border(row: str) -> bool:
    return bool(row) and bool(_BORDER.fullmatch(row))


def gist(rows: Sequence[str], width: int) -> str:
    """What a dialog asks: its text above the options, which change as the cursor moves."""
    starts = [index for index, row in enumerate(rows) if _FIRST_OPTION.match(row)]
    starts = starts or [index for index, row in enumerate(rows) if _CURSOR.match(row)]
    asked = _paragraphs(rows[: starts[-1]] if starts else rows, width)
    asked = asked or _paragraphs([_CURSOR.sub("", row, count=1) for row in rows], width)
    return asked if len(asked) <= _GIST_HEAD + _GIST_TAIL else f"{asked[:_GIST_HEAD]} … {asked[-_GIST_TAIL:]}"


def _paragraphs(rows: Sequence[str], width: int) -> str:
    parts, previous = [], ""
    for row in rows:
        words = [] if is_border(row) else row.split()
        if words:
            was_wrapped = previous and len(previous) + len(words[0]) >= width - 4
            parts += [" " if was_wrapped else "\n", " ".join(words)]
        previous = row if words else ""
    return "".join(parts[1:])
