"""A card: what it asks for, and how far it has got."""

import time
from dataclasses import dataclass, field
from enum import StrEnum

from watcher.common.phrases import Text, scrubbed
from watcher.common.privacy import redact
from watcher.work.worktree_record import Worktree

_LONGEST_HISTORY = 40


class Severity(StrEnum):
    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)


class Origin(StrEnum):
    FILE = "file"
    ADDED = "added"
    REVIEW = "review"
    AUDIT = "audit"

    @property
    def is_panel(self) -> bool:
        return self in (Origin.REVIEW, Origin.AUDIT)


class CardState(StrEnum):
    WAITING = "waiting"
    FIXING = "fixing"
    VERIFYING = "verifying"
    REVIEWING = "reviewing"
    LANDING = "landing"
    LANDED = "landed"
    PARKED = "parked"  # until the user retries or edits it
    UNKNOWN = "unknown"  # a gate, a judge or the agent gave no answer; the next run takes it up again
    PROPOSED = "proposed"  # by the panel, and not done until the user says so
    TICKED = "ticked"
    DROPPED = "dropped"

    @property
    def is_claimed(self) -> bool:
        return self in (CardState.FIXING, CardState.VERIFYING, CardState.REVIEWING, CardState.LANDING)

    @property
    def is_done(self) -> bool:
        return self in (CardState.LANDED, CardState.TICKED)

    @property
    def needs_user(self) -> bool:
        return self in (CardState.PARKED, CardState.UNKNOWN, CardState.PROPOSED)

    @property
    def counts(self) -> bool:
        """Whether it is among those that a run is to land."""
        return self not in (CardState.PROPOSED, CardState.TICKED, CardState.DROPPED)


@dataclass(frozen=True)
class Task:
    """A card as it was written."""

    title: str
    text: str
    """The title and every detail line, verbatim."""
    section: str = ""
    """The headings above it."""
    label: str = ""
    """What other cards may call it."""
    files: tuple[str, ...] = ()
    """See `ownership`."""
    references: tuple[tuple[int, str], ...] = ()
    """Each `after:`, with its line."""
    after: tuple[int, ...] = ()
    """The lines of the cards that those name."""
    severity: Severity = Severity.MEDIUM
    ticked: bool = False
    line: int = 0
    """0 if it is in no checklist, or no longer."""


@dataclass
class Attempt:
    """The work on a card. It is stored before each step, so that any later run can go on with it."""

    worktree: Worktree
    text: str
    """The card's, when the work began."""
    prompt: str
    """What the fixer has yet to answer. Empty once the work is ready to be checked."""
    created: bool = False
    conversation: str = ""
    prompt_sent: bool = False
    move_to: str = ""
    """A commit that holds all the work, and that the worktree has yet to be set to."""
    repairs: int = 0
    rejections: int = 0
    answer: str = ""


@dataclass(frozen=True)
class Step:
    at: float
    state: CardState
    detail: Text = ""


@dataclass
class Card:
    board: int
    key: str
    """Names it in its commit's message. It never changes with the card's words."""
    task: Task
    origin: Origin = Origin.FILE
    file: str = ""
    """The checklist that it is from, or that the reviewed card was from."""
    after: tuple[int, ...] = ()
    """The ids of the cards that it waits for."""
    id: int = 0
    state: CardState = CardState.WAITING
    changed_at: float = field(default_factory=time.time)
    detail: Text = ""
    """Why it is in its state, in a sentence or two."""
    output: Text = ""
    """The gate's output, the critique or the fixer's answer that goes with that."""
    attempt: Attempt | None = None
    meetings: int = 0
    """How often its changes have met another card's."""
    tokens: int = 0
    commit: str = ""
    history: list[Step] = field(default_factory=list)

    def become(self, state: CardState, detail: Text = "", output: Text = "") -> None:
        self.state, self.changed_at = state, time.time()
        self.detail, self.output = scrubbed(detail, redact), scrubbed(output, redact)
        self.history = [*self.history, Step(self.changed_at, state, self.detail)][-_LONGEST_HISTORY:]

    @property
    def is_open(self) -> bool:
        return not self.state.is_done and self.state is not CardState.DROPPED

    def belongs_to(self, file: str) -> bool:
        """Whether a run of that checklist works on it. A run of none works on every card."""
        has_left = self.origin is Origin.FILE and not self.task.line
        return not file or (self.file in ("", file) and not has_left)
