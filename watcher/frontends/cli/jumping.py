"""`next`."""

import typer

from watcher.frontends.cli.options import SocketName, SocketPath

app = typer.Typer()


@app.command("next")
def next_agent(socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Move your tmux client to the agent that has waited longest for you. Repeat it for the next one."""
    from watcher.frontends.cli.next_agent import go_to_next
    from watcher.operations.servers import chosen_socket

    go_to_next(chosen_socket(socket_name, socket_path))
