"""Scheduled jobs: when each runs next, how its runs went, and the usage window."""

import time
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from zoneinfo import ZoneInfo

from detectors import LimitKind, State
from detectors.models import limit_covers
from detectors.resets import read_limit_kind
from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.common.times import DAY, local_zone
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.observe.processes import ProcessTable
from watcher.operations import history, job_programs
from watcher.policy.actions import PromptStatus
from watcher.policy.schedules.kinds import EachWindow, Once, RandomMoment
from watcher.policy.schedules.phrases import parse_when
from watcher.policy.schedules.timing import Timing
from watcher.policy.schedules.windows import UsageWindow as UsageWindow
from watcher.policy.schedules.windows import window_at
from watcher.store import events, prompts, watchers
from watcher.store import jobs as stored
from watcher.store import statuses as agents
from watcher.store.database import transaction
from watcher.store.jobs import JobState, Run, Status
from watcher.wording import say

_CLAUDE = "claude"
_LIMITS_CONSULTED = 10


@dataclass(frozen=True)
class JobStatus:
    name: str
    when: str
    enabled: bool
    next_run: float | None
    running: bool
    note: str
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
    detail: str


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
    unfinished = (run for run in stored.runs_with(context.db, Status.RUNNING) if run.job == job.name)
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
    runs = [describe(context, run) for run in stored.runs(context.db, name, limit)]
    return runs if verbatim else [replace(run, answer=mask(run.answer), detail=mask(run.detail)) for run in runs]


def describe(context: Context, run: Run) -> JobRun:
    """Not masked: for the user's own terminal."""
    duration = None if run.ended_at is None else max(0, run.ended_at - run.started_at)
    answer = stored.answer(context.db, run.id)
    return JobRun(
        run.id, run.job, run.started_at, duration, run.status.value, run.status.ok, run.tokens, answer, run.detail
    )


def timing_of(context: Context, job: JobConfig) -> Timing:
    zone = ZoneInfo(job.timezone) if job.timezone else local_zone()
    margin = context.config.resume.margin
    return Timing(parse_when(job.when), zone, job.blackout, job.active_hours, job.random_offset, margin)


def state_of(context: Context, job: JobConfig, now: float) -> JobState:
    """Where the job stands. A new or rescheduled one is planned here, once, whoever asks first."""
    timing = timing_of(context, job)
    # A repeating job starts over when it is enabled again. A one-time job must stay retired.
    settings = (job.timezone,) if isinstance(timing.schedule, Once) else (job.enabled, job.random_offset)
    planned_for = " | ".join(map(str, [" ".join(job.when.lower().split()), *settings]))
    state, zone = stored.state(context.db, job.name), str(timing.zone)
    if state and (state.planned_for, state.zone) == (planned_for, zone):
        return state
    plan = timing.plan(now, Random(), partial(window_open_at, context))
    with transaction(context.db):
        state = stored.state(context.db, job.name)
        if state is None:
            state = JobState(job.name, planned_for, plan)
        elif state.planned_for != planned_for:
            state = replace(state, planned_for=planned_for, plan=plan, deferral=state.deferral if job.enabled else None)
        elif state.zone != zone:
            state = replace(state, plan=timing.moved(state.plan, now, Random()))
        state = replace(state, zone=zone)
        stored.save_state(context.db, state)
    return state


def next_start(context: Context, job: JobConfig, state: JobState, now: float) -> tuple[float | None, str]:
    """When the job may next start, which is `now` if it is overdue, and why it waits."""
    due_at = state.deferral.at if state.deferral else state.plan.due_at
    if not job.enabled:
        return None, "disabled"
    if due_at is None:
        return None, "retired" if state.plan.has_run else "never runs: its time had passed when it was first read"
    start, note = timing_of(context, job).start_at(due_at, now, _limited_until(context, job))
    if state.deferral and state.deferral.limits and due_at > now:
        note = "was stopped by a limit, and runs after the reset"
    return start, note


