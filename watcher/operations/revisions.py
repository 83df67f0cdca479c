"""Cheap marks of change, so that a front end that polls reads only what is new."""

import hashlib

from watcher.context import Context
from watcher.operations.calls import operation
from watcher.store import boards
from watcher.store.database import changes_by_others


@operation
async def of_state(context: Context) -> int:
    """Changes with anything that another client or a watcher writes."""
    return changes_by_others(context.db)


@operation
async def of_boards(context: Context) -> str:
    """Changes with any board, run or card. Empty if there is no board, and then the backlog's code is not imported."""
    if not (marks := boards.marks(context.db)):
        return ""
    from watcher.backlog import store

    running = [board.is_running for board in store.boards(context.db)]  # a run that is killed writes nothing
    return hashlib.sha256(repr((marks, running)).encode()).hexdigest()
