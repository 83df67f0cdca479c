"""Whether to ask tmux anything, and which panes are worth a look.

Wakers tell of output and of new records as they come. Polling at the interval stands in for any that is missing.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from watcher.common.tasks import monotonic, next_multiple
from watcher.observe.facts import Facts
from watcher.observe.pacing import Pacer, patience_for
from watcher.observe.sources import Sources
from watcher.tmux.client import NoServerError, TmuxError
from watcher.tmux.panes import Listing, Pane

# Nets under the wakers. A change can fall in the instant between our own call and the reading of the server's count.
_LISTING_EVERY = 60
_NET_GROWTH = 3  # changes come in runs, so the first nets after one come sooner
# Some changes, such as a stopped process or a reset terminal, move nothing that a listing shows.
_FULL_LOOK_EVERY = 300
_TRANSCRIPT_LAG = 5  # seconds, with room to spare
_TERMINALS = "/dev/pts"
_NO_SERVER = Listing("", {}, {})

_FactsInPane = Callable[[str], Facts | None]


class Changes:
    def __init__(self, sources: Sources, wake: Callable[[], None]) -> None:
        self.listing = _NO_SERVER
        self._sources = sources
        self._wake = wake
        self._pacer = Pacer(sources, self._look_at_once)
        self._server = sources.server_activity()
        self._files = sources.file_watch(wake=True)
        self._marked: dict[str, None] = {}
        """The longest waiting first."""
        self._unseen: set[str] | None = None
        """What is left of the first listing."""
        self._file_heard: set[str] = set()
        """The panes whose agent's session file is being watched."""
        self._polled: set[str] = set()
        """The panes whose agent's records may change unheard."""
        self._same_terminals = False
        """None has been opened or closed on this machine since the last listing."""
        self._due: list[str] = []
        """From the pacer, since the last listing."""
        self._unsure: dict[str, float] = {}
        """When to read again each pane whose window printed in the second of its look: tmux counts no finer."""
        self._full_look_at = 0.0
        self._listed_at = self._changed_at = self.poll_at = -math.inf

    @property
    def has_seen_all(self) -> bool:
        return self._unseen is not None and not self._unseen

    def mark(self, pane_ids: Iterable[str]) -> None:
        self._marked.update(dict.fromkeys(pane_ids))

    def mark_all(self) -> None:
        self.listing = replace(self.listing, panes={})
        self._full_look_at, self._listed_at = monotonic(), -math.inf

    def _look_at_once(self, pane_ids: Iterable[str]) -> None:
        self._due += pane_ids
        self._wake()

    def need_sweep(self, interval: float, facts_in: _FactsInPane, now: float, *, overdue: bool) -> bool:
        """It runs no program, and is all that an idle watcher does. `overdue` asks for a sweep at the next interval."""
        if monotonic() < self.poll_at:
            return bool(self._due)
        self.poll_at = next_multiple(monotonic(), interval)
        self._poll_records(facts_in, now)
        self._follow_up()
        net_at = min(self._listed_at + _LISTING_EVERY, self._full_look_at + _FULL_LOOK_EVERY)
        if overdue or self._due or self._marked or monotonic() >= net_at:
            return True
        # Output stirs the server all the time, and the look that it has coming will list the panes anyway.
        if self._same_terminals and (self._pacer.has_look_ahead or self.listing is _NO_SERVER):
            return False
        quiet_for = max(self._listed_at - self._changed_at, 1)
        return monotonic() - self._listed_at >= quiet_for * _NET_GROWTH or self._server.has_stirred()

    def _poll_records(self, facts_in: _FactsInPane, now: float) -> None:
        for pane_id in sorted(self._polled):
            facts = facts_in(pane_id)
            if not (facts and facts.pane and (known := facts.conversation)):
                self._polled.discard(pane_id)
                continue
            just_read, heard = facts.at > now - _TRANSCRIPT_LAG, pane_id in self._file_heard
            if self._sources.records.have_changed(known, just_read=just_read, heard=heard):
                self._printed(pane_id)
            elif heard and known.is_at_rest and not just_read:
                self._polled.discard(pane_id)

    def _printed(self, pane_id: str) -> None:
        if pane_id in self._pacer:
            self._pacer.printed(pane_id, settle=0)
        else:
            self.mark([pane_id])

    def _follow_up(self) -> None:
        """Not in a window where a pane is heard printing: its neighbours go along with the look that it has coming."""
        panes, now = self.listing.panes, monotonic()
        self._unsure = {pane_id: moment for pane_id, moment in self._unsure.items() if pane_id in panes}
        if ripe := [panes[pane_id] for pane_id, moment in self._unsure.items() if moment <= now]:
            heard = {_window(panes[pane_id]) for pane_id in self._pacer.printing if pane_id in panes}
            self.mark(pane.id for pane in ripe if _window(pane) not in heard)

    async def poll(self, named_sessions: Collection[str], *, agents_live: Iterable[bool]) -> bool:
        """Marks the panes whose line in the listing has changed. Returns whether any may have gone."""
        if monotonic() >= self._full_look_at + _FULL_LOOK_EVERY:
            self.mark_all()
        self.mark(self._due)
        self._due, self._listed_at, before = [], monotonic(), self.listing
        self._files.collect()
        self._same_terminals = self._files.on_new_or_gone(_TERMINALS, partial(setattr, self, "_same_terminals", False))
        self._server.about_to_call()
        try:
            self.listing = await self._sources.panes.listing(named_sessions)
        except NoServerError as error:
            # A temporary-file cleaner can take the socket from under a running server.
            if any(agents_live) and self._sources.processes().exists(before.server_pid):
                raise TmuxError(f"the server runs, but {error}") from None
            self.listing = _NO_SERVER
        some_gone = self.listing is not before and self._compare(before)
        self.mark(self._pacer.nearly_due())
        if self.listing is before and not self._marked:
            await self._server.found_nothing(before.server_pid)
        return some_gone

    def _compare(self, before: Listing) -> bool:
        self._changed_at = self._listed_at
        earlier = before.panes if before.server == self.listing.server else {}
        for pane in self.listing.panes.values():
            if (last := earlier.get(pane.id)) is None or last != pane:
                # A terminal is not heard when its program writes to /dev/tty.
                only_output = last and last._replace(activity=pane.activity) == pane
                if not (only_output and pane.id in self._pacer.printing):
                    self.mark([pane.id])
        if some_gone := not earlier or bool(earlier.keys() - self.listing.panes.keys()):
            self._pacer.keep_only(self.listing.panes)
            self._file_heard.intersection_update(self.listing.panes)
        return some_gone

    def waiting(self, first: Iterable[str]) -> list[str]:
        return [pane_id for pane_id in dict.fromkeys(first) | self._marked if pane_id in self.listing.panes]

    def about_to_look(self, pane_ids: Sequence[str]) -> None:
        self.mark(pane_ids)  # in case the look fails
        self._pacer.listen([self.listing.panes[pane_id] for pane_id in pane_ids])
        self._due = [pane_id for pane_id in self._due if pane_id not in pane_ids]

    def saw(self, pane_id: str, facts: Facts | None, interval: float, *, changed: bool, closely: bool) -> None:
        """What a look found sets the pace of the next. `facts` is None for a pane that is no agent's."""
        file = facts and facts.conversation and facts.conversation.file
        heard = bool(file and self._files.on_change(file, partial(self._record_changed, pane_id)))
        (self._file_heard.add if heard else self._file_heard.discard)(pane_id)
        self._polled.add(pane_id)
        patience = patience_for(facts, followed_closely=closely, file_heard=heard)
        self._pacer.looked_at(pane_id, patience, interval, changed=changed)

    def _record_changed(self, pane_id: str) -> None:
        self._file_heard.discard(pane_id)
        self._polled.add(pane_id)
        self._pacer.hurry(pane_id)

    def looked_at(self, reached: Sequence[str], left: Sequence[str], started: float, interval: float) -> None:
        self._unseen = set(left) if self._unseen is None else self._unseen.intersection(left)
        self._marked = dict.fromkeys(left)
        for pane_id in reached:
            self._unsure.pop(pane_id, None)
            if 0 <= self.listing.panes[pane_id].activity - int(started) <= 10:
                self._unsure[pane_id] = self._listed_at + 0.9 * min(interval, 1)  # in time for the next tick
        # However many panes call for sweeps, these leave most of the time to the rest of the watcher.
        self._pacer.rest_until(monotonic() + min(3 * (monotonic() - self._listed_at), interval / 2))

    def close(self) -> None:
        self._pacer.close()
        self._files.close()


def _window(pane: Pane) -> tuple[str, int]:
    return pane.session, pane.window_index
