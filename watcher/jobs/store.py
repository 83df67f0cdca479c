"""The jobs' two tables: where each job stands, and its runs. An unreadable run is skipped."""

import os
from dataclasses import dataclass, field, replace
from enum import StrEnum

from detectors.models import limit_covers
from watcher.common.phrases import Text
from watcher.common.times import DAY
from watcher.jobs.position import SchedulePosition
from watcher.store.database import Database
from watcher.store.records import RECORD, from_json, to_json
from watcher.work.worktree_record import Worktree

RETENTION = 90 * DAY
RUNS_PER_JOB = 200


class RunStatus(StrEnum):
    RUNNING = "running"
    OK = "ok"
    ALL_CLEAR = "all_clear"
    LIMIT = "limit"
    PERMISSION = "permission"
    ERROR = "error"
    TIMEOUT = "timeout"
    RED = "red"
    UNKNOWN = "unknown"  # a gate gave no verdict, or a prompt may not have reached its session
    INTERRUPTED = "interrupted"
    POSTPONED = "postponed"  # taken back out of a session's queue, to be queued again

    @property
    def ok(self) -> bool:
        return self in (RunStatus.OK, RunStatus.ALL_CLEAR)


@dataclass
class Run:
    job: str
    started_at: float
    manual: bool = False
    id: int = 0
    status: RunStatus = RunStatus.RUNNING
    ended_at: float | None = None
    tokens: int | None = None
    detail: Text = ""
    prompt: str = ""
    """Only its beginning, to be shown."""
    command: str = ""
    """The job's own, if it has one. It may use another account, with other limits."""
    reset_at: float | None = None
    limit_message: str = ""
    """Claude's words about the limit that stopped it."""
    conversation: str = ""
    repairs: int = 0
    prompt_id: int | None = None
    worktree: Worktree | None = None
    owner: int = field(default_factory=os.getpid)
    """The panesitter process that runs it."""
    child: tuple[int, float] | None = None
    """The id and birth time of the process that it waits for."""

    def limit_covers(self, model: str | None) -> bool:
        # Earlier releases kept Claude's words only in the detail, which was then a string.
        return limit_covers(self.limit_message or (self.detail if isinstance(self.detail, str) else ""), model)


@dataclass(frozen=True)
class Deferral:
    """A run that is put off until `at`, and what it takes over from the one that was stopped."""

    at: float
    limits: int = 0
    """How many limits in a row it has met."""
    drawn: str = ""
    """The prompt, if that came from a pool."""
    conversation: str = ""
    repairs: int = 0
    worktree: Worktree | None = None


@dataclass(frozen=True)
class JobState:
    name: str
    planned_for: str
    """The settings that the plan was made from."""
    plan: SchedulePosition
    deferral: Deferral | None = None
    pool_used: tuple[str, ...] = ()
    zone: str = ""
    """The one that the plan was made in."""
    latest_topics: tuple[str, ...] = ()
    """Of its lessons, oldest first."""

    @property
    def due_at(self) -> float | None:
        return self.deferral.at if self.deferral else self.plan.due_at


def state(db: Database, name: str) -> JobState | None:
    """None too if it cannot be read; it is then still among the `names`."""
    row = db.execute(f"SELECT {RECORD} FROM jobs WHERE name = ?", (name,)).fetchone()
    return from_json(JobState, row[0]) if row else None


def save_state(db: Database, job: JobState) -> None:
    db.execute("INSERT OR REPLACE INTO jobs VALUES (?, ?)", (job.name, to_json(job)))


def names(db: Database) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM jobs")}


def forget(db: Database, name: str) -> None:
    """Its runs stay in the history."""
    db.execute("DELETE FROM jobs WHERE name = ?", (name,))


def add_run(db: Database, run: Run) -> None:
    """Gives the run its id."""
    row = (run.job, run.started_at, run.status, to_json(run))
    run.id = int(db.execute("INSERT INTO job_runs VALUES (NULL, ?, ?, ?, ?, '')", row).lastrowid or 0)


def save_run(db: Database, run: Run, answer: str = "") -> None:
    row = (run.status, to_json(run), answer, run.id)
    db.execute("UPDATE job_runs SET status = ?, record = ?, answer = ? WHERE id = ?", row)


def _runs(db: Database, condition: str, *values: object, limit: int = -1) -> list[Run]:
    rows = db.execute(f"SELECT id, {RECORD} FROM job_runs WHERE {condition} ORDER BY id DESC LIMIT ?", (*values, limit))
    return [replace(run, id=run_id) for run_id, record in rows if (run := from_json(Run, record))]


def runs(db: Database, job: str | None = None, limit: int = -1) -> list[Run]:
    """Newest first, as all lists of runs are."""
    return _runs(db, "1", limit=limit) if job is None else _runs(db, "job = ?", job, limit=limit)


def runs_since(db: Database, moment: float) -> list[Run]:
    return _runs(db, "started_at >= ?", moment)


def tallies_since(db: Database, moment: float) -> dict[str, tuple[dict[str, int], Run]]:
    """By job, of the runs that had not ended by then: how many have each status, and the newest."""
    rows = db.execute(
        """SELECT job, status, count(*), max(id) FROM job_runs WHERE status = :running OR CASE WHEN json_valid(record)
           THEN coalesce(json_extract(record, '$.ended_at'), started_at) >= :moment END
           GROUP BY job, status ORDER BY max(id) DESC""",
        {"running": RunStatus.RUNNING, "moment": moment},
    )
    found: dict[str, tuple[dict[str, int], Run]] = {}
    for job, status, count, newest in rows.fetchall():
        if job not in found and (run := get_run(db, newest)):
            found[job] = {}, run
        if job in found:
            found[job][0][status] = count
    return found


def runs_with(db: Database, status: RunStatus, after_id: int = 0, limit: int = -1) -> list[Run]:
    return _runs(db, "status = ? AND id > ?", status, after_id, limit=limit)


def get_run(db: Database, run_id: int) -> Run | None:
    return next(iter(_runs(db, "id = ?", run_id)), None)


def answer(db: Database, run_id: int) -> str:
    row = db.execute("SELECT answer FROM job_runs WHERE id = ?", (run_id,)).fetchone()
    return str(row[0]) if row else ""


def prune(db: Database, job: str, now: float) -> None:
    db.execute(
        """DELETE FROM job_runs WHERE status != :running AND (started_at < :before OR job = :job
           AND id NOT IN (SELECT id FROM job_runs WHERE job = :job ORDER BY id DESC LIMIT :most))""",
        {"running": RunStatus.RUNNING, "before": now - RETENTION, "job": job, "most": RUNS_PER_JOB},
    )
