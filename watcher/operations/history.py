"""What happened, and where the time went."""

from watcher.context import Context
from watcher.operations.calls import operation
from watcher.store import events, statuses
from watcher.store.events import Entry, Span


@operation
async def entries(context: Context, since: float, target: str | None = None) -> list[Entry]:
    """Stops, resumes and keystrokes, oldest first. `target` is a pane, or a session, which may have gone."""
    found = events.since(context.db, since)
    if not target:
        return found if target is None else []
    if of_session := [entry for entry in found if entry.session == target]:
        return of_session
    wanted = {agent.id for agent in statuses.matching(context.db, target, context.socket)}
    return [entry for entry in found if entry.agent_id in wanted]


@operation
async def timeline(context: Context, since: float, until: float) -> dict[int, list[Span]]:
    """By agent id, the states that it was seen in."""
    return events.timeline(context.db, since, until)
