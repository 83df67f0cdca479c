"""How far a password goes, once something has said where it starts. Nothing that a shell would run is a part of it."""

import re
from typing import NamedTuple

from detectors.patterns import lazy_regex
from watcher.common.masking.words import can_run, is_path
from watcher.common.masking.wrapping import Span, starts_line

_LONGEST_QUOTE = 1000
_LOOK_BACK = 300
_QUOTED = lazy_regex(
    rf"""
    \\"((?:[^"\\]|\\[^"]){{0,{_LONGEST_QUOTE}}}+)\\"
    | [bfru]?"((?:[^"\\]|\\.){{0,{_LONGEST_QUOTE}}}+)"
    | [$bfru]?'((?:[^']|'\\''){{0,{_LONGEST_QUOTE}}}+)'
    | ["']([^"'\n…]{{1,{_LOOK_BACK}}}+)(?=…)  # cut short by the screen
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING = lazy_regex(r"""\\?["']|[$bfru]["'](?=\w|[{\[(\\^])""")
_BARE = lazy_regex(r"""(?:[^\s│;&|<>()`"'\\$]|\$(?![({])|\\[^\n"'nr]){1,300}+""")
_UNBROKEN = lazy_regex(r"""[^\s│`"']{1,200}+(?=[ \t│]{0,200}+(?:\n|\Z))""")
_VARIABLE = lazy_regex(r"\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d|env:\w+)|%\w+%|\{\{.*|\{[a-z_.!]*\}.*|%s|\.[*+].*|<[\w -]+>")
_SUBSTITUTION = lazy_regex(r"\$[({]|`|[<>]\(")
_AFTER_OPERATOR = lazy_regex(r"[;&|<>\n]++[\s│(\\]*+(?=(?P<word>[^\s;&|<>)]*+)(?P<option>\s+[-/~.])?)")
_QUOTE_MARK = lazy_regex(r"""\\.|(?P<stray>(?<=\w)(?:'(?:s|t|d|m|re|ll|ve)\b|["'](?=[\s,:})\]]|$)))|["']""")
_READS_AGAIN = lazy_regex(r"\b(?:eval|ssh|watch)\s[^;&|\n]*\Z")
_OPTION = lazy_regex(r"--|-[a-z]|-[A-Z\d]?$")
_NAME = lazy_regex(r"[a-z][a-z_.-]*")


class Value(NamedTuple):
    span: Span
    text: str
    is_quoted: bool


def value_at(text: str, start: int, *, ends_line: bool = False) -> Value | None:
    """None if there is only a reference to a secret. With `ends_line`, as in YAML, it may hold a shell's operators."""
    opening = _OPENING.match(text, start)
    quoted = opening and _QUOTED.match(text, start)
    if quoted and _is_one_string(text, quoted):
        start, end = quoted.span(quoted.lastindex or 0)
        end = start + _before_commands(text[start:end])
    elif ends_line and not opening and (rest := _UNBROKEN.match(text, start)):
        end = start + _before_commands(rest[0], any_name=True)
    elif bare := _BARE.match(text, opening.end() if opening else start):
        word = bare[0].partition("\\ ")[0] if "\\ " in bare[0] and _is_read_again(text, start) else bare[0]
        start, end = bare.start(), bare.start() + _before_commands(word, any_name=True)
    else:
        return None
    value = text[start:end]
    if not opening:
        value = _without_punctuation(value)
    is_literal = text[start - 1 : start] == "'" and re.fullmatch(r"\$[a-z]+", value)
    if not value.strip("$*•…. \\") or (_VARIABLE.fullmatch(value) and not is_literal) or is_path(value):
        return None
    return Value((start, start + len(value)), value, bool(opening))


def value_after(text: str, gap: Span, *, ends_line: bool = False, is_required: bool = False) -> Value | None:
    """The next word, unless it is an option or may start the next command."""
    value = value_at(text, gap[1], ends_line=ends_line)
    if value is None or value.is_quoted or gap[0] == gap[1]:
        return value
    if _OPTION.match(value.text) or can_run(value.text):
        return None
    is_expected = is_required or not _NAME.fullmatch(value.text)
    return None if starts_line(text, gap, value.text, is_expected=is_expected) else value


def _is_one_string(text: str, quoted: re.Match[str]) -> bool:
    """In `echo "password="; rm x; echo ""` the first quote ends a string, and what is between the two runs."""
    body, mark = quoted[quoted.lastindex or 0], quoted[0].lstrip("$bfru")[0]
    if body != body.strip() or text[quoted.end() : quoted.end() + 1].isalnum():
        return False
    if still_open := open_quotes(_line_before(text, quoted.start())):
        return mark not in still_open and not any(outer in body for outer in still_open)
    return not _is_read_again(text, quoted.start())


def _is_read_again(text: str, position: int) -> bool:
    """By a second shell, which gets it without its quotes."""
    return bool(_READS_AGAIN.search(_line_before(text, position)))


def _line_before(text: str, position: int) -> str:
    return text[max(position - _LOOK_BACK, 0) : position].rpartition("\n")[2]


def open_quotes(text: str) -> list[str]:
    """The quotes that are open at the end of a text, the outermost first."""
    marks: list[str] = []
    for found in _QUOTE_MARK.finditer(text):
        mark = found[0][0]
        if mark in marks:
            del marks[marks.index(mark) :]
        elif mark != "\\" and not found["stray"]:
            marks.append(mark)
    return marks


def _before_commands(value: str, *, any_name: bool = False) -> int:
    """Its length up to the first thing that looks like a command. Quotes do not stop every shell from running one."""
    if substitution := _SUBSTITUTION.search(value):
        value = value[: substitution.start()]
    for found in _AFTER_OPERATOR.finditer(value):
        is_name = any_name and _NAME.fullmatch(found["word"])
        if can_run(found["word"]) or found["option"] or is_name:
            return len(value[: found.start()].rstrip(" │"))
    return len(value)


def _without_punctuation(value: str) -> str:
    """Such as ends a sentence, an item or the brackets around it."""
    closing = "".join(close for opening, close in ("[]", "{}") if opening not in value)
    return value.rstrip(",.…" + closing)
