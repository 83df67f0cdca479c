"""What one destination has refused. It is set aside and tried again, while other alerts go ahead."""

import math
from collections.abc import Collection, Iterable

from watcher.alerts.planning import SUMMARY
from watcher.common.times import MINUTE, doubled

# A destination may refuse everything for days, and must not be sent the whole backlog every minute.
_TRIED_AT_ONCE = 10


def back_off(failures: int) -> float:
    return doubled(1, failures - 1, MINUTE)


class Refusals:
    """Deliveries are known by their ids. All share one wait, so that they keep their order once a fault has passed."""

    def __init__(self) -> None:
        self._reasons: dict[str, str] = {}
        self._aside: list[str] = []
        self._rounds = 0
        self._wait = 0.0
        self._since = -math.inf

    def add(self, ids: Iterable[str], reason: str, now: float, retry_after: float | None) -> None:
        if self._wait_is_over(now):
            self._rounds += 1
            self._since, self._wait = now, retry_after or back_off(self._rounds)
        for each in ids:
            if each in self._reasons:
                self._since = now  # so that slow refusals leave time for new alerts
            if each == SUMMARY:
                self._aside.insert(0, each)
            else:
                self._reasons[each] = reason
                self._aside.append(each)

    def aside(self, now: float) -> frozenset[str]:
        """Those that are not to be tried now. The summary comes back first, then those that have waited longest."""
        if self._wait_is_over(now):
            del self._aside[:_TRIED_AT_ONCE]
        return frozenset(self._aside)

    def keep_only(self, ids: Collection[str]) -> None:
        """Forget the others, which were delivered or dropped."""
        if self._reasons.keys() - ids:
            self._reasons = {each: reason for each, reason in self._reasons.items() if each in ids}
            self._aside = [each for each in self._aside if each in ids]
            self._rounds, self._since = 0, -math.inf

    @property
    def reason(self) -> str:
        """Empty if nothing refused is still waiting."""
        return next(reversed(self._reasons.values()), "")

    @property
    def next_try_at(self) -> float:
        return self._since + self._wait

    def _wait_is_over(self, now: float) -> bool:
        return not self._since <= now < self.next_try_at
