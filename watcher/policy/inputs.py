"""What the policy is told."""

from dataclasses import dataclass
from enum import StrEnum

from detectors import Reading


@dataclass(frozen=True)
class Settings:
    """Times are in seconds."""

    resume_text: str
    margin: float
    stagger: float
    cooldown: float
    fallback_wait: float
    error_wait: float
    max_attempts: int
    max_per_day: int | None
    restart_wait: float
    max_restarts: int
    alert_delay: float
    finished_after: float
    stalled_after: float
    unknown_after: float


class Outcome(StrEnum):
    """What became of a move."""

    DONE = "done"
    REFUSED = "refused"  # nothing was written
    STRANDED = "stranded"  # the text was pasted and Enter was not sent
    UNSURE = "unsure"  # its last key was sent, and the screen did not confirm it


class Ask(StrEnum):
    PAUSE = "pause"
    UNPAUSE = "unpause"
    RESUME = "resume"  # unpause, and lift every hold
    RESUME_NOW = "resume_now"
    DECLINE = "decline"
    DISMISS = "dismiss"
    INTERRUPT = "interrupt"


@dataclass(frozen=True)
class Request:
    id: int
    ask: Ask
    at: float
    episode: int | None = None
    """The stop or dialog that the user was looking at."""


@dataclass(frozen=True)
class QueuedPrompt:
    id: int
    text: str
    rush_until: float = 0
    """Until then its sender is waiting on it, so it need not wait for a pause or a held queue."""
    wants_answer: bool | None = None
    """Whether the end of its turn is alerted. None leaves that to the turn's length."""
    boots: bool = False
    source: str = "you"
    in_doubt: bool = False
    """It may have reached the agent already."""


@dataclass(frozen=True)
class Departure:
    """How an agent that is gone left its pane."""

    detail: str = "left its pane"
    crashed_run: int | None = None
    """If it crashed, a number that tells this run from the next."""
    suspended: bool = False
    starting: bool = False
    restartable: bool = False


@dataclass(frozen=True)
class Observation:
    """One look at a pane, and what waits for it."""

    reading: Reading
    obstacle: str = ""
    """What forbids typing though the screen does not show it, such as copy mode."""
    departure: Departure = Departure()
    new_process: bool = False
    other_project: bool = False
    """The new process is another agent, or works in another folder."""
    last_output_at: float | None = None
    last_progress_at: float | None = None
    last_key_at: float | None = None
    """When a person last pressed a key with this pane in front of them."""
    others_resumed_at: float | None = None
    holds_our_text: bool = False
    """The box looks as our paste would make it look, which is not yet proof."""
    capture: str = ""
    input_unread: bool = False
    """Keys still wait in the terminal, so the screen does not show yet what they will do."""
    outcome: Outcome | None = None
    paste_number: int | None = None
    """The chip that the last move's paste was seen to become."""
    after_gap: bool = False
    """Nobody was looking before this: the watcher has just started, or tmux was not answering."""
    conversation_since: float | None = None
    """Nothing on the screen is older than this. None if that is not known, as in a reopened conversation."""
    prompts: tuple[QueuedPrompt, ...] = ()
    requests: tuple[Request, ...] = ()
