"""Keep tokens and webhook URLs out of logs and error messages."""

import logging
import re
from urllib.parse import unquote

_URL = re.compile(r"(?P<scheme>[^:]*)://(?:(?P<login>[^/?]*)@)?(?P<host>[^/?]*)(?P<path>[^?]*)\??(?P<query>.*)", re.S)
# Redacting "webhooks" or a topic named "panesitter" would garble every line that uses the word.
_ORDINARY = re.compile(r".{0,7}|[a-z]{1,15}|open-apis")
_SECRET_OPTION = re.compile(r"token|key|secret|pass|sig", re.IGNORECASE)


def secrets_in(url: str) -> list[str]:
    """The strings to redact for a destination, longest first. Works on a malformed URL too."""
    url = url.strip()
    parts = _URL.fullmatch(url)
    if not parts:
        return [] if _ORDINARY.fullmatch(url) else [url]
    if url.endswith("://"):
        return []
    user, _, password = (parts["login"] or "").partition(":")
    options = [option.partition("=") for option in parts["query"].split("&")]
    maybe = [user, parts["path"].strip("/"), *parts["path"].split("/"), *(value for _, _, value in options)]
    if "." not in parts["host"] and not parts["host"].startswith(("localhost", "[")):
        # Many Apprise URLs have a token where the host would be.
        maybe.append(parts["host"])
    surely = [url, password, *(value for name, _, value in options if _SECRET_OPTION.search(name))]
    if parts["path"].strip("/"):
        surely.append(parts["host"] + parts["path"])
    found = [text for text in maybe if not _ORDINARY.fullmatch(text)] + [text for text in surely if len(text) >= 4]
    return sorted({*found, *map(unquote, found)}, key=lambda text: (-len(text), text))


def redact(text: str, url: str) -> str:
    for secret in secrets_in(url):
        text = text.replace(secret, "***")
    return text


def quiet_http_logs() -> None:
    """These libraries log each request's URL, and the URL is the secret."""
    for name in ("httpx", "httpcore", "urllib3", "telegram"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
