"""The `panesitter` command."""

import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from watcher import __version__
from watcher.common.errors import UserError
from watcher.config.language import configured_language
from watcher.frontends.cli.commands import AllCommands
from watcher.wording import say, text_of
from watcher.wording.language import speak

app = typer.Typer(
    cls=AllCommands,
    epilog="`panesitter COMMAND --help` explains a command. `panesitter` alone, on a terminal, opens a live view.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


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
    """
    if context.invoked_subcommand not in _IN_ENGLISH:
        speak(configured_language())


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        if not sys.argv[1:] and os.isatty(0) and os.isatty(1) and os.environ.get("TERM") != "dumb":
            from watcher.frontends.cli.setup import init
            from watcher.frontends.terminal.opening import open_ui

            open_ui(init)
        else:
            app(prog_name="panesitter")
    except UserError as error:
        _fail(f"panesitter: {say(text_of(error))}")
    except OSError as error:
        _fail(f"panesitter: {error.filename or 'system error'}: {error.strerror or error}")
    except Exception:
        import traceback

        _fail(traceback.format_exc())


def _fail(message: str) -> NoReturn:
    from watcher.common.privacy import redact

    sys.exit(redact(message))
