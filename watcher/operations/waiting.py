"""Waiting for what the watcher does. It may be another process, so the only way is to poll."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 10


async def wait_for(found: Callable[[], Awaitable[T | None]], patience: float = _PATIENCE) -> T | None:
    """The first result that is not None, or None after `patience` seconds."""
    import asyncio

    deadline = time.monotonic() + patience
    while (result := await found()) is None and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return result
