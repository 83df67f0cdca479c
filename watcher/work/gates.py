"""Runs a job's gates on one commit."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

from detectors.screen import plain_text
from watcher.common.errors import UserError
from watcher.common.excerpts import head, tail
from watcher.jobs.claim import Claim
from watcher.jobs.store import RunStatus, Worktree
from watcher.wording.times import format_duration
from watcher.work import worktrees
from watcher.work.children import run_child

_OUTPUT = 8000
_SHELL_COULD_NOT_START = (126, 127)
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM)


@dataclass(frozen=True)
class GateFailure:
    status: RunStatus
    """RED, or UNKNOWN if the gate gave no verdict."""
    gate: str
    how: str
    output: str = ""


async def first_failure(claim: Claim, worktree: Worktree, commit: str) -> GateFailure | None:
    if not claim.job.verify:
        return None
    async with worktrees.throwaway_copy(worktree, commit) as copy:
        for gate in claim.job.verify:
            try:
                failure = await _run(claim, worktree, copy, gate)
                if not failure and commit != worktree.base:
                    failure = await _rewrote_files(copy, commit, gate)
            except UserError as error:
                return GateFailure(RunStatus.UNKNOWN, gate, "could not be run", str(error))
            if failure:
                return failure
    return None


async def _run(claim: Claim, worktree: Worktree, copy: Path, gate: str) -> GateFailure | None:
    timeout, folder = claim.job.verify_timeout, copy / worktree.subfolder
    ended = await run_child(["/bin/sh", "-c", gate], folder, timeout, merged=True, on_start=claim.record_child)
    # The agent is to mend its own files, not the copy's.
    output = tail(plain_text(ended.out.replace(str(copy), worktree.path)), _OUTPUT).strip()
    if ended.flooded:
        return GateFailure(RunStatus.UNKNOWN, gate, "printed without end", output)
    if ended.code is None:
        return GateFailure(RunStatus.UNKNOWN, gate, f"timed out after {format_duration(timeout)}", output)
    if ended.code in _SHELL_COULD_NOT_START:
        return GateFailure(RunStatus.UNKNOWN, gate, "could not start", output)
    # A shell reports its command's signal as 128 more.
    if (number := -ended.code if ended.code < 0 else ended.code - 128) in _FROM_OUTSIDE:
        return GateFailure(RunStatus.UNKNOWN, gate, f"was ended by signal {number}", output)
    return GateFailure(RunStatus.RED, gate, f"is red (exit code {ended.code})", output) if ended.code else None


async def _rewrote_files(copy: Path, commit: str, gate: str) -> GateFailure | None:
    """A formatter that mends files and passes has passed a tree other than the commit's."""
    changes = await worktrees.git(copy, "diff", "--no-ext-diff", "--no-color", "--ignore-submodules", commit, "--")
    if not changes:
        return None
    readable = os.fsencode(changes).decode(errors="replace")
    return GateFailure(RunStatus.RED, gate, "passed only after changing tracked files", head(readable, _OUTPUT))
