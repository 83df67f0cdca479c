"""What `next` does. A key binding waits for it, so it stands apart from typer."""

import os
import stat
import sys

from watcher.common.errors import UserError
from watcher.common.labels import label
from watcher.config.language import configured_language
from watcher.operations import jumping
from watcher.wording import say, text_of
from watcher.wording.language import speak


def go_to_next(socket: str | None = None) -> None:
    speak(configured_language())
    try:
        jump = jumping.jump_to_next(socket)
    except UserError as error:
        complaint = f"panesitter: {label(say(text_of(error)), 500)}"
        if not _under_run_shell():
            sys.exit(complaint)
        jumping.tell_client(complaint)
        return
    if jump.attach:
        sys.exit(jumping.attach(jump.attach))
    if not _under_run_shell():
        print(label(say(jump.said), 500))
    elif not jump.moved:
        jumping.tell_client(label(say(jump.said), 500))


def _under_run_shell() -> bool:
    """There, any output or a failing status puts the pane into view mode. tmux gives its jobs a socket to write to."""
    return bool(os.environ.get("TMUX")) and stat.S_ISSOCK(os.fstat(1).st_mode)
