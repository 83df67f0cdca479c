"""What an agent wrote that no commit holds, such as an ignored report. It is kept when its worktree is removed.

`worktree` is always the path of one.
"""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from watcher.common import paths
from watcher.common.phrases import Text, phrase
from watcher.wording import WordedError

# What a tool makes again by itself. Not `build`, `dist` or `out`, which may hold what the job was for.
_DISPOSABLE = re.compile(
    r"node_modules|bower_components|__pycache__|__pypackages__|.+\.egg-info"
    r"|\.(?:venv|tox|nox|eggs|pnpm-store|hypothesis|gradle|turbo|dart_tool|.*cache)"
)
_DISPOSABLE_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")
_NAMED = 3


def folder() -> Path:
    return paths.state_folder().resolve() / "kept"


def folder_of(worktree: str) -> Path:
    return folder() / Path(worktree).name


def holds_any(worktree: str, tracked: Collection[str]) -> bool:
    try:
        return any(map(_is_file, _untracked(Path(worktree), tracked)))
    except OSError:
        return True


def keep(worktree: str, tracked: Collection[str]) -> None:
    """Copies them, so that the worktree stays whole in case git then refuses to remove it. Raises UserError."""
    if not holds_any(worktree, tracked):
        return
    try:
        paths.private_folder(folder())
        for path in _untracked(Path(worktree), tracked):
            target = folder_of(worktree) / path.relative_to(worktree)
            if _is_file(path):
                _duplicate(path, target)
            elif ".git" in path.relative_to(worktree).parts:  # a repository needs its empty folders
                target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WordedError(phrase("kept.failed", folder=str(folder_of(worktree)), error=error.strerror)) from None


def describe(worktree: str) -> Text:
    """A sentence that ends in their folder. Empty if none were kept."""
    root = folder_of(worktree)
    files = (Path(parent, name) for parent, _, names in os.walk(root) for name in sorted(names))
    # A name need not be UTF-8, which the state is.
    names = [os.fsencode(file.relative_to(root)).decode(errors="replace") for file in islice(files, _NAMED + 1)]
    which = "many" if len(names) > _NAMED else "few" if names else "unnamed"
    return phrase(f"kept_files.{which}", names=", ".join(names[:_NAMED]), folder=str(root)) if root.is_dir() else ""


def _untracked(root: Path, tracked: Collection[str], within: str = "") -> Iterator[Path]:
    """Files and folders. Git's own list of ignored files would miss those in the folder of an absent submodule."""
    for path in (root / within).iterdir():
        name = within + path.name
        if path.is_dir() and not path.is_symlink():
            if not _is_disposable(path):
                yield path
                yield from _untracked(root, tracked, f"{name}/")
        elif name not in tracked and name != ".git" and _is_file(path):
            yield path


def _is_file(path: Path) -> bool:
    """Not a folder, a socket or a pipe."""
    return path.is_symlink() or path.is_file()


def _is_disposable(path: Path) -> bool:
    return bool(_DISPOSABLE.fullmatch(path.name)) or any((path / mark).exists() for mark in _DISPOSABLE_MARKS)


def _duplicate(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    try:
        os.link(path, target, follow_symlinks=False)  # takes no room, however large the file
    except (OSError, NotImplementedError):
        shutil.copy2(path, target, follow_symlinks=False)
