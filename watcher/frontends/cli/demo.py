"""`demo`."""

import typer

app = typer.Typer()


@app.command()
def demo() -> None:
    """Watch the real watcher handle two scripted agents. Needs no account, and leaves nothing behind."""
    from watcher.frontends.demo.show import run_demo

    run_demo()
