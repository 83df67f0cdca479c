"""Keeps the connected browsers up to date. With none connected, nothing here runs."""

import asyncio
import json
import math
import time
from collections.abc import Callable
from contextlib import suppress

import structlog
from aiohttp import web

from watcher.common.errors import UserError
from watcher.frontends.web import credentials, views
from watcher.frontends.web.text import cleaned
from watcher.frontends.web.viewer import Viewer
from watcher.frontends.web.views import View
from watcher.operations import agents, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.context import Context
from watcher.operations.screens import Glimpse

log = structlog.get_logger(__name__)

MOST_VIEWERS = 32
_EVERY = 0.5
_SLOW_EVERY = 5
"""For history and jobs, and for the clock, whose silence tells the page that it has lost us."""
_LEAST_REST = 0.05
_PING_EVERY = 30


def _message(kind: str, view: object) -> str:
    return json.dumps({"kind": kind, "view": view}, ensure_ascii=False, separators=(",", ":"))


class Feed:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._viewers: set[Viewer] = set()
        self._poked = asyncio.Event()
        self._statuses: list[AgentStatus] = []
        self._slow_at = -math.inf
        self._screens: dict[int, tuple[Glimpse, str]] = {}
        self._looking: dict[int, asyncio.Task[None]] = {}
        self._faults: dict[str, str] = {}

    def poke(self) -> None:
        """Something has changed: do not wait for the next round."""
        self._poked.set()

    async def connect(self, request: web.Request) -> web.StreamResponse:
        if len(self._viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text="Too many browsers are connected; close some tabs.")
        socket = web.WebSocketResponse(heartbeat=_PING_EVERY, max_msg_size=1024, compress=False, timeout=1)
        viewer = Viewer(socket, credentials.current().token)
        await socket.prepare(request)
        self._viewers.add(viewer)
        self._slow_at = -math.inf
        self.poke()
        try:
            await viewer.attend(self.poke)
        finally:
            self._viewers.remove(viewer)
            # A polite close would wait for a browser that has stopped reading.
            if request.transport:
                request.transport.abort()
        return socket

    async def run(self) -> None:
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_EVERY if self._viewers else None):
                        await self._poked.wait()
                self._poked.clear()
                self._round()
                await asyncio.sleep(_LEAST_REST)
        finally:
            for task in self._looking.values():
                task.cancel()

    def _round(self) -> None:
        shown = {viewer.agent_id for viewer in self._viewers if viewer.agent_id is not None}
        self._screens = {agent_id: kept for agent_id, kept in self._screens.items() if agent_id in shown}
        if not self._viewers:
            return
        token = credentials.current().token
        for viewer in self._viewers:
            if viewer.token != token:
                viewer.sign_out()
        before = self._statuses
        self._publish("overview", self._overview)
        if self._statuses != before or time.monotonic() - self._slow_at >= _SLOW_EVERY:
            self._slow_at = time.monotonic()
            self._publish("clock", lambda: {"now": time.time()})
            self._publish("history", lambda: views.past_day(self._context, self._statuses))
            self._publish("jobs", lambda: views.scheduled(self._context))
        self._publish("faults", lambda: {"warnings": list(self._faults.values())})
        # Each look is a task of its own, so that a tmux server that hangs holds up nothing else.
        self._looking = {agent_id: task for agent_id, task in self._looking.items() if not task.done()}
        for status in self._statuses:
            if status.id in shown and status.id not in self._looking:
                self._looking[status.id] = asyncio.create_task(self._look(status))

    def _overview(self) -> View:
        self._statuses = agents.list_agents(self._context)
        return views.overview(self._context, self._statuses)

    def _publish(self, kind: str, build: Callable[[], View]) -> None:
        try:
            message = _message(kind, cleaned(build()))
        except Exception as error:  # one part that cannot be read must not take the page down
            if kind not in self._faults:
                log.exception("the dashboard cannot read a part of the state", part=kind)
            self._faults[kind] = f"The dashboard cannot read its {kind} ({error}). See `panesitter log`."
            return
        self._faults.pop(kind, None)
        for viewer in self._viewers:
            viewer.offer(kind, message)

    async def _look(self, status: AgentStatus) -> None:
        try:
            message = await self._screen_message(status)
        except Exception as error:
            reason = str(error) if isinstance(error, UserError) else f"cannot read it: {error!r}"
            message = _message("screen", cleaned(views.no_screen(status.id, reason)))
        for viewer in self._viewers:
            if viewer.agent_id == status.id:
                viewer.offer("screen", message)

    async def _screen_message(self, status: AgentStatus) -> str:
        earlier, message = self._screens.get(status.id, (None, ""))
        glimpse = await screens.glimpse(self._context, status, earlier)
        if glimpse is None:
            raise UserError("its pane has closed")
        if earlier is None or (earlier.capture, earlier.pane.size) != (glimpse.capture, glimpse.pane.size):
            # A large screen takes long enough to style that it would be felt in the sweep.
            message = await asyncio.to_thread(lambda: _message("screen", views.screen(status.id, glimpse)))
        self._screens[status.id] = glimpse, message
        return message
