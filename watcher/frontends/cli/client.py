"""How a command runs an operation."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from watcher.operations.calls import Call
from watcher.operations.client import open_client

if TYPE_CHECKING:
    from watcher.operations.agents import AgentStatus

R = TypeVar("R")


def perform(call: Call[R], socket: str | None = None) -> R:
    """With `socket`, only that tmux server's agents count."""
    import asyncio

    with open_client(socket=socket) as client:
        return asyncio.run(client.run(call))


def look_up(call: Call[R], socket: str | None = None) -> R:
    """`perform`, for an operation that only reads the state. It never waits, so asyncio need not be imported."""
    with open_client(socket=socket) as client, closing(client.run(call)) as running:
        try:
            running.send(None)
        except StopIteration as ended:
            result: R = ended.value
            return result
    raise RuntimeError(f"{call.name} waits for something, so it needs `perform`")


def one_agent(target: str, socket_name: str | None, socket_path: Path | None) -> "AgentStatus":
    """The one that a command's arguments mean."""
    from watcher.operations import agents, servers

    return perform(agents.one(target), servers.chosen_socket(socket_name, socket_path))
