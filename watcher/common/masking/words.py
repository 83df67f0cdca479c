"""Telling what a person wrote from what a generator made."""

import math
import re
import string

from detectors.patterns import lazy_regex

# Never taken for a password, or for a piece of one, where they could start a command.
_PROGRAM = lazy_regex(
    r"rm|rmdir|mv|cp|ln|dd|mkfs[\w.]*|shred|truncate|chmod|chown|mkdir|touch|tee|cat|echo|printf|sed|awk|find|xargs"
    r"|ls|cd|grep|tar|kill|pkill|killall|reboot|shutdown|halt|poweroff|systemctl|crontab|sudo|su|env|eval|exec|export"
    r"|source|(?:ba|da|z)?sh|python[\d.]*|pip\d?|perl|ruby|node|npm|npx|make|git|docker|kubectl|terraform|curl|wget"
    r"|ssh|scp|rsync|nc|base64|sqlite3|psql"
)
_PATH = lazy_regex(r"(?:~|\.\.?)/\S*|/(?:[a-z]{3,}|Users|Volumes)(?:/\S*|\.\w+)|/(?:tmp|etc|usr|var|home|root|opt|srv)")
_SYNTAX = lazy_regex(
    r"--?[a-z]+(?:-[a-z]+){0,3}(?:=.*)?|[a-z+]+://.*|\$[{A-Z_].*|[A-Z][A-Z_]{2,}=[^=].*|\W{1,3}|[-+=]+"
)
_NAME_PART = lazy_regex(r"(?:[A-Z]?[a-z]+|[A-Z]+|[a-z]*(?:[A-Z][a-z]{2,})+)?\d*|[a-z]?\d[a-z]+")
_SEPARATORS = lazy_regex(r"[-_./:@=,]")
_IDENTIFIER = lazy_regex(r"[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

# A model of names. Its kinds of character are small letters, capitals, digits and separators.
_KINDS = {"a": string.ascii_lowercase, "A": string.ascii_uppercase, "0": string.digits, "-": "-_"}
_KIND_OF = {char: kind for kind, chars in _KINDS.items() for char in chars}
_CHANCE_AFTER = {
    "a": {"a": 0.80, "A": 0.09, "0": 0.03, "-": 0.08},
    "A": {"a": 0.60, "A": 0.28, "0": 0.08, "-": 0.04},
    "AA": {"a": 0.03, "A": 0.80, "0": 0.04, "-": 0.13},
    "0": {"a": 0.08, "A": 0.25, "0": 0.45, "-": 0.22},
    "-": {"a": 0.55, "A": 0.30, "0": 0.12, "-": 0.03},
}
_BITS_AFTER = {past: {kind: -math.log2(odds) for kind, odds in row.items()} for past, row in _CHANCE_AFTER.items()}
# The commonest letter first, and each a ninth rarer than the one before.
_BITS = {letter: math.log2(8.6 * (9 / 8) ** rank) for rank, letter in enumerate("etasrionlcdpumfhgbvywxkzqj")}
_BITS |= dict.fromkeys(string.digits, math.log2(10))
_BENEFIT_OF_DOUBT = 7
"""In bits: one meets far more names than keys."""


def is_path(word: str) -> bool:
    return bool(_PATH.fullmatch(word))


def is_program(word: str) -> bool:
    return bool(_PROGRAM.fullmatch(word))


def can_run(word: str) -> bool:
    """A well-known program, or a path."""
    return is_program(word) or is_path(word)


def is_part_of_command(word: str) -> bool:
    """What can run, and also an option, an address, a variable or an operator."""
    return can_run(word) or bool(_SYNTAX.fullmatch(word))


def is_identifier(word: str) -> bool:
    """A commit hash or a UUID."""
    return bool(_IDENTIFIER.fullmatch(word))


def is_readable(word: str) -> bool:
    """A part of a command, and also any plain word, name or identifier."""
    if not word.isascii() or is_part_of_command(word) or is_identifier(word):
        return True
    parts = _SEPARATORS.split(word.strip("!?()[]{}*"))
    if all(len(part) <= 64 and _NAME_PART.fullmatch(part) for part in parts):
        return len(word) < 10 or not looks_random(word)
    return len(word) >= 16 and _randomness(word) < -_BENEFIT_OF_DOUBT


def looks_random(word: str) -> bool:
    return _randomness(word) > _BENEFIT_OF_DOUBT


def _randomness(word: str) -> float:
    """By how many bits it is likelier to be a draw from the kinds of character that it holds than to be a name."""
    as_name, past, kinds = 0.0, "-", set()
    for char in word:
        kind = _KIND_OF.get(char, "-")
        as_name += _BITS_AFTER[past][kind] + _BITS.get(char.lower(), 1)
        past = "AA" if kind == "A" == past[0] else kind
        kinds.add(kind)
    return as_name - len(word) * math.log2(sum(len(_KINDS[kind]) for kind in kinds) or 1)
