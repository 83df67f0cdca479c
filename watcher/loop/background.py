"""What runs inside the watcher beside the loop: the bot, the dashboard and the jobs. One that fails is restarted."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import structlog

from watcher.common.phrases import phrase
from watcher.common.tasks import end_tasks
from watcher.config.model import Config
from watcher.loop.problems import Problems
from watcher.store.locks import try_task_lock
from watcher.wording import text_of

log = structlog.get_logger(__name__)

_RETRY = 10


@dataclass(frozen=True)
class BackgroundTask:
    name: str
    settings: Callable[[Config], object]
    """What it depends on: it restarts when that changes, and does not run while that is false."""
    run: Callable[[], Awaitable[None]]


class BackgroundTasks:
    def __init__(self, background_tasks: Sequence[BackgroundTask], problems: Problems) -> None:
        self._background_tasks = background_tasks
        self._problems = problems
        self._running: dict[str, tuple[object, asyncio.Task[None]]] = {}

    async def follow(self, config: Config) -> None:
        for task in self._background_tasks:
            settings = task.settings(config)
            if task.name in self._running and self._running[task.name][0] != settings:
                await self._stop(task.name)
                self._problems.clear(task.name)
            if settings and task.name not in self._running:
                self._running[task.name] = settings, asyncio.create_task(self._keep_running(task))

    async def close(self) -> None:
        await asyncio.gather(*map(self._stop, list(self._running)))

    async def _stop(self, name: str) -> None:
        _, running = self._running.pop(name)
        await end_tasks([running], grace=5)

    async def _keep_running(self, task: BackgroundTask) -> None:
        while True:
            # It counts as mended once it has run for a while.
            mended = asyncio.get_running_loop().call_later(_RETRY, self._problems.clear, task.name)
            try:
                if lock := try_task_lock(task.name):
                    try:
                        await task.run()
                    finally:
                        lock.release()
            except Exception as error:
                if task.name not in self._problems:
                    log.debug("a background task failed", name=task.name, exc_info=True)
                detail = phrase("problem.task.detail", error=text_of(error) or type(error).__name__)
                self._problems.raise_(task.name, phrase(f"task_failed.{task.name}"), detail)
            finally:
                mended.cancel()
            await asyncio.sleep(_RETRY)
