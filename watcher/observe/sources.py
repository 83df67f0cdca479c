"""Where facts come from: tmux, the process table, and the agents' own records. Tests pass in others."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from watcher.common.file_watch import FileWatch
from watcher.observe.processes import ProcessTable
from watcher.observe.records.source import RecordSource
from watcher.observe.server_activity import ServerActivity
from watcher.tmux import panes
from watcher.tmux.client import Tmux
from watcher.tmux.panes import Capture, Listing


class PaneSource:
    def __init__(self, tmux: Tmux) -> None:
        self._tmux = tmux
        self._last: tuple[object, Listing] | None = None

    async def listing(self, preferred_sessions: Collection[str]) -> Listing:
        """The very same object for as long as nothing changes."""
        text = await panes.list_text(self._tmux)
        if self._last is None or self._last[0] != (text, preferred_sessions):
            self._last = (text, preferred_sessions), panes.parse_listing(text, preferred_sessions)
        return self._last[1]

    async def capture(self, pane_ids: Sequence[str], history: int = 0) -> dict[str, Capture]:
        return await panes.capture(self._tmux, pane_ids, history)

    async def collect_exit_statuses(self) -> None:
        await panes.collect_exit_statuses(self._tmux)

    def has_unread_input(self, tty: str) -> bool:
        return panes.has_unread_input(tty)


@dataclass(frozen=True)
class Sources:
    panes: PaneSource
    processes: Callable[[], ProcessTable] = ProcessTable
    records: RecordSource = field(default_factory=RecordSource)
    file_watch: type[FileWatch] = FileWatch
    server_activity: type[ServerActivity] = ServerActivity
