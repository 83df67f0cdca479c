"""Keep tokens and webhook URLs out of logs and error messages."""

import logging
import re
from urllib.parse import unquote

from notifiers.apprise_urls import take_apart

_SECRET_OPTION = re.compile(
    r"(token|key|secret|password|passwd|authorization)$|(^|[^a-z])(pass|pwd|sig|sign|signature)$", re.IGNORECASE
)
# What people put between the dots and dashes of a name.
_PART_OF_A_NAME = re.compile(
    r"""
    [A-Za-z]{0,3} \d{1,11}                                  # a phone number, u1234567
    | ( [a-z]{1,15} | [A-Z]{1,15} ) \d{0,8}                 # smith1987
    | [a-z]{1,6} \d{1,2} [a-z]{1,6}                         # k8s, web3app
    | (?! .* [^aeiouy]{5} ) [a-z]{16,23}                    # words run together
    | (?! .* [^AEIOUYaeiouy\d]{6} | .{24} )                 # MacBookPro16, OpenAI
      ( [A-Z]?[a-z]{1,15} | [A-Z]{1,3} ) ( [A-Z][a-z]{2,} ){0,4} ( [A-Z]{2,3} | \d{0,4} )
    """,
    re.VERBOSE,
)
_SHORTEST_KEY = 8


def secrets_in(url: str) -> list[str]:
    """The URL and its passwords, tokens and keys, longest first. Works on a malformed URL too.

    They are masked everywhere, so a user name, a host or a topic is among them only if it is shaped like a key.
    """
    url = url.strip()
    parts = take_apart(url)
    if not parts:
        return [url] if _is_key(url) else []
    if url.endswith("://"):
        return []
    host, path = parts.host, parts.path
    named = [value for name, value in parts.options if _SECRET_OPTION.search(unquote(name))]
    surely = [url, parts.password, parts.token_in_path, *named]
    if parts.scheme in ("http", "https") and path.strip("/"):
        surely.append(host + path)
    maybe = [parts.user, *path.split("/"), *(value for _, value in parts.options)]
    if not re.fullmatch(r"([a-z0-9-]+(\.[a-z0-9-]+)+|\[.*\])(:\d+)?", host):
        # Many Apprise URLs have a token where the host would be.
        maybe.append(re.sub(r":\d{1,5}$", "", host))
    # A key can stand beside something else, as in "Bearer KEY" or "ID:KEY".
    maybe += [piece for text in maybe for piece in re.split(r"[\s:,]", unquote(text))]
    return _in_both_spellings([*filter(_is_key, maybe), *(text for text in surely if len(text) >= 4)])


def _is_key(text: str) -> bool:
    """Whether enough of it is neither words nor numbers."""
    parts = re.findall(r"[A-Za-z0-9]+", unquote(text))
    return sum(len(part) for part in parts if not _PART_OF_A_NAME.fullmatch(part)) >= _SHORTEST_KEY


def _in_both_spellings(texts: list[str]) -> list[str]:
    return sorted({*texts, *map(unquote, texts)}, key=lambda text: (-len(text), text))


def redact(text: str, url: str) -> str:
    """For an error that may echo the request. Here the path goes too: whoever knows a topic can read it."""
    path = parts.path.strip("/") if (parts := take_apart(url.strip())) else ""
    names = [name for name in (path, *path.split("/")) if len(name) >= _SHORTEST_KEY]
    for secret in _in_both_spellings([*secrets_in(url), *names]):
        text = text.replace(secret, "***")
    return text


def quiet_http_logs() -> None:
    """These libraries log each request's URL, and the URL is the secret."""
    for name in ("apprise", "httpx", "httpcore", "urllib3", "telegram"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
