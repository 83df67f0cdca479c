"""Keeps the connected browsers up to date. With none connected, nothing here runs."""

import asyncio
import math
import sqlite3
import time
from collections.abc import Awaitable
from contextlib import suppress

import msgspec
import structlog
from aiohttp import web

from watcher.common import heap
from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.common.times import MINUTE
from watcher.frontends.web import boards, credentials, views
from watcher.frontends.web.auth import SOCKET_PROTOCOL
from watcher.frontends.web.text import cleaned
from watcher.frontends.web.viewer import Viewer
from watcher.frontends.web.views import View
from watcher.operations import agents, health, revisions, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.screens import SnapshotStamp
from watcher.wording import WordedError, say, text_of
from watcher.wording.language import spoken

log = structlog.get_logger(__name__)

MOST_VIEWERS = 32
_EVERY = 0.5
_SLOW_EVERY = 5
"""For history, jobs, quota, boards and the clock. When the clock stops, the page knows that the connection is lost."""
_LEAST_REST = 0.05
_REST_FOR_HISTORY = 30
"""Times the CPU that it took to read: a day of many agents is long, and changes all the time."""
_PING_EVERY = 30


def _message(kind: str, view: object) -> str:
    return msgspec.json.encode({"kind": kind, "view": view}).decode()


async def _cleaned_message(kind: str, view: Awaitable[View]) -> str:
    return _message(kind, cleaned(await view))


