"""One job's place in its schedule, and what holds it back. Pure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import tzinfo
from random import Random

from watcher.common.hours import Hours
from watcher.common.times import HOUR, doubled
from watcher.config.when.hours import allowed_from
from watcher.config.when.kinds import Cron, EachWindow, RandomMoment, Schedule
from watcher.jobs.notes import JobNote
from watcher.jobs.position import SchedulePosition
from watcher.jobs.windows import LENGTH, UsageWindow

WindowAt = Callable[[float], UsageWindow | None]


def retry_at(now: float, reset_at: float | None, tries: int, margin: float, fallback_wait: float) -> float:
    """When to try again after a limit. With no reset ahead, the wait doubles up to an hour."""
    if reset_at is not None and reset_at + margin > now:
        return reset_at + margin
    return now + doubled(fallback_wait, tries, HOUR)


@dataclass(frozen=True)
class Timing:
    schedule: Schedule
    zone: tzinfo
    blackout: tuple[Hours, ...] = ()
    active_hours: Hours | None = None
    random_offset: float = 0
    margin: float = 0
    """How long after a window has closed the next one is taken to be open."""

    def plan(self, now: float, chance: Random, window_at: WindowAt) -> SchedulePosition:
        if isinstance(self.schedule, EachWindow):
            return self.follow_windows(
                SchedulePosition(None, now, offset=chance.uniform(0, self.random_offset)), window_at
            )
        return SchedulePosition(self.schedule.first(now, self.zone, chance), now)

    def started(self, plan: SchedulePosition, now: float, chance: Random, window_at: WindowAt) -> SchedulePosition:
        """The plan once a run has begun. That run stands for all that were missed."""
        if isinstance(self.schedule, EachWindow):
            return self.follow_windows(
                SchedulePosition(None, now, True, chance.uniform(0, self.random_offset)), window_at
            )
        if plan.due_at is None or plan.due_at > now:
            return plan
        return SchedulePosition(self.schedule.following(plan.due_at, now, self.zone, chance), now, True)

    def moved(self, plan: SchedulePosition, now: float, chance: Random) -> SchedulePosition:
        """The plan that was made in another zone. A run that is due stays due, and none is made again."""
        if plan.due_at is None or plan.due_at <= now or not isinstance(self.schedule, Cron | RandomMoment):
            return plan
        if isinstance(self.schedule, RandomMoment) and plan.has_run:
            return replace(plan, due_at=self.schedule.following(plan.due_at, plan.since, self.zone, chance))
        return replace(plan, due_at=self.schedule.first(now, self.zone, chance))

    def follow_windows(self, plan: SchedulePosition, window_at: WindowAt) -> SchedulePosition:
        """An "each usage window" job is due once the window in which it last ran has closed."""
        if not isinstance(self.schedule, EachWindow):
            return plan
        if window := window_at(plan.since):
            opens = window.end + self.margin
        else:
            opens = plan.since + (LENGTH + self.margin if plan.has_run else 0)
        return replace(plan, due_at=self.allowed_from(opens) + plan.offset)

    def allowed_from(self, moment: float) -> float:
        return allowed_from(moment, self.zone, self.blackout, self.active_hours)

    def start_at(self, due_at: float, now: float, limited_until: float = 0) -> tuple[float, JobNote | None]:
        """When a run that is due may start, and why that is later than it would be."""
        wanted = max(due_at, now)
        start = self.allowed_from(unlimited := max(wanted, limited_until))
        if unlimited > wanted:
            return start, JobNote.LIMIT
        if start > wanted:
            return start, JobNote.BLACKOUT if self.blackout else JobNote.ACTIVE_HOURS
        return start, None
