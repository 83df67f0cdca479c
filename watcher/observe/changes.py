"""Which panes are worth a look. Polling tmux's listing is one way to learn that; any source may `mark` a pane."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from watcher.common.tasks import monotonic
from watcher.observe.sources import Sources
from watcher.tmux.client import NoServerError, TmuxError
from watcher.tmux.panes import Listing

# Some changes, such as a stopped process or a reset terminal, move nothing that a listing shows.
_FULL_LOOK_EVERY = 120
_NO_SERVER = Listing("", {}, {})


class Changes:
    def __init__(self, sources: Sources) -> None:
        self.listing = _NO_SERVER
        self._sources = sources
        self._marked: dict[str, None] = {}
        """The longest waiting first."""
        self._unseen: set[str] | None = None
        """What is left of the first listing."""
        self._full_look_at = 0.0

    @property
    def has_seen_all(self) -> bool:
        return self._unseen is not None and not self._unseen

    def mark(self, pane_ids: Iterable[str]) -> None:
        self._marked.update(dict.fromkeys(pane_ids))

    def mark_all(self) -> None:
        self.listing = replace(self.listing, panes={})
        self._full_look_at = monotonic()

    async def poll(self, named_sessions: Collection[str], *, agents_live: Iterable[bool]) -> bool:
        """Marks the panes whose line in the listing has changed. Returns whether any may have gone."""
        if monotonic() - self._full_look_at > _FULL_LOOK_EVERY:
            self.mark_all()
        before = self.listing
        try:
            self.listing = await self._sources.panes.listing(named_sessions)
        except NoServerError as error:
            # A temporary-file cleaner can take the socket from under a running server.
            if any(agents_live) and self._sources.processes().exists(int(before.server.partition("/")[0] or 0)):
                raise TmuxError(f"the server runs, but {error}") from None
            self.listing = _NO_SERVER
        if self.listing is before:
            return False
        earlier = before.panes if before.server == self.listing.server else {}
        self.mark(pane.id for pane in self.listing.panes.values() if earlier.get(pane.id) != pane)
        return not earlier or bool(earlier.keys() - self.listing.panes.keys())

    def waiting(self, first: Iterable[str]) -> list[str]:
        return [pane_id for pane_id in dict.fromkeys(first) | self._marked if pane_id in self.listing.panes]

    def looked_at(self, reached: Sequence[str], left: Sequence[str], started: float) -> None:
        self._unseen = set(left) if self._unseen is None else self._unseen.intersection(left)
        # Activity is counted in whole seconds, so more output may follow unnoticed within the same one.
        recent = [each for each in reached if 0 <= self.listing.panes[each].activity - int(started) <= 10]
        self._marked = dict.fromkeys([*left, *recent])
