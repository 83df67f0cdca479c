"""`watch`: runs the watcher, and the other front ends inside it."""

from typing import TYPE_CHECKING, Annotated

import typer

from watcher.frontends.cli.options import SocketName, SocketPath

if TYPE_CHECKING:
    from watcher.config.live import LiveConfig
    from watcher.operations.calls import Client

app = typer.Typer()


@app.command()
def watch(
    sessions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SESSION]...", help="Watch only these, and start them if missing. Default: every agent pane."
        ),
    ] = None,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what it would do: type, start and send nothing.")
    ] = False,
    web: Annotated[bool, typer.Option("--web", help="Serve the dashboard too.")] = False,
) -> None:
    """Watch the agents in tmux, resume them, and alert you. Ctrl-C leaves them running."""
    from watcher.operations import servers
    from watcher.operations.watch import watch as run

    run(servers.socket_path(socket_name, socket_path), sessions or (), serve_front_end, web=web, dry_run=dry_run)


async def serve_front_end(name: str, client: "Client", live_config: "LiveConfig") -> None:
    """Its libraries are slow to import, so that is done only if it is wanted, and in a thread."""
    import asyncio
    import importlib

    module = await asyncio.to_thread(importlib.import_module, f"watcher.frontends.{name}.serve")
    await module.serve(client, live_config)
