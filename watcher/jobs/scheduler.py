"""Decides which jobs start now. The time is passed in, and nothing is written unless something changes."""

from collections.abc import Iterator
from dataclasses import replace

from watcher.common.times import MINUTE
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import planning, session_runs, store, usage
from watcher.jobs.claim import Claim, claim, lock_job, unfinished
from watcher.jobs.holds import Holds
from watcher.jobs.notes import JobNote
from watcher.jobs.store import JobState
from watcher.store.database import changes_by_others, transaction


class Scheduler:
    def __init__(self, context: Context, agents_up_by: float = 0) -> None:
        """After a reboot, a run is overdue before the agent of its session has started."""
        self.next_start: float | None = None
        """The earliest start that lies ahead, as of the last `claim_due`."""
        self._context = context
        self._agents_up_by = agents_up_by
        self._known = store.names(context.db)
        self._windows = planning.WindowFollower(context)
        self._settled: tuple[float, float, object] = (0, 0, None)

    def is_settled(self, now: float) -> bool:
        """Whether `claim_due` would find what it last did: no job due. The quota's feed may be a minute ahead."""
        since, until, basis = self._settled
        return since <= now < until and basis == self._basis()

    def claim_due(self, now: float) -> Iterator[Claim]:
        configured, holds, basis = self._context.config.jobs, Holds(self._context, now), self._basis()
        self.forget_removed()
        ahead, any_due = [], False
        for job in configured:
            if (start := self._start_of(job, holds)) is None:
                continue
            any_due |= start <= now
            if start > now:
                ahead.append(start)
            elif self._awaits_agent(job, now):
                ahead.append(now + 1)
            elif claimed := self._claim(job, now):
                yield claimed
        self.next_start = min(ahead, default=None)
        self._settled = now, now if any_due else min([now + MINUTE, *ahead]), basis

    def _basis(self) -> object:
        db = self._context.db
        return self._context.config, changes_by_others(db), db.total_changes

    def forget_removed(self) -> None:
        """Only jobs that were known: `jobs add` stores a plan a moment before our config follows."""
        names = {job.name for job in self._context.config.jobs}
        for name in self._known - names:
            store.forget(self._context.db, name)
        self._known = names

    def _awaits_agent(self, job: JobConfig, now: float) -> bool:
        return (
            job.session is not None and now < self._agents_up_by and not session_runs.is_up(self._context, job.session)
        )

    def _start_of(self, job: JobConfig, holds: Holds) -> float | None:
        now = holds.now
        state = self._follow_windows(job, planning.state_of(self._context, job, now), now)
        start, note = planning.next_start(self._context, job, state, holds)
        if note is JobNote.RESERVE and (state.due_at or 0) <= now:
            usage.tell_of_reserve(self._context, job, now)
        return start

    def _follow_windows(self, job: JobConfig, state: JobState, now: float) -> JobState:
        plan = self._windows.follow(job, state.plan, now)
        if plan != state.plan:
            with transaction(self._context.db):
                state = replace(planning.state_of(self._context, job, now), plan=plan)
                store.save_state(self._context.db, state)
        return state

    def _claim(self, job: JobConfig, now: float) -> Claim | None:
        if unfinished(self._context, job.name) or not (lock := lock_job(job.name)):
            return None
        claimed = None
        try:
            # Checked again under the lock: a run by hand may have just done the deferred run.
            if self._start_of(job, Holds(self._context, now)) == now:
                claimed = claim(self._context, job, lock, now)
        finally:
            if claimed is None:
                lock.release()
        return claimed
