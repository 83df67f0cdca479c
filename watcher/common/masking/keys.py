"""Secrets that their own shape gives away."""

import re
from collections.abc import Iterator
from itertools import groupby

from detectors.patterns import lazy_regex
from watcher.common.masking.words import is_readable, looks_random
from watcher.common.masking.wrapping import Span

BOT_TOKEN = lazy_regex(r"(?<!\d)\d{5,16}(?::|%3A)[\w-]{30,}")
_PREFIXED = lazy_regex(
    r"""
    \b(?:sk-ant|sk-proj|[sr]k_live|[sr]k_test|gh[pousr]|github_pat|glpat|xox[a-z]|whsec)[-_][\w-]{16,}
    # Names start with these too, as in npm_config_registry_url.
    | \b(?:sk|pk|rk|npm|pypi|hf)[-_](?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]++
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b | \bAIza[\w-]{30,} | (?<![\w-])eyJ[\w-]{8,}+\.[\w.-]{8,}
    """,
    re.VERBOSE | re.ASCII,
)

_SHORTEST_KEY = 20
_RUN = lazy_regex(rf"[\w+/-]{{{_SHORTEST_KEY},}}", re.ASCII)
_PART = lazy_regex(r"[A-Za-z0-9+]+")
_UNMIXED = lazy_regex(r"[a-z_/+-]+|[A-Z_/+-]+|[0-9a-fpx_/+-]+")
_HEX = lazy_regex(r"(?:0x)?([0-9a-f]+|[0-9A-F]+)")
_SHORTEST_HEX_KEY, _COMMIT_LENGTH = 32, 40
_SAYS_HASH = lazy_regex(
    r"\b(?:(?:sha-?\d*|md5|commits?|digest|hash|checksum|etag|revision)(?:sum)?\W{1,4}|(?:git|docker)( [a-z-]+)+ )\Z",
    re.IGNORECASE,
)
_HEX_ABOVE, _HEX_BELOW = lazy_regex(r"\b([0-9a-f]+)[\s│]+\Z"), lazy_regex(r"[\s│]+([0-9a-f]+)\b")
_CUT_LIKE_COMMIT = lazy_regex(r"\b(?:[0-9a-f]{40}[\s│]++[0-9a-f]{24}|[0-9a-f]{24}[\s│]++[0-9a-f]{40})\b")
"""A key of 64 digits, of which a row holds just as many as a commit hash has."""
_CHECKSUM_OF = lazy_regex(r"  [\w./-]| \*\w")

_ID_AND_SECRET = lazy_regex(r"\b(?:[0-9a-f][\s│]*+){32}\.(?:[\s│]*+[A-Za-z0-9]){16}\b")
"""Z.ai's keys, however they wrap. The second half is too short to be told from a word."""

_PRIVATE_KEY = lazy_regex(r"-----BEGIN[A-Z\s│]{1,60}PRIVATE[\s│]{1,20}KEY(?: BLOCK)?-----")
_KEY_GAP = r"(?:[\s│]|\\{1,2}[nr])"
_KEY_ROW = lazy_regex(
    rf"{_KEY_GAP}*+(?:(?P<end>-----END[A-Z ]{{0,40}}-----)|(?:Proc-Type|DEK-Info): [\w,-]+|(?P<data>[A-Za-z0-9+/=]++))"
)


def keys(text: str) -> Iterator[Span]:
    for pattern in (BOT_TOKEN, _PREFIXED, _CUT_LIKE_COMMIT, _ID_AND_SECRET):
        yield from (key.span() for key in pattern.finditer(text))
    for run in _RUN.finditer(text):
        yield from _random_stretches(text, run)


def _random_stretches(text: str, run: re.Match[str]) -> Iterator[Span]:
    """A key may hold slashes and dashes, and so may the path or the name that it is in."""
    for is_word, group in groupby(_PART.finditer(text, *run.span()), lambda part: _is_word(part[0])):
        parts = [] if is_word else list(group)
        plain = [part[0].isalpha() and part[0].islower() and len(part[0]) < 10 for part in parts]
        if all(plain):
            continue
        parts = parts[plain.index(False) : len(parts) - plain[::-1].index(False)]
        start, end = parts[0].start(), parts[-1].end()
        if all(_HEX.fullmatch(part[0]) or len(part[0]) < 4 for part in parts):
            yield from (part.span() for part in parts if _is_hex_key(text, part))
        elif end - start >= _SHORTEST_KEY and _is_generated(text[start:end], len(parts)):
            yield start, end


def _is_word(part: str) -> bool:
    return len(part) >= 4 and not _HEX.fullmatch(part) and is_readable(part) and not looks_random(part)


def _is_generated(stretch: str, parts: int) -> bool:
    """Numbers, repetitions and strings of abbreviations are unlike names too."""
    is_varied = len(set(stretch)) >= 10 and not _UNMIXED.fullmatch(stretch)
    return is_varied and len(stretch) > 6 * parts and looks_random(stretch)


def _is_hex_key(text: str, part: re.Match[str]) -> bool:
    """Nothing in it tells a key from a hash: only its length and the words beside it can."""
    digits = part[0].removeprefix("0x")
    if len(digits) < _SHORTEST_HEX_KEY or len(digits) == _COMMIT_LENGTH or digits.isdigit() or digits.isalpha():
        return False
    before, after = text[max(part.start() - 60, 0) : part.start()], text[part.end() : part.end() + 60]
    rest = _COMMIT_LENGTH - len(digits)
    is_wrapped_commit = any(
        len(found[1]) == rest for found in (_HEX_ABOVE.search(before), _HEX_BELOW.match(after)) if found
    )
    return not (is_wrapped_commit or _SAYS_HASH.search(before) or _CHECKSUM_OF.match(after))


def private_keys(text: str) -> Iterator[Span]:
    """A block goes only as far as its rows are a key's. A header alone is no secret: people search for it."""
    for header in _PRIVATE_KEY.finditer(text):
        start, end, position, words = header.start(), None, header.end(), 0
        # The last few characters of a wrapped row can spell a word, so one word does not end it.
        while words < 2 and (row := _KEY_ROW.match(text, position)):
            position = row.end()
            if row["end"]:
                end = position if end and not words else end
                break
            if row["data"] and row["data"].strip("=") and is_readable(row["data"]) and len(row["data"]) < 32:
                words += 1
            elif row["data"]:
                if words:
                    yield from [(start, end)] if end else []
                    start = row.start("data")
                end, words = position, 0
        if end:
            yield start, end
