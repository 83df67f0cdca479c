"""Finding agents, by name or by id."""

from watcher.context import Context
from watcher.operations.calls import operation
from watcher.store import statuses
from watcher.store.statuses import AgentStatus as AgentStatus
from watcher.store.statuses import AmbiguousAgentError as AmbiguousAgentError


@operation
async def list_agents(context: Context) -> list[AgentStatus]:
    """Those that need the user come first."""
    return statuses.list_agents(context.db, context.socket)


@operation
async def matching(context: Context, target: str) -> list[AgentStatus]:
    """The agents in a session, or the one in a pane. Refuses a name that no agent has."""
    return statuses.matching(context.db, target, context.socket)


@operation
async def one(context: Context, target: str) -> AgentStatus:
    """Raises AmbiguousAgentError if the name fits several."""
    return statuses.one(context.db, target, context.socket)


@operation
async def by_id(context: Context, agent_id: int) -> AgentStatus:
    return statuses.by_id(context.db, agent_id)
