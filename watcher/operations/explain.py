"""What the watcher would make of a screen that it saw for the first time. It needs no watcher and no state."""

from dataclasses import dataclass

from detectors import Escape, Reading, State
from watcher.common.phrases import Text, phrase
from watcher.common.readings import read_screen
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.operations.panes import PaneReading, read_panes
from watcher.policy.decide import decide
from watcher.policy.inputs import Inbox, Observation, Obstacle
from watcher.policy.memory import Memory
from watcher.wording import WordedError


@dataclass(frozen=True)
class Explanation:
    agent: str | None
    reading: Reading
    blocker: Text | None
    would: Text


def explain_capture(agent: str, capture: str, now: float) -> Explanation:
    live_config = LiveConfig()
    return explain(live_config.config, read_screen(live_config.detector(agent), capture, now), now, agent)


async def explain_pane(socket: str, target: str, agent: str | None, now: float, *, reread: bool) -> Explanation:
    """`agent` has it read as that agent's screen. With `reread`, it is read as if it were printed at `now`."""
    live_config = LiveConfig()
    found = _choose_pane(await read_panes(live_config, socket), target)
    agent, reading = agent or found.agent, found.reading
    if agent and (agent != found.agent or reread):
        reading = read_screen(live_config.detector(agent), found.capture, now)
    return explain(live_config.config, reading, now, agent, found.pane.session, found.observation.obstacle)


def _choose_pane(panes: list[PaneReading], target: str) -> PaneReading:
    found = [p for p in panes if target in (p.pane.id, p.pane.session, f"{p.pane.session}:{p.pane.id}")]
    found = [each for each in found if each.agent] or found
    if not found:
        raise WordedError(phrase("explain.no_pane", name=target))
    if len(found) > 1:
        raise WordedError(phrase("explain.several_panes", name=target, panes=", ".join(p.pane.id for p in found)))
    return found[0]


def explain(
    config: Config,
    reading: Reading,
    now: float,
    agent: str | None = None,
    session: str = "",
    obstacle: Obstacle | None = None,
) -> Explanation:
    settings = config.settings_for(session)
    # The screen is taken as printed just now, so that what it would do agrees with the reset that is shown.
    observation = Observation(reading, obstacle, conversation_since=now)
    memory = decide(Memory(), observation, Inbox(), now, settings).memory
    would = memory.why
    if memory.due_at is not None and not memory.attention:
        keys = "escape_and_submit" if reading.escape is Escape.CLOSES else "submit"
        if memory.due_at <= now:
            would = phrase(f"would_now.{keys}", why=would, text=settings.resume_text)
        else:
            would = phrase(f"would_later.{keys}", why=would, text=settings.resume_text, at=memory.due_at)
    elif reading.state is State.NEEDS_INPUT:
        would = phrase("would.alert", why=would)
    blocker = phrase("reason.no_agent") if reading.state is State.GONE else observation.blocker
    return Explanation(agent, reading, blocker, would)