class Feed:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._viewers: set[Viewer] = set()
        self._woken = asyncio.Event()
        self._statuses: list[AgentStatus] = []
        self._hosts: list[str] = []
        self._slow_at = -math.inf
        self._slow_for: list[AgentStatus] = []
        self._slow_task: asyncio.Task[None] | None = None
        self._screens: dict[int, tuple[SnapshotStamp, str]] = {}
        self._looking: dict[int, asyncio.Task[None]] = {}
        self._asking_hosts: dict[str, asyncio.Task[None]] = {}
        self._faults: dict[str, Text] = {}
        self._read: tuple[int, float] | None = None
        """The state's revision at the last overview, and when that was."""
        self._history_for: tuple[int, float] | None = None
        self._history_rests_until = -math.inf
        self._events: dict[int, tuple[float, str]] = {}
        self._boards_revision = self._boards_message = ""

    def wake(self, *, slow_views: bool = False) -> None:
        """Something has changed: do not wait for the next round."""
        if slow_views:
            self._slow_at = -math.inf
        self._read = None
        self._woken.set()

    async def connect(self, request: web.Request) -> web.StreamResponse:
        if len(self._viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=say(phrase("dashboard.too_many_browsers")))
        socket = web.WebSocketResponse(
            protocols=[SOCKET_PROTOCOL], heartbeat=_PING_EVERY, max_msg_size=1024, compress=False, timeout=1
        )
        viewer = Viewer(socket, credentials.current().token)
        await socket.prepare(request)
        self._viewers.add(viewer)
        self._history_for = None
        self.wake(slow_views=True)
        try:
            await viewer.serve(self._woken.set)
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
                await self._round()
                await asyncio.sleep(_LEAST_REST)
        finally:
            for task in filter(None, (self._slow_task, *self._looking.values(), *self._asking_hosts.values())):
                task.cancel()

    async def _round(self) -> None:
        shown = {viewer.agent_id for viewer in self._viewers if viewer.agent_id is not None}
        self._screens = {agent_id: kept for agent_id, kept in self._screens.items() if agent_id in shown}
        self._events = {agent_id: kept for agent_id, kept in self._events.items() if agent_id in shown}
        if not self._viewers:
            return
        token = credentials.current().token
        for viewer in self._viewers:
            if viewer.token != token:
                viewer.sign_out()
        self._publish("overview", await self._build("overview", self._overview()))
        self._publish("faults", _message("faults", cleaned({"warnings": list(self._faults.values())})))
        due = self._statuses != self._slow_for or time.monotonic() - self._slow_at >= _SLOW_EVERY
        if due and (self._slow_task is None or self._slow_task.done()):
            self._slow_at, self._slow_for = time.monotonic(), self._statuses
            self._publish("clock", _message("clock", {"now": time.time(), "language": spoken()}))
            self._slow_task = asyncio.create_task(self._publish_slow_views())
        # Each look is a task of its own, so that a tmux server that hangs holds up nothing else.
        self._looking = {agent_id: task for agent_id, task in self._looking.items() if not task.done()}
        for status in self._statuses:
            if status.id in shown and status.id not in self._looking:
                self._looking[status.id] = asyncio.create_task(self._look(status))

    async def _overview(self) -> str:
        """Empty if nothing can have changed. A watcher's death writes nothing, so time is a change too."""
        revision, now = await self._client.run(revisions.of_state()), time.monotonic()
        if self._read and self._read[0] == revision and now - self._read[1] < _SLOW_EVERY:
            return ""
        self._read = None  # so that it is tried again if it fails
        self._statuses = await self._client.run(agents.list_agents())
        self._hosts = await self._client.run(health.host_names())
        message = await _cleaned_message("overview", views.overview(self._client, self._statuses))
        self._read = revision, now
        return message

    async def _publish_slow_views(self) -> None:
        """They take long enough to read that the sweep would feel it, so a thread does that."""
        self._ask_hosts()
        self._publish("boards", await self._build("boards", self._boards()))
        self._publish("history", await self._build("history", self._history()))
        slow = {
            "jobs": lambda client: _cleaned_message("jobs", views.scheduled(client)),
            "quota": lambda client: _cleaned_message("quota", views.gauge(client)),
        }
        for kind, work in slow.items():
            self._publish(kind, await self._build(kind, self._client.in_thread(work)))
        heap.give_back()

    async def _history(self) -> str:
        """Empty if the page's own is good enough. It draws a span that still lasts up to the present."""

        async def read(client: Client) -> tuple[str, float]:
            started = time.thread_time()
            return _message("history", await views.past_day(client)), time.thread_time() - started

        mark = await self._client.run(revisions.of_state()), time.time() // MINUTE
        if self._history_for and (mark == self._history_for or time.monotonic() < self._history_rests_until):
            return ""
        self._history_for = mark
        try:
            message, took = await self._client.in_thread(read)
        except BaseException:
            self._history_for = None
            raise
        self._history_rests_until = time.monotonic() + took * _REST_FOR_HISTORY
        return message

    def _ask_hosts(self) -> None:
        """Each in a task of its own, so that a slow one holds up nothing else. One that has left is cleared."""
        for host in {*self._hosts, *self._asking_hosts}:
            if host not in self._asking_hosts or self._asking_hosts[host].done():
                self._asking_hosts[host] = asyncio.create_task(self._publish_history_of(host))

    async def _publish_history_of(self, host: str) -> None:
        view: View = {"lanes": []}
        with suppress(UserError):  # the overview says what is wrong with it
            view = await views.past_day(self._client, host)
        message = await asyncio.to_thread(lambda: _message("host_history", view | {"host": cleaned(host)}))
        self._publish(f"history of {host}", message)

    async def _boards(self) -> str:
        """No card is read until something has changed. With no board, there is no message."""
        if (revision := await self._client.run(revisions.of_boards())) != self._boards_revision:
            message = await self._client.in_thread(lambda client: _cleaned_message("boards", boards.summaries(client)))
            self._boards_revision, self._boards_message = revision, message
        return self._boards_message

    async def _build(self, kind: str, building: Awaitable[str]) -> str | None:
        try:
            message = await building
        except Exception as error:  # one part that cannot be read must not take the page down
            if kind not in self._faults:
                log.exception("the dashboard cannot read a part of the state", part=kind)
            self._faults[kind] = phrase(f"dashboard.unreadable.{kind}", error=text_of(error))
            return None
        self._faults.pop(kind, None)
        return message

    def _publish(self, kind: str, message: str | None) -> None:
        if message:
            for viewer in self._viewers:
                viewer.send_if_new(kind, message)

    async def _look(self, status: AgentStatus) -> None:
        try:
            self._publish_about(status.id, "events", await self._events_message(status.id))
            message = await self._screen_message(status)
        except Exception as error:
            unforeseen = phrase("dashboard.screen_unreadable", error=repr(error))
            reason = text_of(error) if isinstance(error, UserError) else unforeseen
            message = _message("screen", cleaned(views.no_screen(status.id, reason)))
        self._publish_about(status.id, "screen", message)

    def _publish_about(self, agent_id: int, kind: str, message: str) -> None:
        for viewer in self._viewers:
            if viewer.agent_id == agent_id:
                viewer.send_if_new(kind, message)

    async def _events_message(self, agent_id: int) -> str:
        """They are read as often as the slow views."""
        if (kept := self._events.get(agent_id)) and kept[0] == self._slow_at:
            return kept[1]
        due, view = self._slow_at, dict[str, object](agent=agent_id)
        with suppress(UserError, sqlite3.Error):  # the page says that they are not known
            view = await views.recent_events(self._client, agent_id)
        self._events[agent_id] = due, (message := _message("events", cleaned(view)))
        return message

    async def _screen_message(self, status: AgentStatus) -> str:
        earlier, message = self._screens.get(status.id, (None, ""))
        snapshot = await self._client.run(screens.snapshot(status.id, earlier))
        if snapshot is None:
            raise WordedError(phrase("dashboard.pane_closed"))
        if snapshot.text is not None:
            # A large, colourful screen is slow to style.
            message = await asyncio.to_thread(lambda: _message("screen", views.screen(status.id, snapshot)))
        self._screens[status.id] = snapshot.stamp, message
        return message
