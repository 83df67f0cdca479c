"""A checkout and a branch for an agent to work in. Nothing here changes the user's files, index or branches."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakKeyDictionary

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.excerpts import head, tail
from watcher.common.phrases import phrase
from watcher.common.privacy import mask
from watcher.common.times import MINUTE
from watcher.wording import WordedError
from watcher.work import kept_files
from watcher.work.children import end_leftovers, run_child
from watcher.work.worktree_record import Worktree as Worktree

BACKLOGS = "backlogs"
"""The folder, among the jobs' worktrees, that holds those of backlogs."""
_GIT_TIMEOUT = 10 * MINUTE
# A hook may change the user's checkout or the tree under test, and the agent may have written it.
_NO_HOOKS = ("-c", "core.hooksPath=/dev/null")
# A commit that the state calls made must survive a power cut.
_DURABLE = ("-c", "core.fsync=loose-object,reference")
# These suit the user's own checkout. Ours hold every file, so that the gates see it, and no submodule.
_PLAIN = ("-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false", "-c", "core.safecrlf=false")
# `git worktree` fails when it reads another worktree that is half made.
_WORKTREE_LOCKS = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()
_FALLBACK_AUTHOR = ("-c", "user.name=panesitter", "-c", "user.email=panesitter@localhost")


def folder() -> Path:
    return paths.state_folder().resolve() / "worktrees"


async def git(where: str | Path, *arguments: str, text: str = "", variables: dict[str, str] | None = None) -> str:
    """Its output. Raises UserError with git's own words."""
    # Without the ceiling, a worktree whose `.git` file is gone would count as part of any repository above it.
    variables = {"GIT_TERMINAL_PROMPT": "0", "GIT_CEILING_DIRECTORIES": str(folder()), **(variables or {})}
    command, output = ["git", *_NO_HOOKS, *_DURABLE, *_PLAIN, *arguments], bytearray()
    lock = _WORKTREE_LOCKS.setdefault(asyncio.get_running_loop(), asyncio.Lock())
    async with lock if "worktree" in arguments else nullcontext():
        ended = await run_child(
            command, Path(where), _GIT_TIMEOUT, text=text, variables=variables, on_output=output.extend
        )
    if ended.code != 0 or ended.flooded:
        reason = phrase("git.too_slow") if ended.code is None else head(tail(ended.err, 2000).strip(), 500)
        raise WordedError(phrase("git.failed", folder=str(where), reason=reason))
    return os.fsdecode(bytes(output)).removesuffix("\n")


async def plan(cwd: Path, base: str, name: str, branch: str) -> Worktree:
    """Creates nothing, so that it can be recorded before it exists. `name` is that of its folder, and must be new."""
    repository, subfolder = await git(cwd, "rev-parse", "--show-toplevel"), await git(cwd, "rev-parse", "--show-prefix")
    try:
        commit = await git(cwd, "rev-parse", "--verify", f"{base}^{{commit}}")
    except UserError:
        raise WordedError(phrase("git.no_base", repository=repository, base=base)) from None
    return Worktree(repository, str(folder() / name), branch, commit, subfolder)


def exists(worktree: Worktree) -> bool:
    return Path(worktree.path).is_dir()


async def create(worktree: Worktree) -> None:
    paths.private_folder(folder())
    on_branch = ("-b", worktree.branch) if worktree.branch else ("--detach",)
    await git(worktree.repository, "worktree", "add", "--quiet", *on_branch, worktree.path, worktree.base)


async def snapshot(worktree: Worktree, message: str) -> str | None:
    """All the work as one commit on top of the base, on no branch yet. None if nothing has changed.

    The agent's own commits are folded in, since no gate has seen their trees.
    """
    only_on_branch = (f"refs/heads/{worktree.branch}", "--not", "HEAD", worktree.base, "--")
    if worktree.branch and await git(worktree.path, "rev-list", "--max-count=1", "--ignore-missing", *only_on_branch):
        raise WordedError(phrase("git.branch_left", branch=worktree.branch))
    await git(worktree.path, "add", "--all")
    tree = await git(worktree.path, "write-tree")
    if tree == await git(worktree.path, "rev-parse", f"{worktree.base}^{{tree}}"):
        return None
    return await commit_tree(worktree, tree, message)


def commit_body(answer: str) -> str:
    """Masked, since a commit is made to be pushed."""
    return mask(head(answer.replace("\0", ""), 4000)).strip()


async def commit_tree(worktree: Worktree, tree: str, message: str) -> str:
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
    """Never forced, so git refuses if anything is uncommitted. Ignored files, which it would delete, are kept first."""
    await asyncio.to_thread(kept_files.keep, worktree.path, await _tracked(worktree))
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
            kept_files.holds_any, worktree.path, tracked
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
    with suppress(OSError):
        await asyncio.to_thread(_delete, Path(copy_path(worktree)))
    with suppress(UserError):
        await git(worktree.repository, "worktree", "remove", "--force", "--force", copy_path(worktree))


def _delete(copy: Path) -> None:
    """Git gives up on a copy that a gate has spoilt. It is moved first, so that even root's files free its name."""
    if copy.exists():
        end_leftovers(str(copy))
        with TemporaryDirectory(prefix="removed-", dir=copy.parent, ignore_cleanup_errors=True) as aside:
            copy.rename(Path(aside, copy.name))
