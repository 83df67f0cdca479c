"""The loop that looks at a schedule, for jobs and for backlogs. Schedules go by the wall clock."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterable

import structlog

from watcher.common.tasks import monotonic, next_multiple
from watcher.context import Context

log = structlog.get_logger(__name__)

_POLL = 10
"""How long a change that another process made to the state may go unseen."""


class Ticker:
    def __init__(self, context: Context, kind: str) -> None:
        self._context, self._kind = context, kind
        self._look_at = 0.0

    def look_soon(self) -> None:
        self._look_at = 0

    async def run(self, start_due: Callable[[float], Iterable[float]]) -> None:
        """`start_due` starts what is due at a moment, and returns the starts that lie ahead."""
        config = None
        while True:
            now = time.time()
            if self._context.config is not config or not 0 < self._look_at - now <= _POLL:
                config, self._look_at = self._context.config, now + _POLL
                try:
                    self._look_at = min([self._look_at, *start_due(now)])
                except sqlite3.OperationalError as error:
                    # Not raised: that would end the runs that are under way.
                    log.warning(f"no {self._kind} can start while the state cannot be written", reason=str(error))
            await _rest_towards(self._look_at)


async def _rest_towards(moment: float) -> None:
    """At most until the watcher's next tick, since the clock jumps when a laptop wakes, and the config may change."""
    now = monotonic()
    await asyncio.sleep(min(next_multiple(now, 1) - now, max(moment - time.time(), 0.01)))
