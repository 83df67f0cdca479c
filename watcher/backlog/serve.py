"""The watcher's background task that runs backlogs on their schedules."""

import asyncio
import sqlite3
from contextlib import suppress
from functools import partial

import structlog

from watcher.backlog import locating, recovery, runner, schedule, store
from watcher.backlog.run import Listener
from watcher.backlog.store import Board
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.config.backlogs import BacklogConfig
from watcher.context import Context
from watcher.jobs.planning import WindowFollower
from watcher.jobs.ticks import Ticker
from watcher.policy.actions import Event
from watcher.store import deliveries
from watcher.store.database import transaction
from watcher.wording import text_of

log = structlog.get_logger(__name__)


async def serve(context: Context) -> None:
    for board in store.boards(context.db):
        # A killed watcher's agents must not work on until their run may be carried on.
        if board.run and board.run.watcher_owes and board.run.ended_at is None:
            await recovery.tidy_if_idle(context.db, board)
    scheduler = Scheduler(context)
    try:
        await Ticker(context, "backlog").run(scheduler.start_due)
    finally:
        await scheduler.close()


class Scheduler:
    def __init__(self, context: Context) -> None:
        self.runs: dict[str, asyncio.Task[None]] = {}
        self._context = context
        self._known: set[str] = set()
        self._windows = WindowFollower(context)

    def start_due(self, now: float) -> list[float]:
        """Returns the starts that lie ahead."""
        context, ahead = self._context, []
        self._forget_unscheduled()
        for table in (table for table in context.config.backlogs if table.is_scheduled):
            plan = schedule.plan_of(context, table, now)
            if (followed := self._windows.follow(table, plan, now)) != plan:
                schedule.set_plan(context, table, followed, now)
            start = schedule.next_start(context, table, now)
            if start is not None and start > now:
                ahead.append(start)
            elif start is not None and table.name not in self.runs:
                self.runs[table.name] = task = asyncio.create_task(_run(context, table, now))
                task.add_done_callback(partial(self._ended, table.name))
        return ahead

    async def close(self) -> None:
        for task in self.runs.values():
            task.cancel()
        await asyncio.gather(*self.runs.values(), return_exceptions=True)
        with suppress(sqlite3.DatabaseError):
            self._forget_unscheduled()

    def _forget_unscheduled(self) -> None:
        """So that one which is switched on again makes up for no start that it was off for."""
        names = {table.name for table in self._context.config.backlogs if table.is_scheduled}
        for name in self._known - names:
            schedule.forget(self._context.db, name)
        self._known = names

    def _ended(self, name: str, task: asyncio.Task[None]) -> None:
        del self.runs[name]
        if not task.cancelled() and task.exception():
            log.error("a backlog's run has failed", backlog=name, exc_info=task.exception())


async def _run(context: Context, table: BacklogConfig, now: float) -> None:
    """The start stays due until the run has begun or has been refused, so no crash between the two loses it."""
    db, began = context.db, False
    cut_off, due_at = schedule.cut_off_board(db, table.name), schedule.plan_of(context, table, now).due_at
    is_due = due_at is not None and due_at <= now

    def settle() -> None:
        if is_due:
            schedule.move_on(context, table, now)
        if cut_off:  # its new run, if any, takes this back
            store.set_stop_wanted(db, cut_off.id, True)

    def on_begin() -> None:
        nonlocal began
        settle()
        began = True
        log.info("a backlog starts", backlog=table.name)

    try:
        target = await locating.target_of(context, table)
        if is_due and _was_stopped_since(context, target.board, due_at or 0):
            schedule.move_on(context, table, now)
        elif not _is_owed_to_another(context, target.board, table):
            start = runner.ScheduledStart(on_begin, cut_off.run if cut_off and not is_due else None)
            await runner.run_board(context, target, Listener(), scheduled=start)
            log.info("a backlog's run has ended", backlog=table.name)
    except runner.UnderWayError:
        pass
    except Exception as error:
        if not began:
            cause = text_of(error) or type(error).__name__
            with transaction(db):
                settle()
                detail = phrase("backlog_refused.detail", error=cause, name=table.name)
                deliveries.notify(db, Event.BACKLOG, table.name, phrase("backlog_refused"), detail)
        if not isinstance(error, UserError):
            raise


def _was_stopped_since(context: Context, board: Board, moment: float) -> bool:
    """A start that fell due during a run must not undo the `backlog stop` that ended it."""
    return bool(board.run and (board.run.ended_at or 0) >= moment and store.is_stop_wanted(context.db, board.id))


def _is_owed_to_another(context: Context, board: Board, table: BacklogConfig) -> bool:
    """Two tables may share a board, which remembers only its latest run."""
    return board.name != table.name and schedule.is_on(context, board.name) and schedule.is_cut_off(context.db, board)
