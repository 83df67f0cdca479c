"""The kinds of schedule. Each gives its first moment, and the one that follows a run; None if there is none."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import count
from random import Random

from watcher.common.hours import Hours


def _moment(day: date, clock: time, zone: tzinfo) -> float:
    """A clock time that occurs twice is the first; one that is skipped is late by the length of the gap."""
    return datetime.combine(day, clock, zone).timestamp()


@dataclass(frozen=True)
class Cron:
    expressions: tuple[str, ...]

    def first(self, now: float, zone: tzinfo, chance: Random) -> float | None:
        from cronsim import CronSim

        start = datetime.fromtimestamp(now, zone)
        # In the repeated hour of an autumn night, cronsim offers the first 01:30 although it has passed.
        found = (
            next((at.timestamp() for at in CronSim(expression, start) if at.timestamp() > now), None)
            for expression in self.expressions
        )
        return min((moment for moment in found if moment is not None), default=None)

    def following(self, due: float, now: float, zone: tzinfo, chance: Random) -> float | None:
        return self.first(now, zone, chance)


@dataclass(frozen=True)
class Interval:
    """Elapsed time, whatever the wall clock does."""

    seconds: float

    def first(self, now: float, zone: tzinfo, chance: Random) -> float | None:
        return now + self.seconds

    def following(self, due: float, now: float, zone: tzinfo, chance: Random) -> float | None:
        return due + ((now - due) // self.seconds + 1) * self.seconds


@dataclass(frozen=True)
class RandomMoment:
    weekdays: frozenset[int]
    """Monday is 0. A range that crosses midnight belongs to the day on which it starts."""
    hours: Hours

    def first(self, now: float, zone: tzinfo, chance: Random) -> float | None:
        return self._draw(now, zone, chance, may_have_begun=True)

    def following(self, due: float, now: float, zone: tzinfo, chance: Random) -> float | None:
        return self._draw(now, zone, chance, may_have_begun=False)

    def _draw(self, now: float, zone: tzinfo, chance: Random, *, may_have_begun: bool) -> float | None:
        today, overnight = datetime.fromtimestamp(now, zone).date(), self.hours.end < self.hours.start
        for day in (today + timedelta(days) for days in count(-1)):
            start = _moment(day, self.hours.start, zone)
            # A range inside the hour that a spring night skips has no length.
            end = max(start, _moment(day + timedelta(overnight), self.hours.end, zone))
            if day.weekday() in self.weekdays and (end if may_have_begun else start) > now:
                return chance.uniform(max(start, now), end)
        return None


class Once:
    def following(self, due: float, now: float, zone: tzinfo, chance: Random) -> float | None:
        return None


@dataclass(frozen=True)
class After(Once):
    seconds: float

    def first(self, now: float, zone: tzinfo, chance: Random) -> float | None:
        return now + self.seconds


@dataclass(frozen=True)
class OnDay(Once):
    """On a date, on the first such weekday after today, or so many days from today."""

    clock: time
    day: date | None = None
    weekday: int | None = None
    days_ahead: int = 0

    def first(self, now: float, zone: tzinfo, chance: Random) -> float | None:
        today = datetime.fromtimestamp(now, zone).date()
        ahead = self.days_ahead if self.weekday is None else (self.weekday - today.weekday() - 1) % 7 + 1
        moment = _moment(self.day or today + timedelta(ahead), self.clock, zone)
        return moment if moment > now else None


@dataclass(frozen=True)
class EachWindow:
    """Its moments come from the usage windows that are seen."""


Schedule = Cron | Interval | RandomMoment | After | OnDay | EachWindow
