"""The hours of the day in which scheduled work may start."""

from datetime import time

from watcher.common.hours import Hours


def allows(clock: time, blackout: tuple[Hours, ...], active_hours: Hours | None) -> bool:
    return not any(clock in hours for hours in blackout) and (active_hours is None or clock in active_hours)
