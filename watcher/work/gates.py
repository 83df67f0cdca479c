"""Gates: the user's shell commands that a commit must pass. They run on a fresh checkout of it."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

from detectors.screen import plain_text
from watcher.common.errors import UserError
from watcher.common.excerpts import head, tail
from watcher.common.phrases import Text, phrase
from watcher.common.privacy import mask
from watcher.wording import text_of
from watcher.work import worktrees
from watcher.work.children import OnStart, run_child
from watcher.work.worktrees import Worktree

_OUTPUT = 8000
_QUOTED = 1500
_SHELL_COULD_NOT_START = (126, 127)
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM)
_REPAIR = """The check `{gate}` {how} on a fresh checkout of your changes. Fix the cause, and do not weaken the check.
The end of its output:

{output}"""


@dataclass(frozen=True)
class Gates:
    commands: tuple[str, ...]
    timeout: float
    """For each command."""


@dataclass(frozen=True)
class GateFailure:
    summary: Text
    """A clause that names the gate and says how it failed."""
    output: Text
    """Short enough for an alert."""
    repair_prompt: str = ""
    """What to tell the agent. Only a red gate has one."""

    @property
    def red(self) -> bool:
        """False if the gate gave no verdict: it timed out, was killed or could not start."""
        return bool(self.repair_prompt)


async def first_failure(
    gates: Gates, worktree: Worktree, commit: str, on_start: OnStart | None = None
) -> GateFailure | None:
    if not gates.commands:
        return None
    async with worktrees.throwaway_copy(worktree, commit) as copy:
        for gate in gates.commands:
            try:
                failure = await _run(gate, gates.timeout, worktree, copy, on_start)
                if not failure and commit != worktree.base:
                    failure = await _rewrote_files(copy, commit, gate)
            except UserError as error:
                return GateFailure(phrase("gate.not_run", gate=gate), text_of(error))
            if failure:
                return failure
    return None


async def _run(
    gate: str, timeout: float, worktree: Worktree, copy: Path, on_start: OnStart | None
) -> GateFailure | None:
    ended = await run_child(["/bin/sh", "-c", gate], copy / worktree.subfolder, timeout, merged=True, on_start=on_start)
    # The agent is to mend its own files, not the copy's.
    output = tail(plain_text(ended.out.replace(str(copy), worktree.path)), _OUTPUT).strip()
    if ended.flooded:
        return _failure(phrase("gate.flooded", gate=gate), output)
    if ended.code is None:
        return _failure(phrase("gate.timed_out", gate=gate, timeout=timeout), output)
    if ended.code in _SHELL_COULD_NOT_START:
        return _failure(phrase("gate.not_started", gate=gate), output)
    # A shell exits with 128 + N when signal N ends its command.
    if (number := -ended.code if ended.code < 0 else ended.code - 128) in _FROM_OUTSIDE:
        return _failure(phrase("gate.killed", gate=gate, number=number), output)
    if ended.code == 0:
        return None
    repair = _REPAIR.format(gate=gate, how=f"is red (exit code {ended.code})", output=mask(output))
    return _failure(phrase("gate.red", gate=gate, number=ended.code), output, repair)


async def _rewrote_files(copy: Path, commit: str, gate: str) -> GateFailure | None:
    """A formatter that mends files and passes has passed a tree other than the commit's."""
    changes = await worktrees.git(copy, "diff", "--no-ext-diff", "--no-color", "--ignore-submodules", commit, "--")
    if not changes:
        return None
    output = head(os.fsencode(changes).decode(errors="replace"), _OUTPUT)
    repair = _REPAIR.format(gate=gate, how="passed only after changing tracked files", output=mask(output))
    return _failure(phrase("gate.rewrote_files", gate=gate), output, repair)


def _failure(summary: Text, output: str, repair_prompt: str = "") -> GateFailure:
    return GateFailure(summary, tail(output, _QUOTED).rstrip(), repair_prompt)
