"""The event loop's clock, and ending its tasks for certain."""

import asyncio
import signal
from collections.abc import Collection, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def monotonic() -> float:
    return asyncio.get_running_loop().time()


def next_multiple(moment: float, step: float) -> float:
    """The first after that moment. Timers on one grid ring together, and waking is most of their cost."""
    return (int(moment / step + 1e-6) + 1) * step


async def end_tasks(tasks: Collection[asyncio.Task[None]], grace: float) -> None:
    """Cancel them, and again after `grace`: httpx can swallow a cancellation that lands as a request ends."""
    for _ in range(3):
        if running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=grace)


async def until_signalled(work: Coroutine[Any, Any, T]) -> T:
    """Turns a signal into a cancellation, since an agent has its own process group and does not get the signal."""
    task = asyncio.create_task(work)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    return await task
