"""Looking at a pane as it is now."""

import time
from dataclasses import dataclass

from detectors import Reading
from detectors.screen import plain_text
from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.config.live import LiveConfig
from watcher.context import Context
from watcher.observe.gather import Gatherer, Subject
from watcher.observe.merge import merge
from watcher.observe.sources import PaneSource, Sources
from watcher.policy.inputs import Observation
from watcher.store import agents as stored
from watcher.store.agents import Agent
from watcher.store.statuses import AgentStatus
from watcher.tmux import panes
from watcher.tmux.client import NoServerError, Tmux, TmuxError
from watcher.tmux.panes import Pane


@dataclass(frozen=True)
class PaneReading:
    pane: Pane
    agent: str | None
    """The detector's name; None if no agent is in front."""
    capture: str
    """With colours, and not masked."""
    observation: Observation

    @property
    def reading(self) -> Reading:
        return self.observation.reading

    def excerpt(self, rows: int = 30) -> str:
        """The bottom of the screen, fit to leave the machine."""
        lines = [line.rstrip() for line in mask(plain_text(self.capture)).split("\n")]
        kept = [line for line, above in zip(lines, ["", *lines], strict=False) if line or above]
        return "\n".join("\n".join(kept).strip("\n").split("\n")[-rows:])


@dataclass(frozen=True)
class Snapshot:
    """A screen that no detector has read."""

    pane: Pane
    capture: str
    """With colours, and not masked."""
    taken_at: float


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
        raise UserError(f"cannot look at tmux: {error}") from None
    return [
        PaneReading(
            subject.pane,
            facts.process.detector.name if facts.process and facts.screen else None,
            facts.capture,
            merge(facts, agent),
        )
        for subject, facts in gathered
    ]


async def look(context: Context, agent: AgentStatus) -> PaneReading | None:
    """None if its pane has gone."""
    record = stored.get(context.db, agent.id)
    looks = await read_panes(context.live_config, record.socket, record) if record else []
    return looks[0] if looks else None


async def snapshot(context: Context, agent: AgentStatus, earlier: Snapshot | None = None) -> Snapshot | None:
    """Cheap enough to repeat: `earlier` comes back if the pane has been still since. None if its pane has gone."""
    record, now = stored.get(context.db, agent.id), time.time()
    if record is None:
        return None
    tmux = Tmux(record.socket)
    try:
        listing = await panes.list_panes(tmux)
        pane = listing.panes.get(record.pane) if listing.server == record.server else None
        # tmux keeps the time of the last output in whole seconds.
        if pane and earlier and pane == earlier.pane and pane.activity + 1 < earlier.taken_at <= now:
            return earlier
        capture = (await panes.capture(tmux, [pane.id])).get(pane.id) if pane else None
    except NoServerError:
        return None
    except TmuxError as error:
        raise UserError(f"cannot look at tmux: {error}") from None
    return Snapshot(pane, capture.text, now) if pane and capture else None
