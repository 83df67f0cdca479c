"""`link`."""

import os
import stat

import typer

from watcher.common.errors import UserError

app = typer.Typer()


@app.command(hidden=True)
def link() -> None:
    """Serve a hub on standard input and output. The hub's watcher runs this through ssh."""
    from watcher.operations.link import link as run

    # asyncio cannot wait on a file or /dev/null, and a terminal is a person's.
    if not all(stat.S_IFMT(os.fstat(stream).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK) for stream in (0, 1)):
        raise UserError("a hub runs this through ssh; to link a machine, add it to the hub's config under [[hosts]]")
    run()
