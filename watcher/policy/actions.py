"""What the policy asks for."""

from dataclasses import dataclass
from enum import StrEnum

from detectors import Reading
from watcher.policy.memory import Move


class Event(StrEnum):
    """The kinds of alert, as a destination's `events` filter names them."""

    LIMIT = "limit"
    RESUMED = "resumed"
    INPUT = "input"
    FINISHED = "finished"
    HELD = "held"
    GONE = "gone"
    JOB = "job"
    WATCHER = "watcher"


class Choice(StrEnum):
    SCREEN = "screen"
    RESUME_NOW = "resume_now"
    DECLINE = "decline"
    DISMISS = "dismiss"


class PromptStatus(StrEnum):
    QUEUED = "queued"
    TYPING = "typing"
    SUBMITTED = "submitted"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"
    UNSURE = "unsure"  # it may or may not have reached the agent, and holds the queue until the user decides
    REMOVED = "removed"


@dataclass(frozen=True)
class Press:
    """One of the keyboard's three moves, to be made only if the pane still reads as `seen`."""

    move: Move
    seen: Reading
    reason: str
    text: str = ""
    prompt_id: int | None = None
    move_id: str = ""
    """Names this move in the receipt that tmux keeps."""
    paste_number: int | None = None
    """For a take-back, the chip that our text became."""


@dataclass(frozen=True)
class Tell:
    event: Event
    headline: str
    detail: str = ""
    quote: str = ""
    episode: int | None = None
    """Set when the cause will pass, and a `Resolve` will say so."""
    choices: tuple[Choice, ...] = ()
    reset_at: float | None = None
    due_at: float | None = None
    in_person: bool = False
    silent: bool = False
    asked_for: bool = False
    """Its quote answers a prompt whose sender waits for it."""


@dataclass(frozen=True)
class Resolve:
    episode: int
    outcome: str


@dataclass(frozen=True)
class Note:
    """A line of history."""

    kind: str
    detail: str
    seconds: float | None = None
    reset_at: float | None = None


@dataclass(frozen=True)
class Reply:
    request_id: int
    done: bool
    text: str


@dataclass(frozen=True)
class MarkPrompt:
    prompt_id: int
    status: PromptStatus
    answer: str = ""


@dataclass(frozen=True)
class Restart:
    afresh: bool


Action = Press | Tell | Resolve | Note | Reply | MarkPrompt | Restart
