"""The backlog's branch: the one ref that a run writes."""

import asyncio
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from watcher.backlog.cards import Card
from watcher.common.errors import UserError
from watcher.common.excerpts import head
from watcher.common.phrases import phrase
from watcher.common.privacy import mask
from watcher.config.backlogs import BacklogConfig
from watcher.wording import WordedError
from watcher.work import worktrees
from watcher.work.worktrees import git

DEFAULT = "panesitter/backlog"
_PROTECTED = ("main", "master", "trunk", "develop")
_TRAILER = "Backlog-Card: "
_CARD_COMMITS = ("--basic-regexp", f"--grep=^{_TRAILER}")


def commit_message(card: Card, answer: str) -> str:
    subject = " ".join(mask(head(card.task.title, 200)).split())
    return "\n\n".join(filter(None, (subject, worktrees.commit_body(answer), f"{_TRAILER}{card.key}\n")))


async def check_name(repository: str, name: str, settings: BacklogConfig) -> None:
    """Raises UserError unless a backlog may write a branch of this name."""
    # `--branch` also expands a shorthand such as @{-1}, which then names another branch.
    if await _ask(repository, "check-ref-format", "--branch", name) != name or name.startswith("refs/"):
        raise WordedError(phrase("branch.bad_name", branch=name))
    base = await _ask(repository, "rev-parse", "--symbolic-full-name", settings.base) if settings.base != "HEAD" else ""
    defaults = await git(repository, "for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD")
    named = [re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref) for ref in (base, *defaults.split())]
    protected = any(
        fnmatchcase(name.casefold(), each.casefold()) for each in (*_PROTECTED, *settings.protected, *named)
    )
    if protected or await _ask(repository, "symbolic-ref", "--quiet", f"refs/heads/{name}"):
        raise WordedError(phrase("branch.protected", branch=name))
    for other in (await git(repository, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")).split("\n"):
        if name.startswith(f"{other}/") or other.startswith(f"{name}/"):
            raise WordedError(phrase("branch.in_the_way", branch=name, other=other))
    await _check_is_not_checked_out(repository, name)


async def has_commit(repository: str, commit: str) -> bool:
    return await _ask(repository, "cat-file", "-t", commit) == "commit"


async def shared_folder(repository: str) -> Path:
    """The `.git` that all of a repository's checkouts have in common."""
    return await asyncio.to_thread(Path(repository, await _ask(repository, "rev-parse", "--git-common-dir")).resolve)


async def _check_is_not_checked_out(repository: str, name: str) -> None:
    """Moving it would change what git shows in that checkout."""
    for entry in (await git(repository, "worktree", "list", "--porcelain")).split("\n\n"):
        folder, *lines = entry.split("\n")
        if f"branch refs/heads/{name}".casefold() in map(str.casefold, lines):
            raise WordedError(phrase("branch.checked_out", branch=name, folder=folder.removeprefix("worktree ")))
    # A rebase is on no branch while it lasts, and aborting it would take back the cards that had landed meanwhile.
    shared = await shared_folder(repository)
    for note in (*shared.glob("rebase-*/head-name"), *shared.glob("worktrees/*/rebase-*/head-name")):
        with suppress(OSError):
            if os.fsdecode(note.read_bytes()).strip() == f"refs/heads/{name}":
                raise WordedError(phrase("branch.being_rebased", branch=name))


async def _ask(repository: str, *arguments: str) -> str:
    """For a question that git answers no to by failing."""
    with suppress(UserError):
        return await git(repository, *arguments)
    return ""


@dataclass
class Branch:
    repository: str
    name: str
    base: str
    """The commit that the settings name."""
    tip: str
    """What the next card lands on."""
    stored: str
    """What the ref should hold. Empty until the first card lands."""

    @classmethod
    async def open(cls, repository: str, name: str, base: str) -> "Branch":
        stored = await _ask(repository, "show-ref", "--verify", "--hash", f"refs/heads/{name}")
        branch = cls(repository, name, base, base, stored)
        # Once the user has merged its cards, it goes on from the base.
        if stored and not (await branch.holds(stored) and await branch.last_other_commit(stored) != stored):
            branch.tip = stored
        return branch

    async def holds(self, commit: str) -> bool:
        return bool(commit) and await _ask(self.repository, "merge-base", commit, self.tip) == commit

    async def has_folder(self, folder: str) -> bool:
        return bool(await _ask(self.repository, "rev-parse", "--verify", f"{self.tip}:{folder}"))

    async def last_other_commit(self, start: str) -> str:
        """The newest one from `start` down that is no card's."""
        others = ("--first-parent", "--invert-grep", *_CARD_COMMITS)
        return await git(self.repository, "rev-list", "--max-count=1", *others, start, "--")

    async def landed(self) -> dict[str, str]:
        """The commits that it has beyond the base, by their cards' keys."""
        span = f"{self.base}..{self.tip}"
        listed = await git(self.repository, "rev-list", "--format=%B%x00", *_CARD_COMMITS, span, "--")
        # Only the last line is ours: the fixer's answer stands above it.
        found = (re.fullmatch(rf"commit (\w+)\n.*\n{_TRAILER}(\w+)", each.strip(), re.S) for each in listed.split("\0"))
        return {each[2]: each[1] for each in found if each}

    async def unmerged(self, cards: Sequence[Card]) -> tuple[list[Card], list[Card]]:
        """Of a deleted branch's landed cards, oldest first: those whose work is on no branch, and those in doubt."""
        last = cards[-1].commit
        if not (fork := await _ask(self.repository, "merge-base", last, self.tip)) or fork == last:
            return [], []
        others = (self.tip, "--branches", "--remotes", "--tags", f"^{fork}")
        # A rebase keeps a card's trailer, and so do most squashes.
        messages = await git(
            self.repository, "log", "--format=%B", "--fixed-strings", f"--grep={_TRAILER}", *others, "--"
        )
        keys = set(re.findall(rf"{_TRAILER}(\w+)", messages))
        versions = {each for changes in (await self._changes_by_commit(*others)).values() for each in changes}
        changed, merged_files, untouched, doubted = {file for file, _ in versions}, set(), set(), set()
        for commit, changes in (await self._changes_by_commit(last, f"^{fork}")).items():
            # A squash has each file as this card left it, or a later one did.
            merged_files |= {file for file, _ in versions.intersection(changes)}
            if changed.isdisjoint(files := {file for file, _ in changes}):
                untouched.add(commit)
            elif merged_files.isdisjoint(files):
                doubted.add(commit)
        unnamed = [card for card in cards if card.key not in keys]
        lost = [card for card in unnamed if card.commit in untouched]
        return lost, [card for card in unnamed if card.commit in doubted]

    async def _changes_by_commit(self, *revisions: str) -> dict[str, list[tuple[str, str]]]:
        """Newest first. A change is a file and the id of its new content."""
        commits = await git(self.repository, "rev-list", "--topo-order", *revisions, "--")
        raw = ("diff-tree", "-r", "--raw", "--no-abbrev", "--no-renames", "--stdin", "--format=%x00%H")
        listed = await git(self.repository, *raw, text=f"{commits}\n")
        return {
            commit: [(line.partition("\t")[2], line.split()[3]) for line in lines]
            for commit, *lines in (filter(None, each.split("\n")) for each in listed.split("\0")[1:])
        }

    async def take_back(self, worktree: str) -> None:
        """From a fixer that has switched to it. The fixer's commits stay in its worktree, to be verified."""
        ref = f"refs/heads/{self.name}"
        if await _ask(worktree, "symbolic-ref", "--quiet", "HEAD") == ref:
            await git(worktree, "update-ref", "--no-deref", "HEAD", "HEAD")
            await git(worktree, "update-ref", "-m", "panesitter", *((ref, self.stored) if self.stored else ("-d", ref)))

    async def advance(self, commit: str) -> None:
        """Raises UserError, and writes nothing, if the branch has been checked out or moved by someone else."""
        await _check_is_not_checked_out(self.repository, self.name)
        ref = f"refs/heads/{self.name}"
        await git(self.repository, "update-ref", "--no-deref", "-m", "panesitter", ref, commit, self.stored)
        self.tip = self.stored = commit
