"""How the jobs stand and how their runs went, as plain data for a front end."""

from dataclasses import dataclass
from datetime import datetime
from random import Random

from watcher.common.phrases import Text, phrase
from watcher.common.text import shorten
from watcher.config.jobs import JobConfig
from watcher.config.when.kinds import EachWindow, RandomMoment
from watcher.context import Context
from watcher.jobs import store
from watcher.jobs.holds import Holds
from watcher.jobs.notes import JobNote
from watcher.jobs.planning import next_start, state_of, timing_of
from watcher.jobs.session_runs import waits_for_reset
from watcher.jobs.store import Run, RunStatus
from watcher.observe.processes import ProcessTable
from watcher.policy.actions import PromptStatus
from watcher.store import prompts, watchers
from watcher.wording import WordedError
from watcher.wording.times import format_in_full

_QUEUE_NOTES = {PromptStatus.QUEUED: JobNote.QUEUED, PromptStatus.UNSURE: JobNote.IN_DOUBT}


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


@dataclass(frozen=True)
class JobStart:
    at: float
    local: str
    """The date and time in the job's own zone."""
    settled: bool
    """Later random moments and usage windows are only examples."""


@dataclass(frozen=True)
class JobForecast:
    note: Text
    """A sentence on why it waits, or will not run."""
    starts: list[JobStart]


def find(context: Context, name: str) -> JobConfig:
    for job in context.config.jobs:
        if job.name == name:
            return job
    if names := shorten(", ".join(job.name for job in context.config.jobs), 300):
        raise WordedError(phrase("job.unknown", name=shorten(name, 60), names=names))
    raise WordedError(phrase("job.none_yet", name=shorten(name, 60)))


def job_statuses(context: Context, now: float) -> list[JobStatus]:
    holds = Holds(context, now)
    return [job_status(context, job, holds) for job in context.config.jobs]


def job_status(context: Context, job: JobConfig, holds: Holds) -> JobStatus:
    next_run, running, note = _standing(context, job, holds)
    return JobStatus(job.name, job.when, job.enabled, next_run, running, note.after_name(job) if note else "")


def _standing(context: Context, job: JobConfig, holds: Holds) -> tuple[float | None, bool, JobNote | None]:
    """Its next start, whether it is running, and why it waits."""
    next_run, note = next_start(context, job, state_of(context, job, holds.now), holds)
    unfinished = (run for run in store.runs_with(context.db, RunStatus.RUNNING) if run.job == job.name)
    run = next((run for run in unfinished if run.prompt_id or ProcessTable.exists(run.owner)), None)
    if run:
        prompt = prompts.get(context.db, run.prompt_id) if run.prompt_id else None
        note = _QUEUE_NOTES.get(prompt.status) if prompt else None
        note = JobNote.RESERVE if waits_for_reset(context, run) else note
    return next_run, run is not None, note


def forecast(context: Context, job: JobConfig, now: float, number: int = 3) -> JobForecast:
    timing, plan = timing_of(context, job), state_of(context, job, now).plan
    start, _, note = _standing(context, job, Holds(context, now))
    starts: list[JobStart] = []
    while start is not None and len(starts) < number:
        local = format_in_full(datetime.fromtimestamp(start, timing.zone))
        starts.append(JobStart(start, local, not starts or not isinstance(timing.schedule, RandomMoment | EachWindow)))
        plan = timing.started(plan, start, Random(), lambda moment: None)
        start = None if plan.due_at is None else timing.start_at(plan.due_at, start)[0]
    if note is None:
        return JobForecast("", starts)
    return JobForecast(note.sentence(job) if starts else phrase("sentence", clause=note.after_name(job)), starts)


def list_runs(context: Context, name: str | None = None, limit: int = 20) -> list[JobRun]:
    """Newest first, and not masked."""
    return [describe(context, run) for run in store.runs(context.db, name, limit)]


def describe(context: Context, run: Run) -> JobRun:
    duration = None if run.ended_at is None else max(0, run.ended_at - run.started_at)
    answer = store.answer(context.db, run.id)
    return JobRun(
        run.id, run.job, run.started_at, duration, run.status.value, run.status.ok, run.tokens, answer, run.detail
    )


def any_watcher(context: Context) -> bool:
    beats = watchers.heartbeats(context.db).values()
    return any(beat.running for beat in beats if context.socket in (None, beat.socket))
