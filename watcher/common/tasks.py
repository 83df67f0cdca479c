"""The event loop's clock, and ending its tasks for certain."""

import asyncio
from collections.abc import Collection


def monotonic() -> float:
    return asyncio.get_running_loop().time()


async def end_tasks(tasks: Collection[asyncio.Task[None]], grace: float) -> None:
    """Cancel them, and again after `grace`: httpx can swallow a cancellation that lands as a request ends."""
    for _ in range(3):
        if running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=grace)
