"""What the watcher would make of a screen that it saw for the first time. It needs no watcher."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from detectors import Blocker, Escape, Reading, State
from watcher.common import paths
from watcher.common.files import write_whole
from watcher.common.phrases import Text, phrase
from watcher.common.readings import read_screen
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.context import open_context
from watcher.observe import disagreements, witnesses
from watcher.operations.captures import masked_in_colour
from watcher.operations.panes import PaneReading, read_panes
from watcher.policy.decide import decide
from watcher.policy.inputs import Inbox, Observation, Obstacle
from watcher.policy.memory import Memory
from watcher.policy.step import SETTLE
from watcher.policy.whys import is_held
from watcher.store import lookup, statuses
from watcher.tmux.targets import fits
from watcher.wording import WordedError


@dataclass(frozen=True)
class Explanation:
    agent: str | None
    reading: Reading
    blocker: Text | None
    would: Text
    capture: str = ""
    """Not masked."""
    conversation_id: str = ""
    records: Text = ""
    disagreement: Text = ""
    pending: str = ""
    tasks: Text = ""


def explain_capture(agent: str, capture: str, now: float) -> Explanation:
    live_config = LiveConfig()
    reading = read_screen(live_config.detector(agent), capture, now)
    return explain(live_config.config, Observation(reading, capture=capture), now, agent)


async def explain_pane(socket: str, target: str, agent: str | None, now: float, *, reread: bool) -> Explanation:
    """`agent` has it read as that agent's screen. With `reread`, it is read as if it were printed at `now`."""
    live_config = LiveConfig()
    found = _choose_pane(await read_panes(live_config, socket), target, socket)
    agent, seen, records = agent or found.agent, found.observation, found.conversation
    if agent and (agent != found.agent or reread):
        seen, records = Observation(read_screen(live_config.detector(agent), found.capture, now), seen.obstacle), None
    explanation = explain(live_config.config, replace(seen, capture=found.capture), now, agent, found.pane.session)
    if records is None:
        return explanation
    differing = None if seen.obstacle is Obstacle.HOSTED else disagreements.between(seen.on_screen, records)
    return replace(
        explanation,
        conversation_id=records.id,
        records=disagreements.summary(records),
        disagreement=differing.text if differing else "",
        pending=witnesses.quoted(records.turn.pending_text) if records.turn else "",
        tasks=seen.tasks.summary if seen.tasks else "",
    )


def save_capture(explanation: Explanation, file: Path) -> None:
    """Masked, and with its colours, so that `explain FILE` reads it as the pane was read."""
    if os.path.lexists(file):
        raise WordedError(phrase("explain.file_exists", file=str(file)))
    write_whole(file, masked_in_colour(explanation.capture), overwrite=False)


def _choose_pane(panes: list[PaneReading], target: str, socket: str) -> PaneReading:
    found = [each for each in panes if fits(target, each.pane)]
    if not found:
        named = _panes_named(target, socket)
        found = [
            each for each in panes if each.pane.id in named or (each.conversation and each.conversation.name == target)
        ]
    found = [each for each in found if each.agent] or found
    if not found:
        raise WordedError(phrase("explain.no_pane", name=target))
    if len(found) > 1:
        raise WordedError(phrase("explain.several_panes", name=target, panes=", ".join(p.pane.id for p in found)))
    return found[0]


def _panes_named(name: str, socket: str) -> set[str]:
    """Only a watcher gives names, so without its state there are none."""
    if not paths.state_file().exists():
        return set()
    with open_context(socket=socket) as context:
        everyone = statuses.list_agents(context.db, socket)
    return {each.pane for each in everyone if each.state is not State.GONE and name in lookup.words_for(each)}


def explain(config: Config, seen: Observation, now: float, agent: str | None = None, session: str = "") -> Explanation:
    settings, reading = config.settings_for(session), seen.reading
    # The screen is taken as printed just now, so that what it would do agrees with the reset that is shown.
    observation = Observation(reading, seen.obstacle, conversation_since=now, screen=seen.screen)
    memory = decide(Memory(), observation, Inbox(), now, settings).memory
    if reading.blocker is Blocker.UNREADABLE:  # it is believed only once it has lasted
        memory = decide(memory, observation, Inbox(), now + SETTLE, settings).memory
    would = memory.why
    if memory.due_at is not None and not (memory.attention or is_held(would)):
        keys = "escape_and_submit" if reading.escape is Escape.CLOSES else "submit"
        if memory.due_at <= now:
            would = phrase(f"would_now.{keys}", why=would, text=settings.resume_text)
        else:
            would = phrase(f"would_later.{keys}", why=would, text=settings.resume_text, at=memory.due_at)
    elif reading.state is State.NEEDS_INPUT:
        would = phrase("would.alert", why=would)
    blocker = phrase("reason.no_agent") if reading.state is State.GONE else observation.blocker
    return Explanation(agent, reading, blocker, would, seen.capture)
