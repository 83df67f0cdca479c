"""The visitor's side: whether the dashboard answers, and opening it in a browser."""

import http.client
import secrets
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import closing
from enum import Enum, auto

from watcher.config.model import Web
from watcher.frontends.web import address
from watcher.frontends.web.credentials import Credentials, same

CHALLENGE_HEADER = "Panesitter-Challenge"
PROOF_HEADER = "Panesitter-Proof"


class PortOwner(Enum):
    OURS = auto()
    ANOTHER_PROGRAM = auto()
    SILENT = auto()
    NOBODY = auto()


def port_owner(settings: Web, credentials: Credentials) -> PortOwner:
    """Who has the port. The token is not sent, since it may be anyone."""
    challenge = secrets.token_hex(16)
    with closing(http.client.HTTPConnection(address.local_host(settings), settings.port, timeout=3)) as connection:
        try:
            connection.connect()
        except (OSError, UnicodeError):
            return PortOwner.NOBODY
        try:
            connection.request("HEAD", "/", headers={CHALLENGE_HEADER: challenge})
            proof = connection.getresponse().getheader(PROOF_HEADER, "")
        except TimeoutError:
            return PortOwner.SILENT
        except (OSError, http.client.HTTPException):
            return PortOwner.ANOTHER_PROGRAM
    return PortOwner.OURS if same(proof, credentials.proof(challenge)) else PortOwner.ANOTHER_PROGRAM


def open_on_desktop(settings: Web, credentials: Credentials, environment: Mapping[str, str]) -> None:
    """Does nothing where there is no desktop."""
    if sys.platform == "darwin":
        opener, has_desktop = "open", "SSH_CONNECTION" not in environment
    else:
        opener, has_desktop = "xdg-open", bool(environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY"))
    if has_desktop and (program := shutil.which(opener)):
        quiet = subprocess.DEVNULL
        command = [program, address.sign_in_link(settings, credentials.ticket())]
        subprocess.Popen(command, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
