"""What the policy is told."""

from dataclasses import dataclass
from enum import StrEnum

from detectors import Blocker, Newest, Reading, State
from detectors.records import Entry
from watcher.common.phrases import Phrase, phrase
from watcher.policy.asks import Request
from watcher.policy.quota import Window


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
    then_hourly: bool
    """Whether a limit, a 429 or a 5xx is still tried when those attempts have run out."""
    max_per_day: int | None
    restart_wait: float
    max_restarts: int
    alert_delay: float
    finished_after: float
    stalled_after: float
    unknown_after: float
    compact: bool
    hold_on_question: bool


class Outcome(StrEnum):
    """What became of a move."""

    DONE = "done"
    REFUSED = "refused"  # nothing was written
    STRANDED = "stranded"  # the text was pasted and Enter was not sent
    UNSURE = "unsure"  # its last key was sent, and the screen did not confirm it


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
    uses_reserve: bool = False

    @property
    def of_a_job(self) -> bool:
        return self.source.startswith("job ")


class Obstacle(StrEnum):
    """What forbids typing, though the screen does not show it."""

    HOSTED = "hosted"  # keys could reach the editor or multiplexer that it runs in
    COPY_MODE = "copy_mode"
    INPUT_OFF = "input_off"
    INPUT_UNREAD = "input_unread"
    STATE_UNWRITABLE = "state_unwritable"
    DRY_RUN = "dry_run"


class Gone(StrEnum):
    LEFT = "left"
    WITH_PANE = "with_pane"
    REPLACED = "replaced"  # by another conversation
    QUIT = "quit"
    SUSPENDED = "suspended"
    STARTING = "starting"
    EXITED = "exited"  # with a status other than 0
    SIGNALLED = "signalled"
    NOT_STARTED = "not_started"
    CRASHED = "crashed"  # known only from the records that it left behind


@dataclass(frozen=True)
class Departure:
    """How an agent that is gone left its pane."""

    how: Gone = Gone.LEFT
    crashed_run: int | None = None
    """If it crashed, a number that tells this run from the next."""
    exit_status: int | None = None
    restartable: bool = False
    reopenable: bool = False
    """It ran in a project's folder, so the user can have it restarted."""
    has_heir: bool = False
    """The conversation that replaced it can be given its queue."""

    @property
    def reason(self) -> Phrase:
        return phrase(f"gone.{self.how}", status=self.exit_status)


class Identity(StrEnum):
    """Whether a new process holds the conversation that the memory is of."""

    CONFIRMED = "confirmed"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Recorded:
    """How the conversation ends, by the agent's own transcript."""

    newest: Newest
    at: float
    output_at: float | None = None
    """When the model last said or called anything in this turn."""
    busy: bool = False
    gave_reset: bool = False
    """The reading's reset is the transcript's."""
    prompt: str = ""
    prompt_at: float | None = None
    answer: str = ""
    """Whole and not masked, if the turn ended in one."""
    woke_by_itself: bool = False
    """The prompt is the agent's own, at the end of a background task."""


@dataclass(frozen=True)
class Tasks:
    """The agent's own task list."""

    done: int
    total: int
    following: str

    @property
    def summary(self) -> Phrase:
        if not self.following:
            return phrase("tasks.all_done", n=self.total)
        return phrase("tasks.some_done", done=self.done, total=self.total, following=self.following)


@dataclass(frozen=True)
class Observation:
    """All that the sources know of one agent at one moment."""

    reading: Reading
    obstacle: Obstacle | None = None
    departure: Departure = Departure()
    new_process: bool = False
    other_project: bool = False
    """The new process is another agent, or works in another folder."""
    last_output_at: float | None = None
    last_progress_at: float | None = None
    last_key_at: float | None = None
    """When a person last pressed a key with this pane in front of them."""
    holds_our_text: bool = False
    """The box looks as our paste would make it look, which is not yet proof."""
    capture: str = ""
    input_unread: bool = False
    """Keys still wait in the terminal, so the screen does not show yet what they will do."""
    conversation_since: float | None = None
    """Nothing on the screen is older than this. None if that is not known, as in a reopened conversation."""
    compact_command: str = ""
    """Set if its context is full, and a command can make room."""

    # From the agent's records.
    screen: Reading | None = None
    """The reading before the records had their say."""
    identity: Identity | None = None
    conversation_id: str = ""
    recorded: Recorded | None = None
    arrived: bool | None = None
    """Whether the text of our last paste has gone in as a prompt, if the records can tell."""
    prompt_lost: bool = False
    """The agent has left, and its transcript never got the prompt of the turn under way."""
    tasks: Tasks | None = None
    asked: Entry | None = None
    """The call whose question or plan is open, if the screen shows that same one."""

    @property
    def on_screen(self) -> Reading:
        return self.screen or self.reading

    @property
    def blocker(self) -> Phrase | None:
        """Why nothing can be typed; None if something can."""
        if self.reading.state is State.GONE:
            return self.departure.reason
        if self.obstacle or not (blocker := self.reading.blocker):
            return self.obstacle_reason
        if self.on_screen.can_type:
            return phrase("records.waiting") if blocker is Blocker.DIALOG else phrase("records.busy")
        return phrase(f"blocker.{blocker}")

    @property
    def obstacle_reason(self) -> Phrase | None:
        return phrase(f"obstacle.{self.obstacle}") if self.obstacle else None


@dataclass(frozen=True)
class Inbox:
    """What the watcher has for one agent: from the user, from the keyboard, and from the other agents."""

    prompts: tuple[QueuedPrompt, ...] = ()
    requests: tuple[Request, ...] = ()
    outcome: Outcome | None = None
    paste_number: int | None = None
    """The chip that the last move's paste was seen to become."""
    after_gap: bool = False
    """Nobody was looking before this: the watcher has just started, or tmux was not answering."""
    others_resumed_at: float | None = None
    reserve: Window | None = None
    """A usage window of which only the user's reserve is left."""
