"""Five-hour usage windows: exact where a reset was seen, and estimated from activity elsewhere."""

from collections.abc import Iterable
from dataclasses import dataclass

from watcher.common.times import HOUR

LENGTH = 5 * HOUR


@dataclass(frozen=True)
class UsageWindow:
    start: float
    end: float
    estimated: bool


def window_at(moment: float, resets: Iterable[float], activity: Iterable[tuple[float, float]]) -> UsageWindow | None:
    """The window that is open at `moment`. The first activity outside a window opens the next."""
    windows = [UsageWindow(reset - LENGTH, reset, False) for reset in sorted(set(resets), reverse=True)]
    starts = [window.start for window in windows]

    def open_at(at: float) -> UsageWindow | None:
        return next((window for window in windows if window.start <= at < window.end), None)

    for at, until in sorted(activity):
        while at <= min(until, moment):
            window = open_at(at)
            if window is None:
                window = UsageWindow(at, min([at + LENGTH, *(start for start in starts if start > at)]), True)
                windows.append(window)
            at = window.end
    return open_at(moment)
