"""Moving a person's tmux client to a pane, and telling it things. No key is sent."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from watcher.tmux.client import NoServerError, find_tmux, socket_path
from watcher.tmux.panes import SERVER_FORMAT
from watcher.tmux.server import clean_environment, command

CLIENT_VARIABLE = "PANESITTER_CLIENT"
"""A key binding names its client here. tmux does not tell a popup or `run-shell` whose it is."""
_MESSAGE_MS = 4000


class Client(NamedTuple):
    session_id: str
    pane: str
    name: str


class _Link(NamedTuple):
    """A pane as one session has it. Grouped sessions and linked windows give a pane several."""

    server: str
    pane: str
    window_id: str
    session_id: str
    attached: str
    session: str


def own_socket() -> str | None:
    """The server that we run inside."""
    return socket_path() if os.environ.get("TMUX") else None


class View:
    """One server's panes, and the client there that this command belongs to."""

    def __init__(self, socket: str) -> None:
        self.socket = socket
        inside = socket == own_socket()
        # tmux takes the client that was used last, of the session that holds TMUX_PANE or else of the one given.
        of_session = inside and not os.environ.get("TMUX_PANE")
        where = ["-t", "$" + os.environ["TMUX"].rpartition(",")[2]] if of_session else []
        link = f"pane {SERVER_FORMAT} #{{pane_id}} #{{window_id}} #{{session_id}} #{{session_attached}} #S"
        lines = []
        with suppress(NoServerError):
            lines = command(
                socket,
                *("list-panes", "-a", "-F", link, ";"),
                *("list-clients", "-F", "client #{session_id} #{pane_id} #{client_name}", ";"),
                *("display-message", "-p", *where, "latest #{client_name}"),
            )
        rows = [line.partition(" ")[::2] for line in lines]
        self._links = [_Link(*row.split(" ", 5)) for kind, row in rows if kind == "pane"]
        clients = [Client(*row.split(" ", 2)) for kind, row in rows if kind == "client"]
        name = (inside and os.environ.get(CLIENT_VARIABLE)) or dict(rows).get("latest")
        self.client = next((each for each in clients if each.name == name), None)

    def has(self, server: str, pane: str) -> bool:
        return any((each.server, each.pane) == (server, pane) for each in self._links)

    def switch(self, client: Client, pane: str, session: str) -> None:
        """A zoomed window stays zoomed, on that pane."""
        command(self.socket, "switch-client", "-Z", "-c", client.name, "-t", self._target(pane, session, client))

    def attach_command(self, pane: str, session: str) -> tuple[str, ...]:
        # Alone, `attach` would leave another pane zoomed over this one.
        target = self._target(pane, session, None)
        return find_tmux(), "-N", "-S", self.socket, "select-pane", "-Z", "-t", target, ";", "attach", "-t", target

    def _target(self, pane: str, session: str, client: Client | None) -> str:
        """In the client's own session if it can be, or else in one where nobody else's view changes."""
        own = client and client.session_id
        link = min(
            (each for each in self._links if each.pane == pane),
            key=lambda each: (each.session_id != own, each.attached != "0", each.session != session),
        )
        return f"{link.session_id}:{link.window_id}.{pane}"


def attach(words: Sequence[str]) -> int:
    """Until the user detaches. libtmux would take tmux's output, and hold the secrets back for all that time."""
    return subprocess.run(words, env=clean_environment()).returncode


def show_message(socket: str, text: str) -> None:
    """In the status line of the client that was used last; tmux 3.2a cannot be told which."""
    # tmux expands formats and times in it, and takes a closing semicolon as the end of the command.
    literal = text.replace("#", "##").replace("%", "%%") + " "
    command(socket, "display-message", "-d", str(_MESSAGE_MS), "--", literal)
