"""A run's own checkout and branch. Nothing here changes the user's files, index or branches."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.excerpts import head, tail
from watcher.common.times import MINUTE, local_time
from watcher.config.jobs import JobConfig
from watcher.jobs.store import Run, Worktree
from watcher.work import kept_files
from watcher.work.children import run_child

_GIT_TIMEOUT = 10 * MINUTE
# A hook may change the user's checkout or the tree under test, and the agent may have written it.
_NO_HOOKS = ("-c", "core.hooksPath=/dev/null")
_FALLBACK_AUTHOR = ("-c", "user.name=panesitter", "-c", "user.email=panesitter@localhost")


def folder() -> Path:
    return paths.state_folder().resolve() / "worktrees"


async def git(where: str | Path, *arguments: str, text: str = "") -> str:
    """Its output. Raises UserError with git's own words."""
    # The ceiling keeps a worktree that has lost its link from being taken for part of a repository around it.
    variables = {"GIT_TERMINAL_PROMPT": "0", "GIT_CEILING_DIRECTORIES": str(folder())}
    command, output = ["git", *_NO_HOOKS, *arguments], bytearray()
    ended = await run_child(command, Path(where), _GIT_TIMEOUT, text=text, variables=variables, on_output=output.extend)
    if ended.code != 0 or ended.flooded:
        reason = "it took too long" if ended.code is None else head(tail(ended.err, 2000).strip(), 500)
        raise UserError(f"git failed in {where}: {reason}")
    return os.fsdecode(bytes(output)).removesuffix("\n")


async def plan(job: JobConfig, run: Run, cwd: Path) -> Worktree:
    """Names it, so that it can be recorded before it exists."""
    repository, subfolder = await git(cwd, "rev-parse", "--show-toplevel"), await git(cwd, "rev-parse", "--show-prefix")
    try:
        base = await git(cwd, "rev-parse", "--verify", f"{job.base}^{{commit}}")
    except UserError:
        raise UserError(f"{repository} has no commit called {job.base}; commit something, or change base") from None
    name = _short_name(job)
    stamp = f"{local_time(run.started_at):%Y%m%d-%H%M%S}-{run.id}"
    return Worktree(
        repository, str(folder() / f"{name}.{stamp}"), f"{job.branch_prefix}{name}/{stamp}", base, subfolder
    )


def _short_name(job: JobConfig) -> str:
    return re.sub(r"\W+", "-", job.name).strip("-")[:40] or "job"


def kept_folders(job: JobConfig) -> list[Path]:
    """Newest first. They outlast the history of their runs."""
    return sorted(kept_files.folder().glob(f"{_short_name(job)}.*"), reverse=True)


def exists(worktree: Worktree) -> bool:
    return Path(worktree.path).is_dir()


async def create(worktree: Worktree) -> None:
    paths.private_folder(folder())
    await git(worktree.repository, "worktree", "add", "--quiet", "-b", worktree.branch, worktree.path, worktree.base)


async def snapshot(worktree: Worktree, message: str) -> str | None:
    """All the work as one commit on top of the base, on no branch yet. None if nothing has changed.

    The agent's own commits are folded in, since no gate has seen their trees.
    """
    only_on_branch = (f"refs/heads/{worktree.branch}", "--not", "HEAD", worktree.base, "--")
    if await git(worktree.path, "rev-list", "--max-count=1", "--ignore-missing", *only_on_branch):
        raise UserError(f"the agent made commits on {worktree.branch} and then left it; they are kept, unchecked")
    await git(worktree.path, "add", "--all")
    tree = await git(worktree.path, "write-tree")
    if tree == await git(worktree.path, "rev-parse", f"{worktree.base}^{{tree}}"):
        return None
    author: tuple[str, ...] = ()
    try:
        await git(worktree.path, "var", "GIT_COMMITTER_IDENT")
    except UserError:
        author = _FALLBACK_AUTHOR
    return await git(worktree.path, *author, "commit-tree", tree, "-p", worktree.base, text=message)


async def put_on_branch(worktree: Worktree, commit: str) -> None:
    await git(worktree.path, "update-ref", "-m", "panesitter", f"refs/heads/{worktree.branch}", commit)
    # The agent may have switched to another branch, which is left as it is.
    await git(worktree.path, "symbolic-ref", "HEAD", f"refs/heads/{worktree.branch}")


async def remove(worktree: Worktree) -> None:
    """Never forced: git refuses while anything in it is not committed. It would delete what it ignores."""
    await asyncio.to_thread(kept_files.keep, worktree, await _tracked(worktree))
    await git(worktree.repository, "-c", "status.showUntrackedFiles=all", "worktree", "remove", worktree.path)


async def remove_with_branch(worktree: Worktree) -> None:
    await remove(worktree)
    with suppress(UserError):  # it holds nothing, so it does no harm if it stays
        await git(worktree.repository, "branch", "--delete", "--force", worktree.branch)


async def remove_if_untouched(worktree: Worktree) -> None:
    """With its branch, if neither holds any work. An ignored file is work, and stays where the user was told it is."""
    with suppress(UserError):
        tips = await git(worktree.path, "rev-parse", "HEAD", f"refs/heads/{worktree.branch}")
        tracked = await _tracked(worktree)
        if set(tips.split()) == {worktree.base} and not await asyncio.to_thread(
            kept_files.holds_any, worktree, tracked
        ):
            await remove_with_branch(worktree)


async def _tracked(worktree: Worktree) -> set[str]:
    return set((await git(worktree.path, "ls-files", "-z")).split("\0"))


def copy_path(worktree: Worktree) -> str:
    return f"{worktree.path}.gates"


@asynccontextmanager
async def throwaway_copy(worktree: Worktree, commit: str) -> AsyncIterator[Path]:
    """A checkout of exactly this commit, without the ignored files that the agent left."""
    paths.private_folder(folder())
    try:
        await git(worktree.repository, "worktree", "add", "--quiet", "--detach", copy_path(worktree), commit)
        yield Path(copy_path(worktree))
    finally:
        await remove_copy(worktree)


async def remove_copy(worktree: Worktree) -> None:
    with suppress(UserError):
        await git(worktree.repository, "worktree", "remove", "--force", "--force", copy_path(worktree))
