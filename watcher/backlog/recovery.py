"""Puts a board in order after a run, however that ended. The caller holds the board's lock."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from filelock import BaseFileLock

from watcher.backlog import schedule, store, workspace
from watcher.backlog.branch import Branch, shared_folder
from watcher.backlog.cards import Card, CardState
from watcher.backlog.store import Board
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.tasks import monotonic
from watcher.store.database import Database, transaction
from watcher.store.locks import try_lock
from watcher.wording import WordedError
from watcher.work import worktrees
from watcher.work.children import end_orphan
from watcher.work.worktrees import Worktree

_STOP_PATIENCE = 30


async def lock_board(board: Board) -> BaseFileLock | None:
    """Boards of several checkouts of one repository may have the same branch."""
    return try_lock(f"backlog {await shared_folder(board.repository)} {board.branch}")


def place_path(board: Board) -> str:
    """See `Run.place`."""
    return str(worktrees.folder() / worktrees.BACKLOGS / f"board-{board.id}")


async def end_strays(db: Database, board: Board) -> None:
    """The agents and gates that a killed run left."""
    if (record := board.run) is None or record.ended_at is not None:
        return
    for child in record.children.values():
        end_orphan(child)
    cards = store.cards(db, board.id)
    branch = Branch(board.repository, board.branch, board.base, board.base, record.stored_tip)
    for attempt in (card.attempt for card in cards if card.state.is_claimed and card.attempt):
        await branch.take_back(attempt.worktree.path)
    record.ended_at = max([record.started_at, *(card.changed_at for card in cards)])
    record.children, record.hold, record.ending = {}, "", phrase("backlog_end.crashed")
    store.save_board(db, board)


async def free_claims(db: Database, board: Board) -> None:
    """Git has the last word on what has landed, since the branch moves before the card is saved."""
    await worktrees.remove_copy(Worktree(board.repository, place_path(board), "", board.base))
    branch = await Branch.open(board.repository, board.branch, board.base)
    landed, not_done = await branch.landed(), [state for state in CardState if not state.is_done]
    for card in (card for card in store.cards(db, board.id, not_done) if card.state.is_claimed and card.attempt):
        assert card.attempt
        await workspace.tidy(card.attempt)
        if card.state is CardState.LANDING and await branch.holds(card.commit):
            landed[card.key] = card.commit
    with transaction(db):
        for card in store.cards(db, board.id, not_done):
            if card.key in landed:
                card.commit = landed[card.key]
                card.become(CardState.LANDED, phrase("card.landed", commit=card.commit[:10]))
            elif card.state.is_claimed:
                card.commit = ""
                card.become(CardState.WAITING, phrase("card.cut_off"))
            else:
                continue
            store.save_card(db, card)


async def reopen_discarded(db: Database, branch: Branch, cards: Sequence[Card]) -> tuple[list[Card], list[Card]]:
    """Puts back the landed cards whose work went with a branch that the user has deleted, and parks those in doubt."""
    landed = sorted((card for card in cards if card.state is CardState.LANDED), key=lambda card: card.changed_at)
    reopened, doubted = ([], []) if branch.stored or not landed else await branch.unmerged(landed)
    with transaction(db):
        for card in reopened:
            card.commit = ""
            card.become(CardState.WAITING, phrase("card.discarded"))
            store.save_card(db, card)
        for card in doubted:
            detail, card.commit = phrase("card.maybe_discarded", commit=card.commit[:10]), ""
            card.become(CardState.PARKED, detail)
            store.save_card(db, card)
    return reopened, doubted


async def remove_unwanted_worktrees(db: Database, board: Board) -> None:
    for card in store.cards(db, board.id):
        if card.attempt and not card.is_open:
            await workspace.tidy(card.attempt)
            await workspace.clear_away(db, card)


async def tidy_if_idle(db: Database, board: Board) -> None:
    """For commands other than `run`. A run that is under way does this itself."""
    if not (lock := await lock_board(board)):
        return
    try:
        with suppress(UserError):  # the repository may be gone
            await end_strays(db, board := store.get_board(db, board.id))
            await free_claims(db, board)
            await remove_unwanted_worktrees(db, board)
    finally:
        lock.release()


async def stop(db: Database, board_id: int) -> bool:
    """Returns whether a run was under way, or to be carried on. Raises UserError if it does not end."""
    deadline, stopped = monotonic() + _STOP_PATIENCE, False
    while (run := store.get_board(db, board_id).run) and run.is_under_way:
        if monotonic() > deadline:
            raise WordedError(phrase("backlog.does_not_stop", pid=run.owner[0]))
        store.set_stop_wanted(db, board_id, True)
        stopped = True
        await asyncio.sleep(0.1)
    if schedule.is_cut_off(db, board := store.get_board(db, board_id)):
        store.set_stop_wanted(db, board_id, stopped := True)
    await tidy_if_idle(db, board)
    return stopped
