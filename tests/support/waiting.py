import asyncio
import time

PATIENCE = 20


def until(found, timeout=PATIENCE, explain=lambda: ""):
    """The first true result of `found`."""
    deadline, pause = time.monotonic() + timeout, 0.03
    while not (result := found()):
        assert time.monotonic() < deadline, f"waited {timeout}s in vain. {explain()}"
        time.sleep(pause)
        pause = min(pause * 1.3, 0.15)  # a look can cost a process, and other tests need the CPU
    return result


async def eventually(found, timeout=PATIENCE, explain=lambda: ""):
    """Like `until`, for tests whose subject runs on their own event loop."""
    deadline = time.monotonic() + timeout
    while not (result := found()):
        assert time.monotonic() < deadline, f"waited {timeout}s in vain. {explain()}"
        await asyncio.sleep(0.03)
    return result
