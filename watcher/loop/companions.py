"""Front ends that run inside the watcher, such as the bot. One that fails is restarted, and the watching goes on."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import structlog

from watcher.common.tasks import end_tasks
from watcher.config.model import Config
from watcher.loop.troubles import Troubles
from watcher.store.locks import try_lock

log = structlog.get_logger(__name__)

_RETRY = 10


@dataclass(frozen=True)
class Companion:
    name: str
    settings: Callable[[Config], object]
    """What it depends on: it restarts when that changes, and does not run while that is false."""
    run: Callable[[], Awaitable[None]]


class Companions:
    def __init__(self, companions: Sequence[Companion], troubles: Troubles) -> None:
        self._companions = companions
        self._troubles = troubles
        self._running: dict[str, tuple[object, asyncio.Task[None]]] = {}

    async def follow(self, config: Config) -> None:
        for companion in self._companions:
            settings = companion.settings(config)
            if companion.name in self._running and self._running[companion.name][0] != settings:
                await self._stop(companion.name)
                self._troubles.clear(companion.name)
            if settings and companion.name not in self._running:
                self._running[companion.name] = settings, asyncio.create_task(self._keep_running(companion))

    async def close(self) -> None:
        await asyncio.gather(*map(self._stop, list(self._running)))

    async def _stop(self, name: str) -> None:
        _, task = self._running.pop(name)
        await end_tasks([task], grace=5)

    async def _keep_running(self, companion: Companion) -> None:
        while True:
            # It counts as mended once it has run for a while.
            mended = asyncio.get_running_loop().call_later(_RETRY, self._troubles.clear, companion.name)
            try:
                # Watchers of several servers share one state, and so one bot, one dashboard and one set of jobs.
                if lock := try_lock(f"companion {companion.name}"):
                    try:
                        await companion.run()
                    finally:
                        lock.release()
            except Exception as error:
                if companion.name not in self._troubles:
                    log.debug("a companion failed", name=companion.name, exc_info=True)
                detail = f"{str(error) or type(error).__name__}. The watching goes on, and this is tried again."
                self._troubles.raise_(companion.name, f"cannot run its {companion.name}", detail)
            finally:
                mended.cancel()
            await asyncio.sleep(_RETRY)
