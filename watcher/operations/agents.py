"""Finding agents, by name, by tmux target or by id."""

from contextlib import suppress

from watcher.common.errors import UserError
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.operations.client import RoutingClient
from watcher.store import agents, hosts, lookup, statuses
from watcher.store.lookup import AmbiguousAgentError as AmbiguousAgentError
from watcher.store.lookup import address as address
from watcher.store.lookup import present as present
from watcher.store.statuses import AgentStatus as AgentStatus
from watcher.tmux.client import Tmux, TmuxError
from watcher.wording import WordedError


@operation
async def list_agents(context: Context) -> list[AgentStatus]:
    """Those that need the user come first."""
    return _everyone(context)


@operation
async def matching(context: Context, target: str) -> list[AgentStatus]:
    """Every agent that it fits. Refuses a name that no agent has."""
    return await find(context, target)


@operation
async def one(context: Context, target: str) -> AgentStatus:
    """Raises AmbiguousAgentError if the name fits several."""
    return lookup.one(await find(context, target), target)


@operation
async def group(context: Context, target: str) -> list[AgentStatus]:
    """All the agents of a session or a window, or else the one agent that is meant."""
    return await find_group(context, target)


@operation
async def names(context: Context, text: str) -> list[str]:
    """What `matching` takes. Of tmux's windows, only those of a session that `text` starts with."""
    stored = map(lookup.words_for, everyone := _everyone(context))
    addresses = map(lookup.address, everyone) if any(each.via for each in everyone) else ()
    return sorted(set(addresses).union(*stored, *(await _tmux_targets(context, text)).values()))


@operation
async def by_id(context: Context, agent_id: int) -> AgentStatus:
    if host := context.host_of(agent_id):
        for status in hosts.agents_of(context.db, [host], agent_id):
            return status
    return statuses.by_id(context.db, agent_id)


@operation
async def at_target(context: Context, target: str) -> list[int]:
    """The ids of the agents that tmux has at a target such as work:0.1."""
    return [agent_id for agent_id, own in (await _tmux_targets(context, target)).items() if target in own]


def _everyone(context: Context, *, however_old: bool = False) -> list[AgentStatus]:
    here = statuses.list_agents(context.db, context.socket, however_old=however_old)
    return statuses.by_urgency([*here, *hosts.agents_of(context.db, context.hosts.values())])


async def find(context: Context, target: str) -> list[AgentStatus]:
    machine, _, rest = target.partition("/")
    host, client = context.hosts.get(machine), RoutingClient(context)
    in_place = await client.run(at_target(lookup.on_this_machine(target) or target))
    if host and ":" in rest and "%" not in rest:  # only tmux there knows its windows' numbers
        in_place += await client.run(at_target(rest).on(host.name))
    try:
        return lookup.matching(_everyone(context, however_old=True), target, in_place)
    except UserError:
        if host and not host.linked:
            raise WordedError(host.absence) from None
        raise


async def find_group(context: Context, target: str) -> list[AgentStatus]:
    found = await find(context, target)
    places = (target, target.partition("/")[2])
    in_session = all(any(f"{place}:".startswith(f"{each.session}:") for place in places) for each in found)
    if in_session and len({each.via for each in found}) == 1:
        return found
    return [lookup.one(found, target)]


async def _tmux_targets(context: Context, text: str) -> dict[int, set[str]]:
    """By agent id. tmux itself is asked, since a swap or a closed pane changes the numbers at once."""
    records = [each for each in agents.load(context.db, context.socket) if each.watched] if ":" in text else []
    found: dict[int, set[str]] = {}
    for socket in {each.socket for each in records if text.startswith(f"{each.session}:")}:
        from watcher.tmux.panes import list_panes
        from watcher.tmux.targets import targets_of

        with suppress(TmuxError):
            listing = await list_panes(Tmux(socket), {each.session for each in records})
            here = (each for each in records if listing.has(each.server, each.pane))
            found |= {each.id: targets_of(listing.panes[each.pane]) for each in here}
    return found
