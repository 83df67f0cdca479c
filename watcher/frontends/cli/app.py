"""The `panesitter` command."""

import io
import os
import sys
from typing import Annotated

import typer

from watcher import __version__
from watcher.common.errors import UserError
from watcher.common.privacy import redact
from watcher.config.language import configured_language
from watcher.frontends.cli import (
    backlog,
    control,
    demo,
    explain,
    history,
    jobs,
    jumping,
    link,
    projects,
    questions,
    queue,
    quota,
    report,
    setup,
    status,
    turns,
    watch,
    web,
)
from watcher.frontends.cli.plain_help import PlainHelpGroup
from watcher.wording import say, text_of
from watcher.wording.language import speak

app = typer.Typer(
    cls=PlainHelpGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in (
    watch,
    status,
    jumping,
    quota,
    explain,
    control,
    questions,
    queue,
    projects,
    turns,
    report,
    history,
    demo,
    setup,
    web,
    jobs,
    backlog,
    link,
):
    app.add_typer(module.app)


_IN_ENGLISH = ("demo", "doctor", "explain", "init", "link", "log", "service")
"""Their sentences are written in place."""


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"panesitter {__version__}")
        raise typer.Exit


@app.callback()
def main(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Resumes coding agents in tmux after a usage limit, and pings you when one needs a person.

    It never approves a permission. Try `panesitter demo`, then `panesitter watch`.
    With no command, on a terminal, it opens the terminal UI.
    """
    if context.invoked_subcommand not in _IN_ENGLISH:
        speak(configured_language())


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        if not sys.argv[1:] and os.isatty(0) and os.isatty(1) and os.environ.get("TERM") != "dumb":
            from watcher.frontends.terminal.opening import open_ui

            open_ui(setup.init)
        else:
            app(prog_name="panesitter")
    except UserError as error:
        sys.exit(redact(f"panesitter: {say(text_of(error))}"))
    except OSError as error:
        sys.exit(redact(f"panesitter: {error.filename or 'system error'}: {error.strerror or error}"))
    except Exception:
        import traceback

        sys.exit(redact(traceback.format_exc()))
