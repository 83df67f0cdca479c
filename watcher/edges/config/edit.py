"""Changes the config file, keeping its comments."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.edges.config.load import parse_config, read_text


@contextmanager
def editing_config(template: str = "", environment: Mapping[str, str] = os.environ) -> Iterator[tomlkit.TOMLDocument]:
    """Yields the file, or `template` if there is none, and then saves it."""
    path = paths.config_file()
    try:
        document = tomlkit.parse(read_text(path) or template)
    except TOMLKitError as error:
        raise UserError(f"{path}: {error}; mend that line first") from None
    yield document
    save_config(tomlkit.dumps(document), environment)


def save_config(text: str, environment: Mapping[str, str] = os.environ) -> None:
    """The file is replaced whole, private, and only by a valid config."""
    parse_config(text, environment=environment)
    # Resolved, so that a link into a dotfiles folder stays a link.
    path = paths.config_file().resolve()
    try:
        folder = paths.private_folder(path.parent)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(0o600)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
