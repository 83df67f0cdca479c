"""Pushes a worktree's branch, and tells whether that would publish other people's commits."""

import shutil
from pathlib import Path

from watcher.work.worktrees import Worktree, git

_TEMPORARY_REMOTE = "panesitter-destination"
# Whatever the user's settings, a fetch of ours adds objects and changes no ref.
_OBJECTS_ONLY = (
    *("--refmap=", "--no-tags", "--no-prune", "--no-prune-tags"),
    *("--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"),
)


async def unpublished_commits(worktree: Worktree, remote: str) -> int:
    """How many of the base's commits a push would publish. The remote is asked, as tracking refs may be stale."""
    return max([await _missing_at(worktree, place) for place in await _destinations(worktree.repository, remote)])


async def _is_named(repository: str, remote: str) -> bool:
    """Whether it is one of the repository's remotes, and not an address."""
    return remote in (await git(repository, "remote")).split("\n")


async def _destinations(repository: str, remote: str) -> list[str]:
    """A push may go to other addresses than a fetch, and to several."""
    name, settings = remote, []
    if not await _is_named(repository, remote):
        # An address, which git rewrites as it would a remote's.
        name, settings = _TEMPORARY_REMOTE, ["-c", f"remote.{_TEMPORARY_REMOTE}.url={remote}"]
    listed = (await git(repository, *settings, "remote", "--verbose")).split("\n")
    rows = [row.removeprefix(f"{name}\t") for row in listed if row.startswith(f"{name}\t")]
    fetched_from = rows[0].rpartition(" (fetch)")[0]
    pushed_to = [row.removesuffix(" (push)") for row in rows[1:]]
    # By its name where that is the same place, so that the remote's own settings apply.
    return [remote if address == fetched_from else address for address in pushed_to] or [remote]


async def _missing_at(worktree: Worktree, place: str) -> int:
    listed = await git(worktree.repository, "ls-remote", "--heads", "--tags", "--refs", "--", place)
    tips = {row.split()[0] for row in listed.splitlines()}
    missing = await _count_outside(worktree, tips)
    if missing and tips:
        # The remote may have moved on to commits that are not here, and that hold the base.
        await git(worktree.repository, "fetch", "--quiet", *_OBJECTS_ONLY, "--stdin", "--", place, text="\n".join(tips))
        return await _count_outside(worktree, tips)
    return missing


async def _count_outside(worktree: Worktree, tips: set[str]) -> int:
    # A push sends the real history, whatever `git replace` shows in its place.
    command = ("--no-replace-objects", "rev-list", "--count", "--ignore-missing", "--stdin", worktree.base, "--")
    return int(await git(worktree.repository, *command, text="".join(f"^{tip}\n" for tip in tips)))


async def push(worktree: Worktree, remote: str) -> None:
    """Both sides of the refspec are given, so that no push setting can send it anywhere else."""
    ref = f"refs/heads/{worktree.branch}"
    git_folder = Path(worktree.repository, await git(worktree.repository, "rev-parse", "--git-common-dir"))
    if shutil.which("git-lfs") and (git_folder / "lfs/objects").is_dir():
        await git(worktree.repository, "lfs", "push", remote, ref)  # what its pre-push hook would have done
    only_this = ("--no-follow-tags", "--recurse-submodules=no")
    no_mirror = ("-c", f"remote.{remote}.mirror=false") if await _is_named(worktree.repository, remote) else ()
    await git(worktree.repository, *no_mirror, "push", "--quiet", *only_this, "--", remote, f"{ref}:{ref}")
