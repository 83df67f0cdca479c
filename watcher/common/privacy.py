"""Keeps our secrets, and things shaped like other people's, out of whatever is shown, stored or started."""

import os
import re
from functools import lru_cache

MASK = "[masked]"
_OUR_VARIABLES = ("TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID")
_BOT_TOKEN = re.compile(r"(?<!\d)\d{5,16}(?::|%3A)[\w-]{30,}")
_KEY_SHAPED = re.compile(
    r"""
    -----BEGIN[A-Z ]{0,30}PRIVATE[ ]KEY-----[\s\S]*?(?:-----END[A-Z ]{0,40}-----|\Z)
    | \b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|npm|pypi|hf)[-_][\w-]{16,}
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b | \bAIza[\w-]{30,} | \beyJ[\w-]{8,}\.[\w.-]{8,}
    | (?<![\w+-])(?:[A-Za-z0-9+]*+[_-])*?(?=[A-Za-z+]{0,64}\d)(?=[\d+]{0,64}[A-Za-z])[A-Za-z0-9+]{32,}[\w+-]*
    """,
    re.VERBOSE | re.ASCII,
)
_LABELLED = re.compile(
    r"""
    ( (?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)["']?(?:=|:[ ]?(?=["']|[^\s\d]{0,64}\d))["']?
    | --(?:password|token|secret|api-key)[ ] | \bbearer[ ] | authorization:[ ]?basic[ ] ) [^\s"']{6,}
    | (://[^\s/:@]{0,64}:) [^\s/@]{1,256} (?=@)
    """,
    re.VERBOSE | re.IGNORECASE,
)

# A screen breaks a key over rows. Its pieces are words that mix cases, or letters and digits.
_PIECE = rf"{re.escape(MASK)}|(?<![\w+/=-])(?=[\w+/=-]*?(?:[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]))[\w+/=-]++"
_PIECES = re.compile(rf"(?:{_PIECE})(?:[\s│]++(?:{_PIECE}))*+", re.ASCII)

_secrets: set[str] = set()


def keep_secret(*values: str) -> None:
    # Anything shorter would mask ordinary words.
    _secrets.update(value for value in values if len(value) >= 8)


def holds_secret(text: str) -> bool:
    return any(secret in text for secret in _secrets)


def redact(text: str) -> str:
    """Remove our own secrets."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return _BOT_TOKEN.sub(MASK, text)


@lru_cache(maxsize=1)
def _wrapped(secrets: frozenset[str]) -> re.Pattern[str]:
    """Matches our secrets even where a screen breaks them over rows."""
    longest_first = sorted(secrets, key=len, reverse=True)
    return re.compile("|".join(r"\s*".join(map(re.escape, secret)) for secret in longest_first))


def mask(text: str) -> str:
    """Remove our own secrets and anything shaped like a key: for text that is stored or leaves the machine."""
    if _secrets:
        text = _wrapped(frozenset(_secrets)).sub(MASK, text)
    text = _LABELLED.sub(lambda match: (match[1] or match[2]) + MASK, _KEY_SHAPED.sub(MASK, redact(text)))
    return _PIECES.sub(_mask_broken_key, text)


def _mask_broken_key(pieces: re.Match[str]) -> str:
    words = re.findall(r"[^\s│]+", pieces[0])
    is_key = MASK in words or any(map(_looks_random, words))
    return re.sub(r"[^\s│]+", MASK, pieces[0]) if is_key else pieces[0]


def _looks_random(word: str) -> bool:
    """Random text changes between small letters, capitals and digits far more often than a name does."""
    if len(word) < 16:
        return False
    mixed = all(re.search(kind, word) for kind in ("[a-z]", "[A-Z]", r"\d"))
    runs = len(re.findall(r"[a-z]+|[A-Z]+|\d+", word))
    return (mixed and runs > len(word) / 2) or bool(re.fullmatch("[0-9a-f]{20,}", word))


def child_environment() -> dict[str, str]:
    """Our environment without our secrets. An agent's own variables pass through."""
    return {name: value for name, value in os.environ.items() if name not in _OUR_VARIABLES and not holds_secret(value)}
