"""Finds the settings and the board that a command means."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from watcher.backlog import branch as branches
from watcher.backlog import editing, store
from watcher.backlog.cards import CardState
from watcher.backlog.store import Board
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.config.backlogs import BacklogConfig
from watcher.context import Context
from watcher.store.database import Database
from watcher.wording import WordedError, text_of
from watcher.work.worktrees import git


@dataclass(frozen=True)
class Target:
    settings: BacklogConfig
    board: Board
    """Its id is 0 if it is not stored yet."""
    file: str
    """The checklist's full path, if there is one."""


async def locate(context: Context, folder: Path, *, name: str = "", file: str = "", branch: str = "") -> Target:
    """`name` is that of a `[[backlogs]]` table. Without one, `folder` tells the repository. Raises UserError."""
    file = file and _full_path(folder, file)
    settings = _named(context, name) if name else await _for_repository(context, folder, file, branch)
    return await target_of(context, settings, file, branch)


async def target_of(context: Context, settings: BacklogConfig, file: str = "", branch: str = "") -> Target:
    if not settings.cwd.is_dir():
        raise WordedError(phrase("job.no_folder", folder=str(settings.cwd)))
    repository, file = await repository_of(settings.cwd), file or _file_of(settings)
    await _follow_move(context.db, repository)
    boards = [board for board in store.boards(context.db) if board.repository == repository]
    branch = branch or settings.branch or _last_branch(context, boards, file)
    board = next((board for board in boards if board.branch == branch), Board(repository, branch, settings.name))
    return Target(settings, board, file)


async def repository_of(folder: Path) -> str:
    try:
        return await git(folder, "rev-parse", "--show-toplevel")
    except UserError as error:
        raise WordedError(phrase("backlog.no_repository", folder=str(folder), error=text_of(error))) from None


def _file_of(settings: BacklogConfig) -> str:
    return _full_path(settings.cwd, Path(settings.file).expanduser()) if settings.file else ""


def _full_path(folder: Path, file: str | Path) -> str:
    """`Path.resolve` would raise on a link to itself."""
    return os.path.realpath(folder / file)


def _named(context: Context, name: str) -> BacklogConfig:
    if found := next((each for each in context.config.backlogs if each.name == name), None):
        return found
    raise WordedError(phrase("backlog.unknown", name=name))


async def _for_repository(context: Context, folder: Path, file: str, branch: str) -> BacklogConfig:
    repository, tables = await repository_of(folder), []
    for table in context.config.backlogs:
        with suppress(UserError):
            if await repository_of(table.cwd) == repository:
                tables.append(table)
    if len(tables) > 1:
        names = ", ".join(table.name for table in tables)
        tables = [
            table for table in tables if (file and _file_of(table) == file) or (branch and table.branch == branch)
        ]
        if len(tables) != 1:
            raise WordedError(phrase("backlog.which", names=names))
    name = re.sub(r"[^\w.]+", "-", Path(repository).name).strip("-")[:60] or "backlog"
    return tables[0] if tables else BacklogConfig(name=name, cwd=folder)


def _last_branch(context: Context, boards: Sequence[Board], file: str) -> str:
    """So that a checklist which is run again carries on, even without the `--branch` that it had."""
    used = (each for each in boards if not file or any(card.file == file for card in store.cards(context.db, each.id)))
    board = next(used, None) or editing.before_renaming(context.db, boards, file)
    return board.branch if board else branches.DEFAULT


async def _follow_move(db: Database, repository: str) -> None:
    """A board whose folder is gone belongs to the repository that has its commits."""
    for board in (each for each in store.boards(db) if not os.access(each.repository, os.F_OK)):
        landed = store.cards(db, board.id, [CardState.LANDED])
        if landed and await branches.has_commit(repository, max(landed, key=lambda card: card.changed_at).commit):
            store.move_board(db, board, repository)
            with suppress(UserError):  # a card whose worktree stays cut off starts afresh
                await git(repository, "worktree", "repair")
