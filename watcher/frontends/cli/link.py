"""`link`."""

import sys

import typer

from watcher.common.errors import UserError

app = typer.Typer()


@app.command(hidden=True)
def link() -> None:
    """Serve a hub on standard input and output. The hub's watcher runs this through ssh."""
    from watcher.operations.link import link as run

    if sys.stdin.isatty():
        raise UserError("a hub runs this through ssh; to link a machine, add it to the hub's config under [[hosts]]")
    run()
