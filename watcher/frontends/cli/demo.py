"""`demo`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    web: Annotated[bool, typer.Option("--web", help="Show the dashboard, on a free port, until Ctrl-C.")] = False,
) -> None:
    """Watch the real watcher handle two scripted agents. Needs no account, and leaves nothing behind."""
    from watcher.frontends.cli.demo_narration import run_demo

    run_demo(web=web)