def forecast(context: Context, job: JobConfig, now: float, number: int = 3) -> list[tuple[float, bool]]:
    """The next starts, each with whether it is settled. Later random moments and usage windows are examples."""
    timing, state = timing_of(context, job), state_of(context, job, now)
    start, plan, starts = next_start(context, job, state, now)[0], state.plan, list[tuple[float, bool]]()
    while start is not None and len(starts) < number:
        starts.append((start, not starts or not isinstance(timing.schedule, RandomMoment | EachWindow)))
        plan = timing.started(plan, start, Random(), lambda moment: None)
        start = None if plan.due_at is None else timing.start_at(plan.due_at, start)[0]
    return starts


def _limited_until(context: Context, job: JobConfig) -> float:
    """Only limits that surely apply. A run that meets another costs nothing, and is deferred."""
    if job.session:  # the session's queue waits through its limit
        return 0
    limits = [
        (run.reset_at, run.detail)
        for run in stored.runs_with(context.db, Status.LIMIT, _last_success(context), _LIMITS_CONSULTED)
        if run.command == (job.command or "")
    ]
    if not job.command:
        limits += [
            (each.reset_at, each.evidence)
            for each in agents.list_agents(context.db, context.socket)
            if each.agent == _CLAUDE
        ]
    resets = [
        reset_at + context.config.resume.margin
        for reset_at, banner in limits
        if reset_at and limit_covers(banner, job.model)
    ]
    return max(resets, default=0)


def _last_success(context: Context) -> int:
    """The id of the newest run that got an answer, which shows that earlier limits are over."""
    newest = (stored.runs_with(context.db, status, limit=1) for status in (Status.OK, Status.ALL_CLEAR))
    return max((run.id for found in newest for run in found if run.tokens), default=0)


def doubts(context: Context, job: JobConfig) -> list[str]:
    """What would fail a run now, as far as can be told without one. Each has its fix."""
    found = []
    if job.prompt_file and not job.prompt_file.is_file():
        found.append(f"there is no file at {job.prompt_file} yet; write the prompt there")
    if job.cwd and not job.cwd.is_dir():
        found.append(f"the folder {job.cwd} does not exist; create it, or change cwd")
    elif job.cwd and job.worktree and not any((folder / ".git").exists() for folder in (job.cwd, *job.cwd.parents)):
        found.append(f"a worktree needs a git repository, and {job.cwd} is not in one; change cwd")
    try:
        if not job.session:
            job_programs.check_agent(context, job)
        elif not context.config.session(job.session):
            agents.one(context.db, job.session, context.socket)
    except UserError as error:
        found.append(str(error))
    return found


def usage_window(context: Context) -> UsageWindow | None:
    """Claude's five-hour window, if one is known to be open."""
    return window_open_at(context, time.time())


def window_open_at(context: Context, moment: float) -> UsageWindow | None:
    # From a day's start, so that the estimate does not slide with the time of asking.
    since = (moment // DAY - 2) * DAY
    runs = stored.runs_since(context.db, since)
    resets = [run.window_end for run in runs if run.window_end] + [
        entry.reset_at
        for entry in history.entries(context, since)
        if (entry.kind, entry.agent) == ("limit", _CLAUDE)
        and entry.reset_at
        and read_limit_kind(say(entry.detail)) is LimitKind.FIVE_HOUR
    ]
    activity = [(run.started_at, run.ended_at or run.started_at) for run in runs if run.tokens]
    return window_at(moment, resets, activity + _working_spans(context, since))


def _working_spans(context: Context, since: float) -> list[tuple[float, float]]:
    claudes = {entry.agent_id for entry in events.states_since(context.db, since) if entry.agent == _CLAUDE}
    # What an agent did after the last sweep is not known.
    seen_until = max((beat.swept_at for beat in watchers.heartbeats(context.db).values()), default=0)
    return [
        (span.start, max(span.start, min(span.end, seen_until)))
        for agent_id, spans in events.timeline(context.db, since, time.time()).items()
        for span in spans
        if agent_id in claudes and span.state == State.WORKING
    ]
