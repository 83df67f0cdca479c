"""When to read a pane that has printed: at once after a quiet spell, and less often while it keeps printing.

A working agent writes up to 100 times a second, and what matters is the moment that it stops. So a pane that waits for
its next look is listened to without waking the loop, and is read as soon as it falls silent.
"""

import asyncio
import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from detectors import State
from detectors.records import Activity
from watcher.common.tasks import monotonic, next_multiple
from watcher.observe.facts import Facts
from watcher.observe.sources import Sources
from watcher.tmux.panes import Pane

_SETTLE = 0.1
"""Seconds from a write to the look, for the rest of the screen to be drawn."""
_GROWTH = 3
_QUIET_SPELL = 1.5
"""Seconds. A dialog that blinks, or a clock, prints more often than this."""
_SHOWN_AS = {Activity.BUSY: State.WORKING, Activity.IDLE: State.IDLE}


class Patience(NamedTuple):
    """For a pane that keeps printing. In seconds at the default interval, and less in proportion at a shorter one."""

    longest_pause: float
    silence: float
    """A span with no output, after which it is read without waiting for the rest of its pause."""


_EAGER = Patience(1, 2)
_WORKING = Patience(8, 1 / 3)  # a spinner writes more often than this, and a dialog that blinks less often
_WITNESSED = Patience(8, 2)  # its session file will tell of a change
_NO_AGENT = Patience(5, 1)


@dataclass(eq=False)
class _Pace:
    tty: str
    looked_at: float = -math.inf
    pause: float = 0
    silence: float = math.inf
    due_at: float = math.inf
    """Finite while there is output that has not been read."""
    silent_at: float = math.inf
    """It counts as silent then, unless it is heard first."""
    heard: bool = False


class Pacer:
    """It follows the panes whose terminals can be watched, and hands those that are due to `on_due`."""

    def __init__(self, sources: Sources, on_due: Callable[[list[str]], None]) -> None:
        self._waking, self._passive = sources.file_watch(wake=True), sources.file_watch(wake=False)
        self._on_due = on_due
        self._paces: dict[str, _Pace] = {}
        self._printing: dict[str, _Pace] = {}
        self._deaf: set[str] = set()
        self._not_before = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def __contains__(self, pane_id: str) -> bool:
        return pane_id in self._paces

    @property
    def printing(self) -> Collection[str]:
        """The panes whose output waits for a look."""
        return self._printing.keys()

    @property
    def has_look_ahead(self) -> bool:
        """Whether some output waits to be read, and no pane could print unheard meanwhile."""
        return bool(self._printing) and not self._deaf

    def listen(self, panes: Iterable[Pane]) -> None:
        """Before their capture, so that nothing printed after it is missed."""
        self._waking.collect()
        for pane in panes:
            self._printing.pop(pane.id, None)
            self._deaf.discard(pane.id)
            last = self._paces.pop(pane.id, None)
            if pane.dead:  # its terminal has gone, and the name may be another's by now
                continue
            if self._waking.on_change(pane.tty, partial(self.printed, pane.id)):
                self._paces[pane.id] = _Pace(pane.tty, monotonic(), _pause_after(last))
            else:
                self._deaf.add(pane.id)

    def looked_at(self, pane_id: str, patience: Patience, interval: float, *, changed: bool) -> None:
        if pace := self._paces.get(pane_id):
            scale = min(interval, 1)
            pace.pause = min(_SETTLE if changed else pace.pause, max(patience.longest_pause * scale, interval))
            pace.silence = patience.silence * scale
            if pane_id in self._printing:
                pace.due_at = math.inf
                self.printed(pane_id)

    def printed(self, pane_id: str, settle: float = _SETTLE) -> None:
        if pace := self._paces.get(pane_id):
            now = monotonic()
            pace.due_at = min(pace.due_at, max(now + settle, pace.looked_at + pace.pause))
            if pace.silent_at == math.inf and pace.due_at > now + pace.silence:
                self._await_silence(pace, now)
            self._printing[pane_id] = pace
            self._wake_by(min(pace.due_at, pace.silent_at))

    def hurry(self, pane_id: str) -> None:
        """Something other than output says that it has changed."""
        if pace := self._paces.get(pane_id):
            pace.pause = min(pace.pause, _SETTLE)
            self.printed(pane_id)

    def nearly_due(self) -> list[str]:
        """For a sweep that is made anyway: one call captures five panes for little more than one."""
        now = monotonic()
        return [pane_id for pane_id, pace in self._printing.items() if pace.due_at - pace.pause / 2 <= now]

    def rest_until(self, moment: float) -> None:
        self._not_before = moment

    def keep_only(self, pane_ids: Collection[str]) -> None:
        for gone in self._paces.keys() - pane_ids:
            del self._paces[gone]
            self._printing.pop(gone, None)
        self._deaf.intersection_update(pane_ids)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._waking.close()
        self._passive.close()

    def _await_silence(self, pace: _Pace, now: float) -> None:
        # On a grid, so that all the panes and the loop's tick share one waking.
        pace.heard, pace.silent_at = False, next_multiple(now + pace.silence * 0.75, pace.silence)
        if not self._passive.on_change(pace.tty, partial(setattr, pace, "heard", True)):
            # It will seem silent whatever it does, so this is polling.
            pace.silent_at = next_multiple(now, 1)

    def _wake_by(self, moment: float) -> None:
        moment = max(moment, self._not_before)
        if moment < (self._timer.when() if self._timer else math.inf):
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_at(moment, self._ring, moment)

    def _ring(self, moment: float) -> None:
        self._timer, now, due = None, max(moment, monotonic()), []
        self._passive.collect()
        for pane_id, pace in list(self._printing.items()):
            if pace.silent_at <= now and pace.heard:
                self._await_silence(pace, now)
            if min(pace.due_at, pace.silent_at) <= now:
                due.append(pane_id)
                del self._printing[pane_id]
        self._wake_by(min((min(pace.due_at, pace.silent_at) for pace in self._printing.values()), default=math.inf))
        if due:
            self._on_due(due)


def _pause_after(last: _Pace | None) -> float:
    kept_printing = last and monotonic() - last.looked_at < last.pause + _QUIET_SPELL
    return last.pause * _GROWTH if last and kept_printing else _SETTLE


def patience_for(facts: Facts | None, *, followed_closely: bool, file_heard: bool) -> Patience:
    """An agent is `followed_closely` while it has a stop, or keys of ours whose effect is not known yet."""
    if followed_closely:
        return _EAGER
    if facts is None or facts.screen is None:
        return _NO_AGENT
    state, status = facts.screen.reading.state, facts.conversation and facts.conversation.status
    if file_heard and status:
        # Where they differ, the screen is about to follow, and nothing but its output will say when.
        return _WITNESSED if state is _SHOWN_AS.get(status.activity, State.NEEDS_INPUT) else _EAGER
    return _WORKING if state is State.WORKING else _EAGER
