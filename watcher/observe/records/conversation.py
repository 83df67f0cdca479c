"""What an agent's records say at one look."""

from dataclasses import dataclass, field
from pathlib import Path

from detectors.records import Activity, RecordedTurn, Status, Task
from watcher.observe.records.files import Stamp

NO_ID = "?"
"""Starts a stand-in for the id of a conversation that is known only to be another than the last."""


@dataclass(frozen=True)
class Conversation:
    id: str
    file: Path | None
    """Claude Code removes it on the way out, so one that outlives its process marks a crash."""
    name: str = ""
    """The one that the user gave it, if any."""
    topic: str = ""
    """The title that the agent made up for it, if any."""
    transcript: Path | None = None
    """It need not exist yet."""
    began: float | None = None
    status: Status | None = None
    turn: RecordedTurn | None = None
    unused: bool = False
    """Nothing has been said in it."""
    tasks: tuple[Task, ...] = ()

    team: Path | None = field(default=None, compare=False)
    stamps: tuple[Stamp, Stamp] = field(default=(None, None), compare=False)
    """Of `file` and `transcript`, from just before they were read."""
    turn_read: bool = field(default=False, compare=False)

    @property
    def is_blank(self) -> bool:
        """It has no transcript yet."""
        return self.stamps[1] is None

    @property
    def is_at_rest(self) -> bool:
        """Its session file will change before its transcript does."""
        return bool(self.file and self.status and self.status.activity is Activity.IDLE)
