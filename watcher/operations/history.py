"""What happened, and where the time went."""

import heapq
import time
from dataclasses import dataclass

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.context import Context
from watcher.operations.agents import find
from watcher.operations.calls import Call, R, operation
from watcher.operations.client import RoutingClient, on_every_host
from watcher.policy.activity import Activity
from watcher.store import events, lookup, timeline, turns
from watcher.store.events import Entry as Entry

_STOPS = ("limit", "error")


@dataclass(frozen=True)
class Totals:
    stops: int
    resumes: int
    seconds: dict[Activity, float]
    """As the report counts them."""


@dataclass(frozen=True)
class History:
    entries: tuple[Entry, ...]
    totals: Totals | None
    missing: tuple[Text, ...]
    """A sentence on each host that is left out."""


@operation
async def everywhere(context: Context, since: float, target: str | None, most: int | None, *, summed: bool) -> History:
    """`entries` and, if `summed`, `totals`. With no target, they are of the hosts' agents too."""
    lost = (host for host in context.hosts.values() if target is None and not host.linked)
    missing: list[Text] = [phrase("host.absent", absence=host.absence) for host in lost]

    async def ask(call: Call[R]) -> list[R]:
        far, failed = await on_every_host(context, call) if target is None else ([], [])
        missing.extend(each for each in failed if each not in missing)
        return [await RoutingClient(context).run(call), *far]

    # Merged and not sorted, so that each machine's events keep their order where its clock was set back.
    found = tuple(heapq.merge(*await ask(entries(since, target, most)), key=lambda entry: entry.at))
    sums = _added(await ask(totals(since, target))) if summed else None
    return History(found[-most:] if most else found, sums, tuple(missing))


def _added(parts: list[Totals]) -> Totals:
    seconds = {state: sum(each.seconds.get(state, 0) for each in parts) for state in parts[0].seconds}
    return Totals(sum(each.stops for each in parts), sum(each.resumes for each in parts), seconds)


@operation
async def entries(context: Context, since: float, target: str | None = None, most: int | None = None) -> list[Entry]:
    """Stops, resumes, turns and keystrokes, oldest first. Here and below, `most` keeps the newest.

    `target` may be a session or a name that no agent has now.
    """
    if there := await _on_a_host(context, target):
        return await RoutingClient(context).run(entries(since, there[1], most).on(there[0]))
    return turns.timed(context.db, events.since(context.db, since, await _meant(context, target, since), most))


@operation
async def of_agent(context: Context, agent_id: int, since: float = 0, most: int | None = None) -> list[Entry]:
    """Oldest first. Here and in `latest`, a turn's `seconds` run from its start to its end."""
    return events.of_agent(context.db, agent_id, since, most)


@operation
async def latest(context: Context, since: float, most: int) -> list[Entry]:
    """Of all agents, oldest first."""
    return events.since(context.db, since, most=most)


@operation
async def totals(context: Context, since: float, target: str | None = None) -> Totals:
    """Of all those agents together."""
    if there := await _on_a_host(context, target):
        return await RoutingClient(context).run(totals(since, there[1]).on(there[0]))
    db, whose = context.db, await _meant(context, target, since)
    lanes = timeline.lanes(db, since, time.time())
    if whose:
        lanes = [each for each in lanes if each.session == target or any(id_ in whose.agent_ids for id_ in each.ids)]
    stops, resumes = (events.count(db, kinds, since, whose) for kinds in (_STOPS, ["resumed"]))
    return Totals(stops, resumes, timeline.totals(lanes))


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


async def _meant(context: Context, target: str | None, since: float) -> events.Whose | None:
    """None for everyone."""
    if target is None:
        return None
    # An argument may hold bytes that are not UTF-8, and then it is nobody's name.
    name = target.encode(errors="replace").decode()
    try:
        return events.Whose({agent.id for agent in await find(context, target)} if target else (), name)
    except UserError:
        whose = events.Whose(events.once_called(context.db, name, since), name)
        if not events.since(context.db, since, whose, most=1):
            raise
        return whose
