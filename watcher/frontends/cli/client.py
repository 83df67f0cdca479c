"""How a command runs an operation."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from watcher.operations.calls import Call
from watcher.operations.client import open_client

if TYPE_CHECKING:
    from watcher.operations.agents import AgentStatus

R = TypeVar("R")


def perform(call: Call[R], socket: str | None = None) -> R:
    """With `socket`, only that tmux server's agents count."""
    with open_client(socket=socket) as client:
        return asyncio.run(client.run(call))


def one_agent(target: str, socket_name: str | None, socket_path: Path | None) -> "AgentStatus":
    """The one that a command's arguments mean."""
    from watcher.operations import agents, servers

    return perform(agents.one(target), servers.chosen_socket(socket_name, socket_path))
