"""When each job runs next. Its plan is stored, so that every process sees the same one. Backlogs plan with this too."""

from dataclasses import replace
from functools import partial
from random import Random

from watcher.common.phrases import phrase
from watcher.common.times import MINUTE
from watcher.config.jobs import JobConfig
from watcher.config.when.grammar import parse_when
from watcher.config.when.kinds import Once, OnDay
from watcher.config.work import WorkConfig
from watcher.context import Context
from watcher.jobs import store
from watcher.jobs.holds import Holds
from watcher.jobs.notes import JobNote
from watcher.jobs.position import SchedulePosition
from watcher.jobs.store import JobState
from watcher.jobs.timing import Timing
from watcher.jobs.usage import window_open_at
from watcher.policy.actions import Event
from watcher.store import deliveries
from watcher.store.database import transaction

_WINDOW_POLL = 5 * MINUTE


def timing_of(context: Context, work: WorkConfig) -> Timing:
    margin = context.config.resume.margin
    return Timing(parse_when(work.when or ""), work.zone, work.blackout, work.active_hours, work.random_offset, margin)


def _planned_for(work: WorkConfig) -> str:
    # A repeating job starts over when it is enabled again. A one-time job must stay retired.
    when = work.when or ""
    settings = (work.timezone,) if isinstance(parse_when(when), Once) else (work.enabled, work.random_offset)
    return " | ".join(map(str, [" ".join(when.lower().split()), *settings]))


def is_current(state: JobState, work: WorkConfig) -> bool:
    return (state.planned_for, state.zone) == (_planned_for(work), str(work.zone))


def replanned(context: Context, work: WorkConfig, state: JobState | None, now: float) -> JobState:
    """The state that fits the settings of a job or a backlog as they are now."""
    timing, planned_for = timing_of(context, work), _planned_for(work)
    if state is None or state.planned_for != planned_for:
        plan = timing.plan(now, Random(), partial(window_open_at, context, work))
        state = state or JobState(work.name, planned_for, plan)
        state = replace(state, planned_for=planned_for, plan=plan, deferral=state.deferral if work.enabled else None)
    elif state.zone != str(timing.zone):
        state = replace(state, plan=timing.moved(state.plan, now, Random()))
    return replace(state, zone=str(timing.zone))


def started(context: Context, work: WorkConfig, plan: SchedulePosition, now: float) -> SchedulePosition:
    return timing_of(context, work).started(plan, now, Random(), partial(window_open_at, context, work))


class WindowFollower:
    """What is known of a window improves while it is open. That reads days of history, so it is done seldom."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._checked_at: dict[str, float] = {}

    def follow(self, work: WorkConfig, plan: SchedulePosition, now: float) -> SchedulePosition:
        checked_at = self._checked_at.get(work.name, 0)
        just_due = checked_at < (plan.due_at or 0) <= now
        if not work.enabled or (not just_due and abs(now - checked_at) < _WINDOW_POLL):
            return plan
        self._checked_at[work.name] = now
        return timing_of(self._context, work).follow_windows(plan, partial(window_open_at, self._context, work))


def state_of(context: Context, job: JobConfig, now: float) -> JobState:
    """Where the job stands. A new or rescheduled one is planned here, once, whoever asks first."""
    if (state := store.state(context.db, job.name)) and is_current(state, job):
        return state
    with transaction(context.db):
        stored = store.state(context.db, job.name)
        state = replanned(context, job, stored, now)
        if stored is None and job.name in store.names(context.db):
            state = replace(state, plan=_plan_after_damage(context, job, state.plan, now))
            deliveries.notify(context.db, Event.JOB, job.name, phrase("job.plan_lost"), phrase("job.plan_lost.detail"))
        store.save_state(context.db, state)
    return state


def _plan_after_damage(context: Context, job: JobConfig, fresh: SchedulePosition, now: float) -> SchedulePosition:
    """For a job whose stored state cannot be read. It may just have run, so it is planned as if it had."""
    schedule = parse_when(job.when)
    if isinstance(schedule, OnDay) and schedule.day:  # a date that lies ahead cannot have had its run
        return fresh
    return started(context, job, SchedulePosition(now, now), now)


def next_start(context: Context, job: JobConfig, state: JobState, holds: Holds) -> tuple[float | None, JobNote | None]:
    """When the job may next start, which is `holds.now` if it is overdue, and why it waits."""
    due_at, now = state.due_at, holds.now
    if not job.enabled:
        return None, JobNote.DISABLED
    if due_at is None:
        return None, JobNote.RETIRED if state.plan.has_run else JobNote.TIME_PASSED
    limited_until, reserved_until = holds.on(job)
    start, note = timing_of(context, job).start_at(due_at, now, max(limited_until, reserved_until))
    if note is JobNote.LIMIT and reserved_until > limited_until:
        note = JobNote.RESERVE
    if state.deferral and state.deferral.limits and due_at > now:
        note = JobNote.DEFERRED
    return start, note
