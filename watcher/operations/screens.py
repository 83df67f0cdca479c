"""An agent's screen as it is now, masked."""

import asyncio
import hashlib
import time
from dataclasses import dataclass

from detectors import Blocker, Escape, State
from watcher.common.phrases import phrase
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.operations.captures import masked_bottom, masked_in_colour
from watcher.operations.panes import read_agent
from watcher.store import agents
from watcher.tmux import panes
from watcher.tmux.client import NoServerError, Tmux, TmuxError
from watcher.tmux.panes import Pane
from watcher.wording import WordedError


@dataclass(frozen=True)
class ScreenExcerpt:
    state: State
    text: str
    """The bottom of the screen."""
    evidence: str
    """The limit or error as printed, or what a dialog asks."""
    dialog_open: bool
    can_dismiss: bool


@dataclass(frozen=True)
class SnapshotStamp:
    """What the next `snapshot` needs to tell whether the screen has changed."""

    pane: Pane
    taken_at: float
    digest: str


@dataclass(frozen=True)
class Snapshot:
    stamp: SnapshotStamp
    columns: int
    lines: int
    text: str | None
    """With colour escapes. None if the screen is the same as at the earlier stamp."""


@operation
async def look(context: Context, agent_id: int, rows: int = 30) -> ScreenExcerpt | None:
    """None if its pane has gone."""
    if (found := await read_agent(context, agent_id)) is None:
        return None
    reading = found.reading
    dialog_open, can_dismiss = reading.blocker is Blocker.DIALOG, reading.escape is Escape.DECLINES
    return ScreenExcerpt(reading.state, masked_bottom(found.capture, rows), reading.evidence, dialog_open, can_dismiss)


@operation
async def snapshot(context: Context, agent_id: int, earlier: SnapshotStamp | None = None) -> Snapshot | None:
    """Cheap enough to repeat: no detector runs, and a still pane is not captured again. None if its pane has gone."""
    record, now = agents.get(context.db, agent_id), time.time()
    if record is None:
        return None
    tmux = Tmux(record.socket)
    try:
        listing = await panes.list_panes(tmux)
        if listing.server != record.server or (pane := listing.panes.get(record.pane)) is None:
            return None
        columns, lines = map(int, pane.size.split("x"))
        # tmux keeps the time of the last output in whole seconds.
        if earlier and pane == earlier.pane and pane.activity + 1 < earlier.taken_at <= now:
            return Snapshot(earlier, columns, lines, None)
        if (capture := (await panes.capture(tmux, [pane.id])).get(pane.id)) is None:
            return None
    except NoServerError:
        return None
    except TmuxError as error:
        raise WordedError(phrase("refusal.tmux", error=str(error))) from None
    stamp = SnapshotStamp(pane, now, hashlib.sha256(f"{pane.size} {capture.text}".encode()).hexdigest())
    if earlier and earlier.digest == stamp.digest:
        return Snapshot(stamp, columns, lines, None)
    # A large screen is slow to mask.
    return Snapshot(stamp, columns, lines, await asyncio.to_thread(masked_in_colour, capture.text))
