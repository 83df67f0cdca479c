"""Small named values that a front end keeps across restarts."""

from watcher.context import Context
from watcher.operations.calls import operation
from watcher.store import watchers


@operation
async def read(context: Context, name: str) -> str:
    """Empty if there is none."""
    return watchers.read_note(context.db, name)


@operation
async def write(context: Context, name: str, value: str) -> None:
    watchers.write_note(context.db, name, value)
