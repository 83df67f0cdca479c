"""Reading this machine's panes as the watcher would. Nothing here is masked, so it is never an operation's result."""

import time
from dataclasses import dataclass, replace

from detectors import Reading
from watcher.common.phrases import phrase
from watcher.config.live import LiveConfig
from watcher.context import Context
from watcher.observe.facts import Facts
from watcher.observe.gather import Gatherer, Subject
from watcher.observe.merge import merge
from watcher.observe.records.conversation import Conversation
from watcher.observe.sources import PaneSource, Sources
from watcher.policy.inputs import Departure, Gone, Observation
from watcher.policy.quota import Account
from watcher.store import agents
from watcher.store.agents import Agent
from watcher.tmux.client import NoServerError, Tmux, TmuxError
from watcher.tmux.panes import Pane
from watcher.wording import WordedError


@dataclass(frozen=True)
class PaneReading:
    pane: Pane
    agent: str | None
    """The detector's name; None if no agent is in front."""
    capture: str
    observation: Observation
    conversation: Conversation | None = None
    account: Account | None = None

    @property
    def reading(self) -> Reading:
        return self.observation.reading


async def read_panes(live_config: LiveConfig, socket: str, agent: Agent | None = None) -> list[PaneReading]:
    """Every pane of a server, or that agent's, just as the watcher would observe it."""
    sources = Sources(PaneSource(Tmux(socket)))
    try:
        listing = await sources.panes.listing(())
        wanted = [
            Subject(pane, agent, afresh=True)
            for pane in listing.panes.values()
            if agent is None or (agent.server, agent.pane) == (listing.server, pane.id)
        ]
        gathered = await Gatherer(sources, live_config, listing, time.time).gather(wanted)
    except NoServerError:
        return []
    except TmuxError as error:
        raise WordedError(phrase("refusal.tmux", error=str(error))) from None
    return [
        PaneReading(
            subject.pane,
            facts.process.detector.name if facts.process and facts.screen else None,
            facts.capture,
            merge(_with_suspension(facts, agent), agent),
            facts.conversation,
            sources.records.account_of(facts.process, facts.conversation) if facts.process else None,
        )
        for subject, facts in gathered
    ]


def _with_suspension(facts: Facts, agent: Agent | None) -> Facts:
    """One look cannot tell a suspended agent from one that has left. The watcher has followed its process."""
    suspended = Departure(Gone.SUSPENDED)
    is_suspended = agent and agent.memory.why == suspended.reason and facts.departure == Departure(Gone.LEFT)
    return replace(facts, departure=suspended) if is_suspended else facts


async def read_agent(context: Context, agent_id: int) -> PaneReading | None:
    """None if its pane has gone."""
    record = agents.get(context.db, agent_id)
    found = await read_panes(context.live_config, record.socket, record) if record else []
    return found[0] if found else None
