"""An alert, and its delivery for one destination. Both are stored as JSON."""

import secrets
from dataclasses import dataclass, field

from watcher.policy.actions import Choice, Event


@dataclass(frozen=True)
class Alert:
    event: Event
    at: float
    headline: str
    detail: str = ""
    quote: str = ""
    command: str = ""
    name: str = ""
    """The agent or job that it is about."""
    session: str = ""
    agent_id: int | None = None
    episode: int | None = None
    cause: str = ""
    """Names what it reports, if that will pass."""
    choices: tuple[Choice, ...] = ()
    reset_at: float | None = None
    due_at: float | None = None
    silent: bool = False
    asked_for: bool = False
    """It ends the turn of a prompt whose sender waits for the answer."""

    @property
    def is_answer(self) -> bool:
        """Its quote is what the user is after, so a line in a summary cannot stand for it."""
        return self.asked_for or (self.event is Event.JOB and bool(self.quote))


@dataclass
class Delivery:
    destination: str
    alert: Alert
    handled: bool = False
    """Delivered, or given up for good."""
    receipt: str | None = None
    outcome: str = ""
    """How its cause passed."""
    needs_edit: bool = False
    delayed: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def open(self) -> bool:
        """Whether its cause still stands."""
        return bool(self.alert.cause) and not self.outcome

    @property
    def live(self) -> bool:
        return not self.handled or self.needs_edit or (self.open and self.receipt is not None)
