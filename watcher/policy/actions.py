"""What the policy asks for."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

from detectors import Reading
from detectors.records import Question
from watcher.common.phrases import Text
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
    BACKLOG = "backlog"
    QUOTA = "quota"
    REPORT = "report"
    WATCHER = "watcher"


class Choice(StrEnum):
    SCREEN = "screen"
    RESUME_NOW = "resume_now"
    DECLINE = "decline"
    DISMISS = "dismiss"
    RESTART = "restart"
    USE_RESERVE = "use_reserve"
    ANSWER = "answer"
    PLAN = "plan"
    COMPACT = "compact"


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
    reason: Text
    text: str = ""
    prompt_id: int | None = None
    move_id: str = ""
    """Names this move in the receipt that tmux keeps."""
    paste_number: int | None = None
    """For a take-back, the chip that our text became."""


@dataclass(frozen=True)
class Alert:
    """It is stored as JSON until it has been delivered."""

    event: Event
    headline: Text
    detail: Text = ""
    quote: Text = ""
    _: KW_ONLY
    incident: int | None = None
    """Set when the cause will pass, and a `Resolve` will say so."""
    choices: tuple[Choice, ...] = ()
    questions: tuple[Question, ...] = ()
    """Shown in place of a quote, with a button for each option. Masked already."""
    reset_at: float | None = None
    due_at: float | None = None
    in_person: bool = False
    """The user has to attach."""
    silent: bool = False
    asked_for: bool = False
    """It ends the turn of a prompt whose sender waits for the answer."""
    repeats: Event | None = None
    """An alert of that kind has just said the same, so this is only for destinations that leave that kind out."""

    # The policy leaves the rest to the loop.
    at: float = 0
    name: str = ""
    """The agent or job that it is about."""
    session: str = ""
    whereabouts: str = ""
    """The agent's folder, branch and topic."""
    agent_id: int | None = None
    command: str = ""
    cause: str = ""
    """Names what it reports, among all agents and the watcher's own problems, if that will pass."""
    host: str = ""
    """The host that it came from. Empty on the machine where it arose."""

    @property
    def is_answer(self) -> bool:
        """Its text is what the user is after, so a line in a summary cannot stand for it."""
        is_summary = self.event in (Event.REPORT, Event.BACKLOG)
        return self.asked_for or is_summary or (self.event is Event.JOB and bool(self.quote))


@dataclass(frozen=True)
class Resolve:
    """What an alert reported has passed."""

    incident: int
    outcome: Text


@dataclass(frozen=True)
class Note:
    """A line of history."""

    kind: str
    detail: Text
    seconds: float | None = None
    reset_at: float | None = None
    at: float | None = None
    """When it happened, if that was before the decision."""


@dataclass(frozen=True)
class Reply:
    request_id: int
    done: bool
    text: Text


@dataclass(frozen=True)
class MarkPrompt:
    prompt_id: int
    status: PromptStatus
    answer: str = ""


@dataclass(frozen=True)
class Restart:
    afresh: bool


Action = Press | Alert | Resolve | Note | Reply | MarkPrompt | Restart
