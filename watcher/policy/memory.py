"""What is remembered of one agent. It is stored as JSON, so a change needs a migration. Times are epoch seconds."""

from dataclasses import dataclass, replace
from enum import StrEnum

from detectors import LimitKind, Newest, OwnWait, State


class Hold(StrEnum):
    """Why a stop waits for the user's word."""

    CANCELLED = "cancelled"
    ABANDONED = "abandoned"
    CAPPED = "capped"
    DECLINED = "declined"
    GAVE_UP = "gave_up"
    UNVERIFIED = "unverified"


class Move(StrEnum):
    SUBMIT = "submit"
    TAKE_BACK = "take_back"
    ESCAPE = "escape"


@dataclass
class Stop:
    """A limit or a passing error, from first sight until new work or the user ends it."""

    kind: State
    episode: int
    seen_at: float
    evidence: str = ""
    reset_at: float | None = None
    limit_kind: LimitKind = LimitKind.OTHER
    own_wait: OwnWait = OwnWait.NONE
    newest: Newest | None = Newest.STOP
    """With `answer`, how the conversation stood. None after we restarted the agent, until it is seen again."""
    answer: str = ""
    attempts: int = 0
    escapes: int = 0
    verifying: bool = False
    saw_work: bool = False
    relaunched: bool = False
    hold: Hold | None = None
    cancel_overridden: bool = False
    """A cancelled own wait is not the user's no, once they said to resume or our own keys may have cancelled it."""
    forced_at: float | None = None
    day_guessed: bool = False
    """Its reset had no date, and we did not see it printed."""


@dataclass
class Keystroke:
    """Text, from just before it is pasted until we know what became of it."""

    at: float
    move: Move | None
    """The move under way; None once it is over and our text may be left in the box."""
    text: str = ""
    prompt_id: int | None = None
    wants_answer: bool | None = None
    resumes: bool = False
    entered: bool = True
    """False once we know that we sent no Enter."""
    seen_in_box: bool = False
    """Or it may have been there unseen. Either way, the user could have sent it."""
    saw_work: bool = False
    move_id: str = ""
    scene: str = ""
    """How the conversation ended before the paste."""
    echoes_before: int = 0
    echoed: bool = False
    """The conversation has shown this text as a prompt."""
    paste_number: int | None = None
    taken_back: bool = False
    disowned: bool = False
    """The user has had their hands on the box, so what looks like our text there may be theirs."""


@dataclass
class Turn:
    since: float
    prompt_id: int | None = None
    wants_answer: bool | None = None
    own_queue: int = 0
    earlier_stop: str = ""
    """The last one that is accounted for."""


@dataclass
class Attention:
    """Something that needs a person for as long as it lasts."""

    key: str
    episode: int
    since: float
    told: bool = False


@dataclass
class Memory:
    state: State = State.UNKNOWN
    since: float = 0
    newest: Newest = Newest.HIDDEN
    steady_since: float = 0
    """Since when `state` and `newest` have both been as they are."""
    last_answer: str = ""
    episodes: int = 0
    stop: Stop | None = None
    stroke: Keystroke | None = None
    turn: Turn | None = None
    concern: Attention | None = None

    paused: bool = False
    queue_held_through: int = 0
    """Prompts up to this id were queued before the user interrupted a turn."""
    resumed_at: float | None = None
    resumed_for: float | None = None
    """The reset that the last resume followed. Agents that share one take turns."""
    resumed_from: State | None = None
    resumed_attempts: int = 0
    """What the last stop had used up. One that comes straight back goes on from there."""
    limits_resumed_at: tuple[float, ...] = ()
    """When, in the day up to the last of them, we or its own wait resumed it after a limit."""
    escaped_at: float = 0
    escaping: bool = False
    escape_request: int | None = None
    misfires: int = 0
    misfired_at: float = 0

    came_up: bool = False
    """This run of the agent has shown a screen that we could read."""
    left_work: bool = False
    crashed_run: int | None = None
    """Names the run that crashed, until another takes its place."""
    restarts: int = 0
    restarted_at: float = 0
    restarting: bool = False

    why: str = ""
    """What is happening and what comes next, for people."""
    due_at: float | None = None

    @property
    def needs_user(self) -> bool:
        return (
            self.state is State.NEEDS_INPUT or self.crashed_run is not None or bool(self.concern and self.concern.told)
        )

    def copy(self) -> "Memory":
        return replace(
            self,
            stop=self.stop and replace(self.stop),
            stroke=self.stroke and replace(self.stroke),
            turn=self.turn and replace(self.turn),
            concern=self.concern and replace(self.concern),
        )
