"""The headless turns of a run. What each one yields is added to the run."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from watcher.jobs.claim import Claim, RunResult
from watcher.jobs.store import RunStatus
from watcher.work import usage
from watcher.work.headless import HeadlessAgent, TurnResult, run_turn

_CARRY_ON = "A usage limit stopped you part-way through the task below. Carry on, and do not redo what is done.\n\n"


async def first_turn(claim: Claim, agent: HeadlessAgent, folder: Path, prompt: str) -> RunResult:
    """Work that a limit cut off goes on in its conversation, if that still exists."""
    if claim.run.conversation:
        turn = await _take_turn(claim, agent, folder, _CARRY_ON + prompt)
        if not turn.conversation_lost:
            return RunResult(RunStatus(turn.status), turn.detail)
        claim.run.conversation = ""
    return await next_turn(claim, agent, folder, prompt)


async def next_turn(claim: Claim, agent: HeadlessAgent, folder: Path, prompt: str) -> RunResult:
    turn = await _take_turn(claim, agent, folder, prompt)
    return RunResult(RunStatus(turn.status), turn.detail)


async def _take_turn(claim: Claim, agent: HeadlessAgent, folder: Path, prompt: str) -> TurnResult:
    run = claim.run

    def count(tokens: int) -> None:
        run.tokens = (run.tokens or 0) + tokens
        with suppress(sqlite3.OperationalError):  # the end of the run saves it again
            claim.save()

    turn = await run_turn(
        agent, folder, prompt, run.conversation, claim.record_child, on_text=claim.on_text, on_tokens=count
    )
    run.conversation = turn.conversation
    usage.record(claim.context, claim.job, turn, time.time())
    run.reset_at, run.limit_message = turn.reset_at, turn.limit_message
    if turn.answer is not None:
        claim.answer = turn.answer
    return turn
