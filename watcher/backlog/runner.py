"""A run from start to end: the lock, what the last run left, the checklist, the waves and the record."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import structs

from watcher.backlog import branch as branches
from watcher.backlog import checklist, editing, recovery, schedule, store, summaries, waves
from watcher.backlog.branch import Branch
from watcher.backlog.checklist import Checklist
from watcher.backlog.locating import Target
from watcher.backlog.run import Listener, Run
from watcher.backlog.store import Board, RunRecord
from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.context import Context
from watcher.store.commits import CommitWaiter
from watcher.store.database import transaction
from watcher.wording import WordedError, text_of
from watcher.work import programs, worktrees
from watcher.work.children import identify
from watcher.work.headless import HeadlessAgent

_POLL = 0.5
_LOOK_EVERY = 3
"""For an edit of the config, which is no commit."""


class UnderWayError(WordedError):
    """Another run has the board."""


@dataclass(frozen=True)
class ScheduledStart:
    on_begin: Callable[[], None]
    """Called in the transaction that records the run."""
    earlier: RunRecord | None
    """The run that this one carries on, and shares its caps with."""


async def run_board(
    context: Context,
    target: Target,
    listener: Listener,
    *,
    workers: int | None = None,
    verify: Sequence[str] = (),
    scheduled: ScheduledStart | None = None,
) -> Board:
    """Returns the board with the run's record. Raises UserError if the run cannot begin. It may be cancelled."""
    settings, board, file = target.settings, target.board, target.file
    if not (file or board.id or settings.refill_below or scheduled):
        raise WordedError(phrase("backlog.no_cards"))
    if not (lock := await recovery.lock_board(board)):
        raise UnderWayError(phrase("backlog.running_already", branch=board.branch))
    try:
        files = [file] if file else editing.open_checklists(context.db, board)
        read = partial(checklist.read, may_be_empty=bool(scheduled) or not file)
        listed = {each: await asyncio.to_thread(read, Path(each)) for each in files}
        run = await _begin(context, target, listed, listener, workers, tuple(verify), scheduled)
        await _see_to_the_end(run)
    finally:
        lock.release()
    return run.board


async def _begin(
    context: Context,
    target: Target,
    listed: dict[str, Checklist],
    listener: Listener,
    workers: int | None,
    verify: tuple[str, ...],
    scheduled: ScheduledStart | None,
) -> Run:
    db, settings, board = context.db, target.settings, target.board
    if board.id:
        await recovery.end_strays(db, board := store.get_board(db, board.id))
    await branches.check_name(board.repository, board.branch, settings)
    place = await worktrees.plan(settings.cwd, settings.base, worktrees.BACKLOGS, "")
    program = await programs.find_program(context, settings.command, settings.cwd, None)
    branch = await Branch.open(board.repository, board.branch, place.base)
    if place.subfolder and not await branch.has_folder(place.subfolder):
        raise WordedError(phrase("backlog.untracked_folder", folder=str(settings.cwd)))
    board = store.add_board(db, board)
    place = replace(place, path=recovery.place_path(board))
    board.base = place.base
    await recovery.free_claims(db, board)
    with transaction(db):
        news: list[Text] = []
        for file, each in listed.items():
            news += [*each.notes, *editing.follow_checklist(db, board, file, each.tasks)]
        editing.take_up_unknown(db, board, target.file)
        # Gates are remembered, so that no card lands unchecked because the flag was left out the next time.
        board.name, board.verify = settings.name, verify or board.verify
        board.run = RunRecord(time.time(), identify(os.getpid()), target.file, watcher_owes=bool(scheduled))
        board.run.stored_tip = branch.stored
        if scheduled:
            scheduled.on_begin()
            if earlier := scheduled.earlier:  # its last wave is done again
                board.run.started_at, board.run.tokens = earlier.started_at, earlier.tokens
                board.run.wave = max(earlier.wave - 1, 0)
        store.set_stop_wanted(db, board.id, False)
        store.save_board(db, board)
    for note in news:
        listener.on_news(note)
    verify = verify or settings.verify or board.verify
    settings = structs.replace(settings, workers=workers or settings.workers, verify=verify)
    agent = HeadlessAgent(tuple(program), settings.timeout, settings.model)
    return Run(context, settings, board, board.run, branch, agent, place, listener)


async def _see_to_the_end(run: Run) -> None:
    db, record = run.context.db, run.record
    work = asyncio.create_task(_work(run))
    try:
        with closing(CommitWaiter(db, _POLL)) as commits:
            commits.wake_after(work)
            while not work.done() and not _reason_to_stop(run):
                await commits.rest(_LOOK_EVERY)
        if work.done():
            work.result()
    except Exception as error:
        run.end(phrase("backlog_end.failed", error=text_of(error) or type(error).__name__))
        if not isinstance(error, UserError):
            raise
    finally:
        was_cut_off = work.cancel()
        record.watcher_owes &= was_cut_off
        try:
            if was_cut_off:
                await asyncio.wait([work])
                reason = _reason_to_stop(run)
                record.watcher_owes &= not reason
                run.end(phrase("backlog_cut_off") if record.watcher_owes else reason or phrase("backlog_end.stopped"))
            # A landing that was cut off may have moved the branch.
            await recovery.free_claims(db, run.board)
        finally:
            record.ended_at, record.hold, record.children = time.time(), "", {}
            run.save()
            if not record.watcher_owes:
                summaries.tell_of_end(run)


def _reason_to_stop(run: Run) -> Text:
    if store.is_stop_wanted(run.context.db, run.board.id):
        return phrase("backlog_end.stopped")
    if run.record.watcher_owes and not schedule.is_on(run.context, run.settings.name):
        return phrase("backlog_unscheduled")
    return ""


async def _work(run: Run) -> None:
    db = run.context.db
    await recovery.free_claims(db, run.board)  # the branch may hold cards that are new to the state
    await recovery.remove_unwanted_worktrees(db, run.board)
    reopened, doubted = await recovery.reopen_discarded(db, run.branch, run.cards())
    for card in doubted:
        run.listener.on_card(card)
    if reopened:
        run.listener.on_news(phrase("backlog.branch_gone", branch=run.branch.name, n=len(reopened)))
    summaries.tell_of_start(run)
    await waves.run_waves(run)
