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
    | (?<![A-Za-z0-9+])(?=[A-Za-z+]{0,64}\d)(?=[\d+]{0,64}[A-Za-z])[A-Za-z0-9+]{32,}
    """,
    re.VERBOSE,
)
_LABELLED = re.compile(
    r"""
    ( (?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)["']?(?:=|:[ ]?(?=["']|[^\s\d]{0,64}\d))["']?
    | --(?:password|token|secret|api-key)[ ] | \bbearer[ ] | authorization:[ ]?basic[ ] ) [^\s"']{6,}
    | (://[^\s/:@]{0,64}:) [^\s/@]{1,256} (?=@)
    """,
    re.VERBOSE | re.IGNORECASE,
)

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
    return _LABELLED.sub(lambda match: (match[1] or match[2]) + MASK, _KEY_SHAPED.sub(MASK, redact(text)))


def child_environment() -> dict[str, str]:
    """Our environment without our secrets. An agent's own variables pass through."""
    return {name: value for name, value in os.environ.items() if name not in _OUR_VARIABLES and not holds_secret(value)}
