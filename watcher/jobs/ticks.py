"""The rest between two looks at a schedule, which is by the wall clock."""

import asyncio
import time

from watcher.common.tasks import monotonic, next_multiple


async def rest_towards(moment: float) -> None:
    """At most until the watcher's next tick, since the clock jumps when a laptop wakes, and the config may change."""
    now = monotonic()
    await asyncio.sleep(min(next_multiple(now, 1) - now, max(moment - time.time(), 0.01)))
