"""Signs of life, in the state and at a dead-man URL. Both are given only for sweeps that succeeded."""

import asyncio
import math
import os
from functools import partial

import structlog

from notifiers import DeliveryError
from notifiers.proxies import proxy_for
from watcher import __version__
from watcher.common.phrases import phrase
from watcher.common.times import MINUTE, Clock
from watcher.config.model import Watch
from watcher.store import problems, watchers
from watcher.store.database import Journal

log = structlog.get_logger(__name__)

_BEAT_EVERY = MINUTE
_PING_TIMEOUT = 30
_MOST_REDIRECTS = 10


class Heartbeats:
    def __init__(self, journal: Journal, socket: str, clock: Clock) -> None:
        self._clock = clock
        self._journal = journal
        self._socket = socket
        self._beat_at = self._pinged_at = -math.inf
        self._ping: asyncio.Task[None] | None = None
        self._ping_failed = False

    def swept(self, settings: Watch, *, healthy: bool) -> None:
        now = self._clock()
        if abs(now - self._beat_at) >= _BEAT_EVERY:
            self.beat(settings)
        ping_due = abs(now - self._pinged_at) >= settings.dead_man_every and (self._ping is None or self._ping.done())
        if settings.dead_man_url and healthy and ping_due:
            self._pinged_at = now
            self._ping = asyncio.create_task(self._send_ping(settings.dead_man_url))

    def beat(self, settings: Watch, *, running: bool = True) -> None:
        self._beat_at = self._clock()
        overdue_after = _BEAT_EVERY + 2 * settings.interval + 15
        pid = os.getpid() if running else None
        heartbeat = watchers.Heartbeat(self._socket, pid, __version__, self._beat_at, overdue_after)
        self._journal.add(partial(watchers.beat, heartbeat=heartbeat), replaces="heartbeat")

    async def _send_ping(self, url: str) -> None:
        variable = ""
        try:
            async with asyncio.timeout(_PING_TIMEOUT):
                variable = proxy_for(url).name
                problem = await _ping(url)
        except DeliveryError as error:
            problem = str(error)
        except Exception as error:  # its text can quote the URL
            problem = type(error).__name__
        if bool(problem) != self._ping_failed:
            self._ping_failed = bool(problem)
            log.warning("the dead-man URL " + (f"cannot be pinged: {problem}" if problem else "answers again"))
            by_proxy = phrase("problem.dead_man.proxy", error=problem, variable=variable)
            text = problem and (by_proxy if variable else phrase("problem.dead_man", error=problem))
            self._journal.add(partial(problems.report, socket=self._socket, name="dead-man", text=text))


async def _ping(url: str) -> str:
    """Why it failed; empty if it did not. Redirects are followed here, since each address may have its own proxy."""
    import httpx

    for _ in range(_MOST_REDIRECTS):
        # Loading the certificates takes too long for the loop's thread.
        transport = await asyncio.to_thread(httpx.AsyncHTTPTransport, proxy=proxy_for(url).url)
        async with httpx.AsyncClient(transport=transport, timeout=10) as client:
            response = await client.get(url)
        if response.next_request is None:
            break
        url = str(response.next_request.url)
    return "" if response.is_success else f"HTTP {response.status_code}"
