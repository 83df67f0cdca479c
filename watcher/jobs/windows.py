"""Five-hour usage windows: exact where a reset was seen, and estimated from activity elsewhere."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from watcher.common.times import HOUR, MINUTE

LENGTH = 5 * HOUR
_LEAD = 15 * MINUTE
"""How long work may seem to begin before the window that it opens: its first request comes later, or clocks differ."""


@dataclass(frozen=True)
class UsageWindow:
    start: float
    end: float
    estimated: bool


def window_at(
    moment: float,
    resets: Iterable[float],
    activity: Collection[tuple[float, float]],
    works_from: Callable[[float], float] = lambda at: math.inf,
) -> UsageWindow | None:
    """The window that is open at `moment`. The first activity outside a window opens the next.

    `works_from` is for activity that is too much to list. It gives the first moment of it from a given one on.
    """
    windows = [UsageWindow(reset - LENGTH, reset, False) for reset in sorted(set(resets), reverse=True)]
    seen = list(windows)

    def open_at(at: float) -> UsageWindow | None:
        return next((window for window in windows if window.start <= at < window.end), None)

    at = -math.inf
    while (at := min([works_from(at), *(max(start, at) for start, end in activity if end >= at)])) <= moment:
        window = open_at(at)
        if window is None:
            window = _opened_at(at, seen)
            windows.append(window)
        at = window.end
    return open_at(moment)


def _opened_at(at: float, seen: list[UsageWindow]) -> UsageWindow:
    following = min((window for window in seen if window.start > at), key=lambda window: window.start, default=None)
    if following and following.start - at < _LEAD:
        return UsageWindow(at, following.end, False)
    return UsageWindow(at, min(at + LENGTH, following.start) if following else at + LENGTH, True)
