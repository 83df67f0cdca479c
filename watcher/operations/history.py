"""What happened, and where the time went."""

import time
from collections.abc import Callable

from watcher.common.errors import UserError
from watcher.context import Context
from watcher.operations.agents import find
from watcher.operations.calls import operation
from watcher.operations.client import RoutingClient
from watcher.policy.activity import Activity
from watcher.store import events, lookup, timeline, turns
from watcher.store.events import Entry as Entry


@operation
async def entries(context: Context, since: float, target: str | None = None) -> list[Entry]:
    """Stops, resumes, turns and keystrokes, oldest first. `target` may be a session or a name that no agent has now."""
    if there := await _on_a_host(context, target):
        return await RoutingClient(context).run(entries(since, there[1]).on(there[0]))
    found = events.since(context.db, since)
    meant = await _meant(context, target, found)
    return turns.timed(context.db, [entry for entry in found if meant(entry.agent_id, entry.session)])


@operation
async def of_agent(context: Context, agent_id: int) -> list[Entry]:
    """Oldest first. Here and in `latest`, a turn's `seconds` run from its start to its end."""
    return events.of_agent(context.db, agent_id)


@operation
async def latest(context: Context, since: float, most: int) -> list[Entry]:
    """At most so many of each agent's, oldest first."""
    return events.latest(context.db, since, most)


@operation
async def totals(context: Context, since: float, target: str | None = None) -> dict[Activity, float]:
    """The seconds of all those agents together, as the report counts them."""
    if there := await _on_a_host(context, target):
        return await RoutingClient(context).run(totals(since, there[1]).on(there[0]))
    lanes = timeline.lanes(context.db, since, time.time())
    meant = await _meant(context, target, events.since(context.db, since) if target else [])
    own = (lane for lane in lanes if any(meant(each, lane.session) for each in (lane.agent_id, *lane.earlier_ids)))
    return timeline.totals(span for lane in own for span in lane.spans)


async def _on_a_host(context: Context, target: str | None) -> tuple[str, str] | None:
    """The host that keeps that history, and what the target is called there."""
    if not (target and (known := context.hosts)):
        return None
    machine, _, rest = target.partition("/")
    if machine in known and rest:
        return machine, rest
    try:
        found = await find(context, target)
    except UserError:
        return None
    meant = found[0] if len({each.via for each in found}) == 1 else lookup.one(found, target)
    return (meant.via, target) if meant.via else None


async def _meant(context: Context, target: str | None, found: list[Entry]) -> Callable[[int, str], bool]:
    """Tells by an agent's id and session."""
    if not target:
        return lambda agent_id, session: target is None
    try:
        wanted = {agent.id for agent in await find(context, target)}
    except UserError:
        wanted = {entry.agent_id for entry in found if entry.name == target != entry.session}
        if not wanted and all(entry.session != target for entry in found):
            raise
    return lambda agent_id, session: agent_id in wanted or session == target
