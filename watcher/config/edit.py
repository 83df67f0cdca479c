"""Changes the config file, keeping its comments. One process at a time does so, or the slower would undo the other."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.exceptions import TOMLKitError

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.files import write_whole
from watcher.config.load import parse_config, read_text
from watcher.store import problems, watchers
from watcher.store.opening import open_database

_PATIENCE = 60
# A running watcher takes an empty file for an accident, and keeps its settings.
_NO_SETTINGS = "# panesitter's settings\n"


@contextmanager
def editing_config(template: str = "", environment: Mapping[str, str] = os.environ) -> Iterator[tomlkit.TOMLDocument]:
    """Yields the file, or `template` if there is none, and then saves it. Others wait, so ask the user beforehand."""
    path = paths.config_file()
    with _locked():
        try:
            document = tomlkit.parse(read_text(path) or template)
        except TOMLKitError as error:
            raise UserError(f"{path}: {error}; mend that line first") from None
        yield document
        _save(tomlkit.dumps(document), environment)


def rewrite_config(change: Callable[[str], str]) -> None:
    """`change` is given the file's text as it is now, and returns the new text."""
    with _locked():
        text = read_text(paths.config_file())
        if not text.strip() and _a_watcher_misses_it():
            raise UserError(
                f"{paths.config_file()} is missing or empty, and a watcher still uses it; put it back first"
            )
        if (changed := change(text)) != text:
            _save(changed, os.environ)


def _a_watcher_misses_it() -> bool:
    """It would take a new file, with just our change in it, for the whole of the settings."""
    with closing(open_database(paths.state_file())) as db:
        running = (socket for socket, beat in watchers.heartbeats(db).items() if beat.running)
        return any(problems.CONFIG_AWAY in problems.standing(db, socket) for socket in running)


@contextmanager
def _locked() -> Iterator[None]:
    # Not beside the config, whose folder may be a link into the user's dotfiles.
    path = paths.state_folder() / "config.lock"
    try:
        paths.private_folder(path.parent)
        held = FileLock(path, mode=0o600).acquire(timeout=_PATIENCE)
    except Timeout:
        raise UserError(f"another panesitter is still changing {paths.config_file()}; let it finish first") from None
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    with held:
        yield


def _save(text: str, environment: Mapping[str, str]) -> None:
    """The file is replaced whole, private, and only by a valid config."""
    parse_config(text, environment=environment)
    # Resolved, so that a link into a dotfiles folder stays a link.
    path = paths.config_file().resolve()
    try:
        paths.private_folder(path.parent)
        write_whole(path, text if text.strip() else _NO_SETTINGS)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
