"""How a command runs an operation."""

import asyncio
from typing import TypeVar

from watcher.operations.calls import Call, open_client

R = TypeVar("R")


def perform(call: Call[R], socket: str | None = None) -> R:
    """With `socket`, only that tmux server's agents count."""
    with open_client(socket=socket) as client:
        return asyncio.run(client.run(call))
