"""Keeps the connected browsers up to date. With none connected, nothing here runs."""

import asyncio
import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog
from aiohttp import web

from watcher.common.errors import UserError
from watcher.context import Context, open_context
from watcher.frontends.web import credentials, views
from watcher.frontends.web.auth import SOCKET_PROTOCOL
from watcher.frontends.web.text import cleaned
from watcher.frontends.web.viewer import Viewer
from watcher.frontends.web.views import View
from watcher.operations import screens
from watcher.operations.screens import Snapshot
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus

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
        self._woken = asyncio.Event()
        self._statuses: list[AgentStatus] = []
        self._slow_at = -math.inf
        self._slow_for: list[AgentStatus] = []
        self._slow_task: asyncio.Task[None] | None = None
        self._screens: dict[int, tuple[Snapshot, str]] = {}
        self._looking: dict[int, asyncio.Task[None]] = {}
        self._faults: dict[str, str] = {}

    def wake(self) -> None:
        """Something has changed: do not wait for the next round."""
        self._woken.set()

    async def connect(self, request: web.Request) -> web.StreamResponse:
        if len(self._viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text="Too many browsers are connected; close some tabs.")
        socket = web.WebSocketResponse(
            protocols=[SOCKET_PROTOCOL], heartbeat=_PING_EVERY, max_msg_size=1024, compress=False, timeout=1
        )
        viewer = Viewer(socket, credentials.current().token)
        await socket.prepare(request)
        self._viewers.add(viewer)
        self._slow_at = -math.inf
        self.wake()
        try:
            await viewer.serve(self.wake)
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
                        await self._woken.wait()
                self._woken.clear()
                self._round()
                await asyncio.sleep(_LEAST_REST)
        finally:
            for task in filter(None, (self._slow_task, *self._looking.values())):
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
        self._publish("overview", self._build("overview", self._overview))
        self._publish("faults", _message("faults", cleaned({"warnings": list(self._faults.values())})))
        due = self._statuses != self._slow_for or time.monotonic() - self._slow_at >= _SLOW_EVERY
        if due and (self._slow_task is None or self._slow_task.done()):
            self._slow_at, self._slow_for = time.monotonic(), self._statuses
            self._publish("clock", _message("clock", {"now": time.time()}))
            self._slow_task = asyncio.create_task(self._publish_slow_views(self._statuses))
        # Each look is a task of its own, so that a tmux server that hangs holds up nothing else.
        self._looking = {agent_id: task for agent_id, task in self._looking.items() if not task.done()}
        for status in self._statuses:
            if status.id in shown and status.id not in self._looking:
                self._looking[status.id] = asyncio.create_task(self._look(status))

    def _overview(self) -> View:
        self._statuses = agents.list_agents(self._context.db, self._context.socket)
        return views.overview(self._context, self._statuses)

    async def _publish_slow_views(self, statuses: list[AgentStatus]) -> None:
        """A month of history takes long enough to read that the sweep would feel it, so a thread does that."""

        def read(view: Callable[[Context], View]) -> View:
            with open_context(self._context.live_config, socket=self._context.socket) as own:
                return view(own)

        for kind, view in (("history", partial(views.past_day, statuses=statuses)), ("jobs", views.scheduled)):
            self._publish(kind, await asyncio.to_thread(self._build, kind, partial(read, view)))

    def _build(self, kind: str, view: Callable[[], View]) -> str | None:
        try:
            message = _message(kind, cleaned(view()))
        except Exception as error:  # one part that cannot be read must not take the page down
            if kind not in self._faults:
                log.exception("the dashboard cannot read a part of the state", part=kind)
            self._faults[kind] = f"The dashboard cannot read its {kind} ({error}). See `panesitter log`."
            return None
        self._faults.pop(kind, None)
        return message

    def _publish(self, kind: str, message: str | None) -> None:
        if message:
            for viewer in self._viewers:
                viewer.send_if_new(kind, message)

    async def _look(self, status: AgentStatus) -> None:
        try:
            message = await self._screen_message(status)
        except Exception as error:
            reason = str(error) if isinstance(error, UserError) else f"cannot read it: {error!r}"
            message = _message("screen", cleaned(views.no_screen(status.id, reason)))
        for viewer in self._viewers:
            if viewer.agent_id == status.id:
                viewer.send_if_new("screen", message)

    async def _screen_message(self, status: AgentStatus) -> str:
        earlier, message = self._screens.get(status.id, (None, ""))
        snapshot = await screens.snapshot(self._context, status, earlier)
        if snapshot is None:
            raise UserError("its pane has closed")
        if earlier is None or (earlier.capture, earlier.pane.size) != (snapshot.capture, snapshot.pane.size):
            # A large, colourful screen is slow to style.
            message = await asyncio.to_thread(lambda: _message("screen", views.screen(status.id, snapshot)))
        self._screens[status.id] = snapshot, message
        return message
