"""The right to run a job. A run is recorded before it starts, so a crash can lose one but never double it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from filelock import BaseFileLock

from watcher.common.phrases import Text
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import lessons, planning, pool, store
from watcher.jobs.store import Deferral, Run, RunStatus
from watcher.store.database import transaction
from watcher.store.locks import try_lock
from watcher.work.children import ChildId


@dataclass
class Claim:
    """A run that is under way, with its job's lock."""

    context: Context
    job: JobConfig
    run: Run
    lock: BaseFileLock
    deferral: Deferral | None = None
    """Set if this run takes over from one that was put off."""
    pool_prompt: str = ""
    answer: str = ""
    committed: bool = False
    on_news: Callable[[Text], None] = lambda news: None
    """Reaches the user who waits for a run by hand."""
    on_text: Callable[[str], None] | None = None
    """Shows that user the agent's words as it writes them."""

    def save(self) -> None:
        store.save_run(self.context.db, self.run, self.answer)

    def record_child(self, child: ChildId) -> None:
        self.run.child = child
        self.save()


@dataclass(frozen=True)
class RunResult:
    status: RunStatus
    detail: Text = ""


def lock_job(name: str) -> BaseFileLock | None:
    """Held for the whole of a run, by the watcher or by `jobs run`."""
    return try_lock(f"job {name}")


def unfinished(context: Context, name: str) -> Run | None:
    return next((run for run in store.runs_with(context.db, RunStatus.RUNNING) if run.job == name), None)


def claim(context: Context, job: JobConfig, lock: BaseFileLock, now: float, *, manual: bool = False) -> Claim:
    """Record a run and move the schedule on, in one step. A run by hand leaves the schedule as it is."""
    with transaction(context.db):
        state = planning.state_of(context, job, now)
        run = Run(job.name, now, manual, command=job.command or "")
        deferral, plan, used = state.deferral, state.plan, state.pool_used
        if deferral:
            run.conversation, run.repairs = deferral.conversation, deferral.repairs
            run.worktree = deferral.worktree if job.worktree else None
        drawn = deferral.drawn if deferral and job.draws_prompts else ""
        if job.templates and not drawn:
            drawn, used = pool.draw(job.templates, job.topics, used, Random())
        if not manual:
            plan = planning.started(context, job, plan, now)
        store.save_state(context.db, replace(state, plan=plan, deferral=None, pool_used=used))
        if job.lesson and not drawn:
            drawn = lessons.draw(context, job, now)
        store.add_run(context.db, run)
        store.prune(context.db, job.name, now)
    return Claim(context, job, run, lock, deferral, drawn)
