"""Opening the UI, and lending the terminal to `init` or to tmux in between."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.privacy import redact
from watcher.frontends.terminal.leaving import swallow_keys


def open_ui(run_init: Callable[[], None]) -> None:
    # Textual would believe these, and in a popup they are those of the terminal that started tmux.
    for name in ("COLUMNS", "LINES"):
        os.environ.pop(name, None)
    at_rest = False
    try:
        at_rest = _run(run_init)
    finally:
        if not at_rest:
            swallow_keys()


def _run(run_init: Callable[[], None]) -> bool:
    """Whether the user closed it."""
    from watcher.config.live import LiveConfig
    from watcher.frontends.terminal.app import TerminalApp
    from watcher.operations.client import open_client

    while True:
        with open_client(live_config := LiveConfig()) as client:
            ending = (app := TerminalApp(client, live_config)).run()
            if app.crash:
                raise app.crash
        if ending and ending.init:
            _init(run_init)
        elif ending and ending.attach:
            from watcher.operations import jumping

            jumping.attach(ending.attach)
        else:
            return ending is not None


def _init(run_init: Callable[[], None]) -> None:
    import typer

    from watcher.wording import say, text_of
    from watcher.wording.language import ENGLISH, speaking

    with suppress(KeyboardInterrupt, EOFError, typer.Abort):
        try:
            with speaking(ENGLISH):
                run_init()
        except UserError as error:
            print(redact(f"panesitter: {say(text_of(error))}"), file=sys.stderr)
        input(f"\n{say(phrase('terminal.press_enter'))} ")
