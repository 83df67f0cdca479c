"""The sign-in token, and what is derived from it."""

import hmac
import re
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from watcher.common import paths
from watcher.common.files import write_whole
from watcher.common.privacy import keep_secret

TICKET_LASTS = 60
_TOKEN_BYTES = 24


def same(offered: str, expected: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), expected.encode())


@dataclass(frozen=True)
class Credentials:
    token: str = field(repr=False)

    @property
    def cookie(self) -> str:
        return self._derive("cookie")

    @property
    def page_key(self) -> str:
        """Held in the page's storage. Browsers send the cookie to every port of a host, and this to none unasked."""
        return self._derive("page key")

    def proof(self, challenge: str) -> str:
        """Shows that a server knows the token, and tells nothing about it."""
        return self._derive(f"proof {challenge}")

    def ticket(self) -> str:
        """Stands in for the token on a browser's command line, which other users can read."""
        return self._ticket(f"{int(time.time())}-{secrets.token_hex(4)}")

    def accepts_ticket(self, ticket: str) -> bool:
        parts = re.fullmatch(r"(([0-9]{1,12})-\w{8})-\w+", ticket)
        return bool(parts and same(ticket, self._ticket(parts[1])) and abs(time.time() - int(parts[2])) < TICKET_LASTS)

    def _ticket(self, stamp: str) -> str:
        return f"{stamp}-{self._derive(f'ticket {stamp}')}"

    def _derive(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(errors="replace"), "sha256").hexdigest()


def token_file() -> Path:
    return paths.state_folder() / "web-token"


def current() -> Credentials:
    """Read afresh each time, since another process may have replaced the token."""
    if not token_file().exists():
        _write_token(overwrite=False)
    token = token_file().read_text(errors="replace").strip()
    if not re.fullmatch(rf"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", token):
        return replace_token()
    credentials = Credentials(token)
    keep_secret(token, credentials.cookie, credentials.page_key)
    return credentials


def replace_token() -> Credentials:
    """Ends the old link, and signs every browser out."""
    _write_token(overwrite=True)
    return current()


def _write_token(*, overwrite: bool) -> None:
    # The watcher and the command may get here together.
    paths.private_folder(paths.state_folder())
    write_whole(token_file(), secrets.token_hex(_TOKEN_BYTES) + "\n", overwrite=overwrite)
