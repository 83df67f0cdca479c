"""Writes down how each agent's time is spent, and the gaps in which nobody looked. `store/timeline.py` reads it."""

from watcher.common.times import Clock
from watcher.loop.roster import Roster
from watcher.loop.tracked import Tracked
from watcher.policy.actions import Note
from watcher.policy.activity import Activity, activity
from watcher.store import events
from watcher.store.agents import Agent

_LATE = 3
"""The loop comes round every second, so a longer silence means that it was suspended, or that tmux hung."""


class Chronicle:
    def __init__(self, roster: Roster, clock: Clock) -> None:
        self._roster = roster
        self._clock = clock
        self._written: dict[Tracked, tuple[Activity, str]] = {}
        """What each one's last line says, and under which name."""
        self._awake_at = clock()
        self.in_gap = False

    def check_in(self, allowance: float = 0) -> bool:
        """Returns whether the loop is on time. The `allowance` is for work that may rightly take long."""
        now = self._clock()
        on_time = -_LATE < now - self._awake_at <= _LATE + allowance
        if not on_time:
            self.lose_sight()
        self._awake_at = now
        return on_time

    def lose_sight(self, since: float | None = None) -> None:
        """Until the next `record`, time is unwatched."""
        if not self.in_gap:
            self.in_gap, self._written = True, {}
            for tracked in self._roster:
                self._write(tracked.agent, Activity.UNWATCHED, since)

    def record(self) -> None:
        """After a sweep that was on time, and its decisions."""
        self.in_gap, before, self._written = False, self._written, {}
        for tracked in self._roster:
            if tracked.decided_state is not None:
                agent = tracked.agent
                line = self._written[tracked] = activity(agent.memory, self._awake_at), agent.name
                if line != before.pop(tracked, None):
                    self._write(agent, line[0])
        for tracked in before:  # it has been forgotten, or its session is no longer watched
            self._write(tracked.agent, Activity.UNWATCHED)

    def _write(self, agent: Agent, state: Activity, at: float | None = None) -> None:
        self._roster.record(agent, at or self._awake_at, Note(events.STATE, state))
