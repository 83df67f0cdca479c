"""Signs of life, in the state and at a dead-man URL. Both are given only for sweeps that succeeded."""

import asyncio
import math
import os
import time
from functools import partial

import structlog

from watcher import __version__
from watcher.common.times import MINUTE
from watcher.edges.config.model import Watch
from watcher.edges.store import watchers
from watcher.edges.store.database import Journal

log = structlog.get_logger(__name__)

_BEAT_EVERY = MINUTE


class Vitals:
    def __init__(self, journal: Journal, socket: str) -> None:
        self._journal = journal
        self._socket = socket
        self._beat_at = self._pinged_at = -math.inf
        self._ping: asyncio.Task[None] | None = None
        self._ping_failed = False

    def swept(self, settings: Watch, *, healthy: bool) -> None:
        now = time.time()
        if abs(now - self._beat_at) >= _BEAT_EVERY:
            self.beat(settings)
        ping_due = abs(now - self._pinged_at) >= settings.dead_man_every and (self._ping is None or self._ping.done())
        if settings.dead_man_url and healthy and ping_due:
            self._pinged_at = now
            self._ping = asyncio.create_task(self._send_ping(settings.dead_man_url))

    def beat(self, settings: Watch, *, running: bool = True) -> None:
        self._beat_at = time.time()
        overdue_after = _BEAT_EVERY + 2 * settings.interval + 15
        pid = os.getpid() if running else None
        heartbeat = watchers.Heartbeat(self._socket, pid, __version__, self._beat_at, overdue_after)
        self._journal.add(partial(watchers.beat, heartbeat=heartbeat), replaces="heartbeat")

    async def _send_ping(self, url: str) -> None:
        import httpx

        try:
            # Loading the certificates takes too long for the loop's thread.
            async with await asyncio.to_thread(httpx.AsyncClient, timeout=10, follow_redirects=True) as client:
                problem = "" if (response := await client.get(url)).is_success else f"HTTP {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            problem = type(error).__name__
        if bool(problem) != self._ping_failed:
            self._ping_failed = bool(problem)
            log.warning("the dead-man URL " + (f"cannot be pinged: {problem}" if problem else "answers again"))
            text = problem and f"The dead-man URL cannot be pinged ({problem}); check dead_man_url."
            self._journal.add(partial(watchers.set_problem, socket=self._socket, name="dead-man", text=text))
