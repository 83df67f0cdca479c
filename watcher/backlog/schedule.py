"""When the watcher runs each backlog next. The plan is stored, so that every process sees the same one."""

from dataclasses import dataclass, replace

from watcher.backlog import store
from watcher.backlog.store import Board
from watcher.common.phrases import Text, phrase
from watcher.config.backlogs import BacklogConfig
from watcher.context import Context
from watcher.jobs import planning
from watcher.jobs.position import SchedulePosition
from watcher.jobs.store import JobState
from watcher.store.database import Database, transaction
from watcher.store.records import RECORD, from_json, to_json


@dataclass(frozen=True)
class NextRun:
    at: float | None
    sentence: Text


def is_on(context: Context, name: str) -> bool:
    return any(table.name == name and table.is_scheduled for table in context.config.backlogs)


def plan_of(context: Context, table: BacklogConfig, now: float) -> SchedulePosition:
    return _state_of(context, table, now).plan


def _state_of(context: Context, table: BacklogConfig, now: float) -> JobState:
    """One that cannot be read is planned anew: a run too many repeats nothing that has landed."""
    if (state := _stored(context.db, table.name)) and planning.is_current(state, table):
        return state
    with transaction(context.db):
        _save(context.db, state := planning.replanned(context, table, _stored(context.db, table.name), now))
    return state


def set_plan(context: Context, table: BacklogConfig, plan: SchedulePosition, now: float) -> None:
    with transaction(context.db):
        if (state := _state_of(context, table, now)).plan != plan:
            _save(context.db, replace(state, plan=plan))


def move_on(context: Context, table: BacklogConfig, now: float) -> None:
    """Past the start that is due, and all that were missed."""
    set_plan(context, table, planning.started(context, table, plan_of(context, table, now), now), now)


def _stored(db: Database, name: str) -> JobState | None:
    row = db.execute(f"SELECT {RECORD} FROM backlog_plans WHERE name = ?", (name,)).fetchone()
    return from_json(JobState, row[0]) if row else None


def _save(db: Database, state: JobState) -> None:
    db.execute("INSERT OR REPLACE INTO backlog_plans VALUES (?, ?)", (state.name, to_json(state)))


def forget(db: Database, name: str) -> None:
    db.execute("DELETE FROM backlog_plans WHERE name = ?", (name,))


def is_cut_off(db: Database, board: Board) -> bool:
    """Whether its latest run is the watcher's to carry on."""
    run = board.run
    return bool(run and run.watcher_owes and not run.is_under_way and not store.is_stop_wanted(db, board.id))


def cut_off_board(db: Database, name: str) -> Board | None:
    return next((board for board in store.boards(db) if board.name == name and is_cut_off(db, board)), None)


def next_start(context: Context, table: BacklogConfig, now: float) -> float | None:
    """It is `now` if a run is overdue."""
    due_at = plan_of(context, table, now).due_at
    if cut_off_board(context.db, table.name):
        due_at = now
    if due_at is None or not table.enabled:
        return None
    return planning.timing_of(context, table).start_at(due_at, now)[0]


def next_run(context: Context, table: BacklogConfig, now: float) -> NextRun:
    if (at := next_start(context, table, now)) is not None:
        return NextRun(at, phrase("backlog_next.at", at=at) if at > now else phrase("backlog_next.due"))
    if not table.enabled:
        return NextRun(None, phrase("backlog_next.disabled"))
    has_run = plan_of(context, table, now).has_run
    return NextRun(None, phrase("backlog_next.retired") if has_run else phrase("backlog_next.time_passed"))
