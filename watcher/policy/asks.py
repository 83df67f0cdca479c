"""What the user can ask of the watcher for one agent."""

from dataclasses import dataclass
from enum import StrEnum


class Ask(StrEnum):
    PAUSE = "pause"
    UNPAUSE = "unpause"
    RESUME = "resume"  # unpause, and lift every hold
    LIFT_HOLD = "lift_hold"  # the same, but a pause stays
    RESUME_NOW = "resume_now"
    DECLINE = "decline"
    DISMISS = "dismiss"
    INTERRUPT = "interrupt"
    ANSWER = "answer"  # close a question or a plan, and send words
    COMPACT = "compact"


@dataclass(frozen=True)
class Request:
    id: int
    ask: Ask
    at: float
    incident: int | None = None
    """The stop or dialog that the user was looking at."""
    text: str = ""
    wants_answer: bool = False
