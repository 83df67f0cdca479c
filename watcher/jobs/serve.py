"""The watcher's background task that starts due jobs and recovers the runs of a process that died."""

import asyncio
import sqlite3
import time
from collections.abc import Coroutine
from contextlib import suppress

import structlog

from watcher.common.phrases import phrase
from watcher.context import Context
from watcher.jobs import runner, session_runs, store
from watcher.jobs.claim import Claim
from watcher.jobs.scheduler import Scheduler
from watcher.jobs.store import RunStatus
from watcher.jobs.ticks import Ticker
from watcher.policy.actions import Event
from watcher.store import deliveries, watchers
from watcher.store.database import transaction
from watcher.work import worktrees

log = structlog.get_logger(__name__)

_STRAYS_NOTE = "stray worktrees"


async def serve(context: Context) -> None:
    await _JobLoop(context).run()


class _JobLoop:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._scheduler = Scheduler(context, time.time() + session_runs.STARTUP_TIMEOUT)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._ticker = Ticker(context, "job")

    async def run(self) -> None:
        _report_stray_worktrees(self._context)
        try:
            await self._ticker.run(self._start_due)
        finally:
            for task in self._tasks.values():
                task.cancel()
            await asyncio.gather(*self._tasks.values(), return_exceptions=True)
            with suppress(sqlite3.DatabaseError):
                self._scheduler.forget_removed()

    def _start_due(self, now: float) -> list[float]:
        for run in store.runs_with(self._context.db, RunStatus.RUNNING):
            if run.job not in self._tasks:
                self._start(run.job, runner.recover(self._context, run.job))
        for claim in () if self._scheduler.is_settled(now) else self._scheduler.claim_due(now):
            self._start(claim.job.name, self._execute(claim))
        return [start] if (start := self._scheduler.next_start) else []

    async def _execute(self, claim: Claim) -> None:
        log.info("a job starts", job=claim.job.name, run=claim.run.id)
        await runner.execute(claim)
        log.info("a job has ended", job=claim.job.name, run=claim.run.id, status=claim.run.status.value)
        self._ticker.look_soon()

    def _start(self, name: str, work: Coroutine[None, None, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            if self._tasks.get(name) is task:
                del self._tasks[name]
            if not task.cancelled() and task.exception():
                log.error("a job's run could not be recorded", job=name, exc_info=task.exception())

        self._tasks[name] = asyncio.create_task(work)
        self._tasks[name].add_done_callback(ended)


def _report_stray_worktrees(context: Context) -> None:
    """Worktrees that no recorded run accounts for, as after the state was lost. Each is told of once."""
    present = {str(path) for path in worktrees.folder().glob("*/") if path.name != worktrees.BACKLOGS}
    if not present:
        return
    known = [run.worktree for run in store.runs(context.db) if run.worktree]
    strays = present - {path for worktree in known for path in (worktree.path, worktrees.copy_path(worktree))}
    if new := sorted(strays - set(watchers.read_note(context.db, _STRAYS_NOTE).split("\n"))):
        detail = phrase("stray_worktrees.detail")
        with transaction(context.db):
            deliveries.notify(context.db, Event.JOB, "jobs", phrase("stray_worktrees"), detail, "\n".join(new))
            watchers.write_note(context.db, _STRAYS_NOTE, "\n".join(strays))
