"""Carries a claimed run through to its record, whatever happens on the way."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import structlog

from watcher.common.errors import UserError
from watcher.common.excerpts import head
from watcher.common.phrases import Text, phrase
from watcher.common.text import shorten
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import headless_runs, results, session_runs, worktree_runs
from watcher.jobs.claim import Claim, RunResult, claim, lock_job, unfinished
from watcher.jobs.prompts import persona_arguments, prompt_of
from watcher.jobs.store import Run, RunStatus
from watcher.store.prompts import withdraw
from watcher.wording import WordedError, text_of
from watcher.work import programs, worktrees
from watcher.work.children import end_orphan
from watcher.work.headless import HeadlessAgent

log = structlog.get_logger(__name__)

_RECORDING_WAITS = (1, 5, 30, 120, 600)


async def run_now(
    context: Context, job: JobConfig, on_news: Callable[[Text], None], on_text: Callable[[str], None] | None = None
) -> Run:
    """No blackout, known limit or reserve holds it."""
    if (left := unfinished(context, job.name)) and session_runs.waits_for_reset(context, left):
        raise WordedError(phrase("job.still_reserved", name=job.name, prompt=left.prompt_id))
    if not (lock := lock_job(job.name)):
        raise WordedError(phrase("job.running_already", name=job.name))
    try:
        if left := unfinished(context, job.name):
            if left.prompt_id:
                raise WordedError(phrase("job.still_in_session", name=job.name))
            await _clean_up_after_crash(context, left)
        claimed = claim(context, job, lock, time.time(), manual=True)
        claimed.on_news, claimed.on_text = on_news, on_text
        await execute(claimed)
    finally:
        lock.release()
    return claimed.run


async def execute(claim: Claim) -> None:
    await _run_and_record(claim, _work(claim))


async def recover(context: Context, name: str) -> None:
    """Deal with a run that is recorded as running, if the process that ran it is gone."""
    if not (lock := lock_job(name)):
        return
    try:
        if run := unfinished(context, name):
            job = next((job for job in context.config.jobs if job.name == name), None)
            if job and job.session and run.prompt_id:
                claimed = Claim(context, job, run, lock)
                await _run_and_record(claimed, session_runs.follow(claimed))
            else:
                await _clean_up_after_crash(context, run)
    finally:
        lock.release()


async def _clean_up_after_crash(context: Context, run: Run) -> None:
    if run.child:
        end_orphan(run.child)
    if run.worktree:
        await worktrees.remove_copy(run.worktree)
    if run.prompt_id:
        withdraw(context.db, run.prompt_id)
    results.record_crash(context, run)


async def _work(claim: Claim) -> RunResult:
    job = claim.job
    prompt = await prompt_of(claim)
    claim.run.prompt = shorten(head(prompt, 2000), 300)
    if job.session:
        return await session_runs.run_in_session(claim, job.session, prompt)
    folder = job.cwd or Path.home()
    if not await asyncio.to_thread(folder.is_dir):
        raise WordedError(phrase("job.no_folder", folder=str(folder)))
    program = await programs.find_program(claim.context, job.command, folder, claim.record_child)
    program += await asyncio.to_thread(persona_arguments, job)
    agent = HeadlessAgent(tuple(program), job.timeout, job.model)
    return await (worktree_runs.run_in_worktree if job.worktree else headless_runs.first_turn)(
        claim, agent, folder, prompt
    )


async def _run_and_record(claim: Claim, work: Awaitable[RunResult]) -> None:
    try:
        await _record(claim, await _result_of(work))
    except asyncio.CancelledError:
        # A turn in a session goes on without us, and the next watcher follows it.
        stopped = RunResult(RunStatus.INTERRUPTED, phrase("run.stopped"))
        if result := session_runs.take_back(claim) if claim.run.prompt_id else stopped:
            results.finish(claim, result, time.time())
        raise
    finally:
        claim.lock.release()


async def _result_of(work: Awaitable[RunResult]) -> RunResult:
    try:
        return await work
    except UserError as error:
        return RunResult(RunStatus.ERROR, phrase("run.failed", error=text_of(error)))
    except Exception as error:
        log.exception("a job failed")
        return RunResult(RunStatus.ERROR, phrase("run.failed", error=head(f"{type(error).__name__}: {error}", 500)))


async def _record(claim: Claim, result: RunResult) -> None:
    """Retries while the state is locked or the disk is full, since the answer cannot be had again for free."""
    ended_at = time.time()
    for wait in _RECORDING_WAITS:
        try:
            return results.finish(claim, result, ended_at)
        except sqlite3.OperationalError:
            await asyncio.sleep(wait)
    return results.finish(claim, result, ended_at)
