"""One turn of `claude -p`. Its exit code misleads, so the outcome is read from what it prints."""

import asyncio
from datetime import datetime
from pathlib import Path

from detectors import LimitKind, State
from detectors.claude import read_stop
from watcher.common.excerpts import head, tail
from watcher.common.privacy import redact
from watcher.common.text import shorten
from watcher.common.times import local_zone
from watcher.jobs import programs
from watcher.jobs.claim import Claim, RunResult
from watcher.jobs.store import Run, RunStatus
from watcher.wording.times import format_duration
from watcher.work.children import MOST_OUTPUT, ChildExit, run_child
from watcher.work.stream import Denial, StreamReader

_LONGEST_ANSWER = 200_000
_QUOTED = 2000
_CARRY_ON = "A usage limit stopped you part-way through the task below. Carry on, and do not redo what is done.\n\n"
_NO_CONVERSATION = "No conversation found"
_HELP_TIMEOUT = 30


async def find_program(claim: Claim, folder: Path) -> list[str]:
    """A wrapper whose name does not tell what it runs is asked for its help, which starts with the agent's name."""
    context, job = claim.context, claim.job
    agent = programs.named_agent(context, job)
    if agent is None and not job.command:
        wrapper = programs.choose(context, job, None)
        ended = await run_child([*wrapper, "--help"], folder, _HELP_TIMEOUT, on_start=claim.record_child)
        agent = programs.first_agent_in(context, ended.out) if ended.code == 0 else None
    return programs.choose(context, job, agent)


async def begin(claim: Claim, folder: Path, prompt: str) -> RunResult:
    """The first turn. Work that a limit cut off goes on in its conversation, if that still exists."""
    if claim.run.conversation:
        result = await turn(claim, folder, _CARRY_ON + prompt)
        if _NO_CONVERSATION not in result.detail:
            return result
        claim.run.conversation = ""
    return await turn(claim, folder, prompt)


async def turn(claim: Claim, folder: Path, prompt: str) -> RunResult:
    """In the run's conversation, if it has one. The prompt goes to standard input, where it cannot be a flag."""
    job, run, stream = claim.job, claim.run, StreamReader()
    command = [*claim.program, "-p", "--output-format", "stream-json", "--verbose"]
    if job.model:
        command += ["--model", job.model]
    if run.conversation:
        command += ["--resume", run.conversation]
    ended = await run_child(
        command, folder, job.timeout, text=prompt, on_start=claim.record_child, on_output=stream.feed
    )
    stream.end_line()
    result, rate_limit = stream.result, stream.rate_limit
    if result and result.tokens is not None:
        run.tokens = (run.tokens or 0) + result.tokens
    if rate_limit and rate_limit.kind == "five_hour":
        run.window_end = rate_limit.resets_at
    answered = result is not None and not result.is_error and result.subtype == "success"
    if result and (answered or result.tokens):
        run.conversation = result.session_id
    if result and answered:
        claim.answer = await asyncio.to_thread(_bounded, result.result or "")
    if ended.flooded:
        return RunResult(RunStatus.ERROR, f"Claude printed over {MOST_OUTPUT >> 20} MB, and was ended.")
    if ended.code is None:
        return RunResult(RunStatus.TIMEOUT, f"Claude was ended at its timeout of {format_duration(job.timeout)}.")
    if not answered or ended.code:
        return _failure(run, stream, ended)
    return _denied(stream.denials) if stream.denials else RunResult(RunStatus.OK)


def _bounded(answer: str) -> str:
    answer = redact(answer)
    cut = len(answer) - _LONGEST_ANSWER
    return head(answer, _LONGEST_ANSWER) + (f"\n[{cut:,} more characters are left out]" if cut > 0 else "")


def _denied(denials: list[Denial]) -> RunResult:
    def wanted(denial: Denial) -> str:
        subject = next(filter(None, map(denial.tool_input.get, ("command", "file_path", "url"))), None)
        return denial.tool_name + (f"({head(str(subject), 120)})" if subject else "")

    listed = head(", ".join(dict.fromkeys(map(wanted, denials[:20]))), 600)
    return RunResult(
        RunStatus.PERMISSION, f"Claude was denied permission for {listed}. Your Claude settings decide that."
    )


def _failure(run: Run, stream: StreamReader, ended: ChildExit) -> RunResult:
    result, rate_limit = stream.result, stream.rate_limit
    # An answer may well talk about limits, so only text that is known to be an error is read.
    reported = (result.result or "\n".join(result.errors)) if result and result.is_error else ""
    text = (head(reported, _QUOTED) or f"{tail(stream.stray, _QUOTED)}\n{tail(ended.err, _QUOTED)}").strip()
    stop = read_stop(text, datetime.now(local_zone()))
    exact = rate_limit.resets_at if rate_limit and rate_limit.status == "rejected" else None
    flagged = result is not None and result.api_error == "usage_limit_reached"
    # Used-up credits are flagged as a limit too, but no reset brings them back.
    if (stop.state is State.LIMITED if stop else flagged) or (flagged and exact):
        run.reset_at = exact or (stop.reset_at.timestamp() if stop and stop.reset_at else None)
        if stop and stop.limit_kind is LimitKind.FIVE_HOUR:
            run.window_end = run.reset_at
        return RunResult(RunStatus.LIMIT, f"Claude hit a usage limit: {head(text, 300)}")
    if result and not text and result.subtype != "success":
        text = shorten(result.subtype, 100)
    how = f"signal {-ended.code}" if ended.code and ended.code < 0 else f"exit code {ended.code}"
    return RunResult(RunStatus.ERROR, f"Claude failed ({how}): {text or 'it gave no result'}")
