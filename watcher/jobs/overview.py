"""How the jobs stand and how their runs went, as plain data for a front end."""

import time
from dataclasses import dataclass, replace

from watcher.common.errors import UserError
from watcher.common.phrases import Text, scrubbed
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import store
from watcher.jobs.planning import next_start, state_of
from watcher.jobs.store import Run, RunStatus
from watcher.observe.processes import ProcessTable
from watcher.policy.actions import PromptStatus
from watcher.store import prompts, watchers


@dataclass(frozen=True)
class JobStatus:
    name: str
    when: str
    enabled: bool
    next_run: float | None
    running: bool
    note: Text
    """Why it waits, or will not run."""


@dataclass(frozen=True)
class JobRun:
    id: int
    job: str
    started_at: float
    duration: float | None
    """None while it runs, and after a crash."""
    status: str
    ok: bool
    tokens: int | None
    answer: str
    detail: Text


def find(context: Context, name: str) -> JobConfig:
    for job in context.config.jobs:
        if job.name == name:
            return job
    names = shorten(", ".join(job.name for job in context.config.jobs), 300)
    known = f"the jobs are {names}" if names else "add one with `panesitter jobs add`"
    raise UserError(f"no job is called {shorten(name, 60)!r}; {known}")


def list_jobs(context: Context) -> list[JobStatus]:
    now = time.time()
    return [job_status(context, job, now) for job in context.config.jobs]


def job_status(context: Context, job: JobConfig, now: float) -> JobStatus:
    next_run, note = next_start(context, job, state_of(context, job, now), now)
    unfinished = (run for run in store.runs_with(context.db, RunStatus.RUNNING) if run.job == job.name)
    run = next((run for run in unfinished if run.prompt_id or ProcessTable.exists(run.owner)), None)
    if run:
        prompt = prompts.get(context.db, run.prompt_id) if run.prompt_id else None
        note = queue_note(job, prompt.status) if prompt else ""
    return JobStatus(job.name, job.when, job.enabled, next_run, run is not None, note)


def queue_note(job: JobConfig, status: PromptStatus) -> str:
    """Why a run whose prompt has this status waits, if it does."""
    if status is PromptStatus.UNSURE:
        return f"waits for you: its prompt may not have reached {job.session}; see `panesitter queue list`"
    return f"waits in the queue of {job.session}" if status is PromptStatus.QUEUED else ""


def list_runs(context: Context, name: str | None = None, limit: int = 20, *, verbatim: bool = False) -> list[JobRun]:
    """Newest first. Keys and passwords are masked unless `verbatim`, which is for the user's own terminal."""
    runs = [describe(context, run) for run in store.runs(context.db, name, limit)]
    return (
        runs if verbatim else [replace(run, answer=mask(run.answer), detail=scrubbed(run.detail, mask)) for run in runs]
    )


def describe(context: Context, run: Run) -> JobRun:
    """Not masked: for the user's own terminal."""
    duration = None if run.ended_at is None else max(0, run.ended_at - run.started_at)
    answer = store.answer(context.db, run.id)
    return JobRun(
        run.id, run.job, run.started_at, duration, run.status.value, run.status.ok, run.tokens, answer, run.detail
    )


def any_watcher(context: Context) -> bool:
    beats = watchers.heartbeats(context.db).values()
    return any(beat.running for beat in beats if context.socket in (None, beat.socket))
