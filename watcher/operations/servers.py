"""Which tmux server the options -L and -S mean, on this machine."""

from pathlib import Path

from watcher.tmux.client import socket_path as socket_path


def chosen_socket(name: str | None, path: Path | None) -> str | None:
    """None unless the user chose a server."""
    return socket_path(name, path) if name or path else None
