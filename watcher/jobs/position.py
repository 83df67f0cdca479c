"""Where a job or a backlog stands in its schedule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SchedulePosition:
    """Stored, so that a restart changes nothing and a random moment is drawn only once."""

    due_at: float | None
    since: float
    """When it was planned, or last started."""
    has_run: bool = False
    offset: float = 0
