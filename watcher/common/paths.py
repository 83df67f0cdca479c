"""Where files live: the XDG folders, on macOS too."""

import os
from functools import cache
from pathlib import Path


def _in_folder(variable: str, default: str, name: str) -> Path:
    return _join(os.path.expanduser(os.environ.get(variable) or default), name)  # noqa: PTH111


@cache  # an idle watcher asks for three of these every second
def _join(folder: str, name: str) -> Path:
    return Path(folder, "panesitter", name)


def config_file() -> Path:
    return _in_folder("XDG_CONFIG_HOME", "~/.config", "config.toml")


def in_state_folder(name: str) -> Path:
    return _in_folder("XDG_STATE_HOME", "~/.local/state", name)


def state_folder() -> Path:
    return in_state_folder("")


def state_file() -> Path:
    return in_state_folder("state.db")


def log_file() -> Path:
    return in_state_folder("watcher.log")


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def identity(path: Path) -> tuple[int, int] | None:
    """Tells a file that we hold open from another that has taken its name. None if there is none."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_dev, stat.st_ino
