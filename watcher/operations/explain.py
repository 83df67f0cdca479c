"""What the watcher would make of a screen that it saw for the first time."""

from dataclasses import dataclass

from detectors import Escape, Reading, State
from watcher.common.phrases import Text, phrase
from watcher.config.model import Config
from watcher.policy.decide import decide
from watcher.policy.inputs import Inbox, Observation, Obstacle
from watcher.policy.memory import Memory


@dataclass(frozen=True)
class Explanation:
    blocker: Text | None
    would: Text


def explain(
    config: Config, reading: Reading, now: float, session: str = "", obstacle: Obstacle | None = None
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
    return Explanation(phrase("reason.no_agent") if reading.state is State.GONE else observation.blocker, would)
