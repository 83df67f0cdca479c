"""What the watcher would make of a screen that it saw for the first time."""

from dataclasses import dataclass

from detectors import Escape, Reading, State
from watcher.common.times import format_moment
from watcher.config.model import Config
from watcher.policy.decide import decide
from watcher.policy.inputs import Observation
from watcher.policy.memory import Memory


@dataclass(frozen=True)
class Explanation:
    can_type: bool
    blocker: str
    would: str


def explain(config: Config, reading: Reading, now: float, session: str = "", obstacle: str = "") -> Explanation:
    settings = config.settings_for(session)
    # The screen is taken as printed just now, so that what it would do agrees with the reset that is shown.
    memory = decide(Memory(), Observation(reading, obstacle, conversation_since=now), now, settings).memory
    would = memory.why
    if memory.due_at is not None and not memory.concern:
        when = "now" if memory.due_at <= now else f"at {format_moment(memory.due_at, now)}"
        escape = "press Escape and " if reading.escape is Escape.CLOSES else ""
        would = f'{would}: {escape}submit "{settings.resume_text}" {when}'
    elif reading.state is State.NEEDS_INPUT:
        would = f"alert, and type nothing: it {would}"
    blocker = "no agent is in front" if reading.state is State.GONE else obstacle or reading.blocker or ""
    return Explanation(not blocker, blocker, would)
