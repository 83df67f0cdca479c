"""`watch`: puts the watcher and its background tasks together."""

from typing import Annotated

import typer

from watcher.frontends.cli.options import SocketName, SocketPath

app = typer.Typer()


@app.command()
def watch(
    sessions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SESSION", help="Watch only these, and start them if missing. Default: every agent pane."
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
    import asyncio

    from watcher.common import paths
    from watcher.common.logs import start_logging
    from watcher.config.live import LiveConfig
    from watcher.loop.run import run_watcher
    from watcher.operations.watch import background_tasks
    from watcher.tmux import client

    live_config = LiveConfig(sessions or ())
    live_config.check()
    socket = client.socket_path(socket_name, socket_path)
    start_logging(None if dry_run else paths.log_file())
    asyncio.run(
        run_watcher(
            socket, live_config, () if dry_run else background_tasks(live_config, socket, web=web), dry_run=dry_run
        )
    )
