"""Looking at a pane as it is now."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from detectors import Reading, State
from detectors.screen import plain_text
from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.common.readings import read_screen
from watcher.config.live import LiveConfig
from watcher.observe.processes import ProcessTable
from watcher.operations.agents import AgentStatus
from watcher.operations.context import Context
from watcher.store import agents as stored
from watcher.tmux import panes
from watcher.tmux.client import NoServerError, Tmux, TmuxError
from watcher.tmux.panes import Pane


@dataclass(frozen=True)
class Look:
    pane: Pane
    agent: str | None
    """The detector's name; None if no agent is in front."""
    capture: str
    """With colours, and not masked."""
    reading: Reading

    def excerpt(self, rows: int = 30) -> str:
        """The bottom of the screen, fit to leave the machine."""
        lines = [line.rstrip() for line in mask(plain_text(self.capture)).split("\n")]
        kept = [line for line, above in zip(lines, ["", *lines], strict=False) if line or above]
        return "\n".join("\n".join(kept).strip("\n").split("\n")[-rows:])


@dataclass(frozen=True)
class Glimpse:
    """A screen that no detector has read."""

    pane: Pane
    capture: str
    """With colours, and not masked."""
    taken_at: float


async def look_at_panes(
    live_config: LiveConfig, socket: str, pane_ids: Sequence[str] | None = None, *, server: str | None = None
) -> list[Look]:
    """Every pane of a server, or the given ones. With `server`, none if another has taken its socket."""
    tmux = Tmux(socket)
    try:
        listing = await panes.list_panes(tmux)
        wanted = [pane for pane in listing.panes.values() if pane_ids is None or pane.id in pane_ids]
        captures = await panes.capture(tmux, [pane.id for pane in wanted]) if server in (None, listing.server) else {}
    except NoServerError:
        return []
    except TmuxError as error:
        raise UserError(f"cannot look at tmux: {error}") from None
    table, looks = ProcessTable(), []
    for pane in (pane for pane in wanted if pane.id in captures):
        text = captures[pane.id].text
        process = None if pane.dead else table.find_agent(pane.pid, live_config.registry.detectors.values())
        if process:
            reading = read_screen(process.detector, text, panes.printed_by(pane, captures[pane.id]))
            looks.append(Look(pane, process.detector.name, text, reading))
        else:
            looks.append(Look(pane, None, text, Reading(State.GONE, "process")))
    return looks


async def look(context: Context, agent: AgentStatus) -> Look | None:
    """None if its pane has gone."""
    record = stored.get(context.db, agent.id)
    looks = (
        await look_at_panes(context.live_config, record.socket, [record.pane], server=record.server) if record else []
    )
    return looks[0] if looks else None


async def glimpse(context: Context, agent: AgentStatus, earlier: Glimpse | None = None) -> Glimpse | None:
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
    return Glimpse(pane, capture.text, now) if pane and capture else None
