"""A host's end of a link. `ssh` runs it for a hub. It never types: like any command, it leaves that to the watcher."""

import asyncio
import sqlite3
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.privacy import redact
from watcher.common.tasks import monotonic
from watcher.common.times import HOUR, MINUTE
from watcher.config.live import LiveConfig
from watcher.context import Context
from watcher.hosts import protocol
from watcher.hosts.protocol import Abandon, Follow, FromHost, Ping, Pong, Request, Response, Taken
from watcher.hosts.rewriting import leaving
from watcher.operations import wire
from watcher.operations.calls import Call, LocalClient
from watcher.operations.link_news import NewsFeed
from watcher.store import hubs
from watcher.store.commits import CommitWaiter
from watcher.store.database import changes_by_others
from watcher.store.opening import open_database
from watcher.wording import WordedError

R = TypeVar("R")

_POLL = 0.15
"""Also the least time between two looks, each of which reads every agent."""
_LOOK_EVERY = 10
"""For what changes with no write: a branch, a watcher that was killed, a window that resets."""
_MOST_AT_ONCE = 200
_LAST_REQUESTS = 15
_SLOW = ("report.", "history.")


def link() -> None:
    """Until the hub leaves or falls silent."""
    # Not open_context, which reads a frozen copy beside an older watcher.
    with closing(open_database(paths.state_file())) as db:
        asyncio.run(_on_standard_streams(Context(db, LiveConfig(), with_hosts=False)))


async def _on_standard_streams(context: Context) -> None:
    with suppress(UserError):  # it names the secrets that must stay in
        context.live_config.check()
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(protocol.LONGEST_OTHER * 4)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    # One socket may be both streams, and then that has made writes non-blocking too.
    output, _ = await loop.connect_write_pipe(asyncio.Protocol, sys.stdout)
    await HostEnd(context, output).run(reader)


@dataclass(frozen=True)
class _ForHub(LocalClient):
    """Runs only what a hub may ask for, and masks the result."""

    async def run(self, call: Call[R]) -> R:
        if call.name not in protocol.OPERATIONS:
            raise WordedError(phrase("wire.unknown", name=call.name))
        local = LocalClient(self.context)
        if "masked" in wire.types_of(call.name)[0].model_fields:
            call = Call(call.name, call.arguments | {"masked": True})
        result = await (
            local.in_thread(lambda client: client.run(call)) if call.name.startswith(_SLOW) else local.run(call)
        )
        return await asyncio.to_thread(leaving, result)


class HostEnd:
    def __init__(self, context: Context, output: asyncio.WriteTransport) -> None:
        self._context, self._output = context, output
        self._feed: NewsFeed | None = None
        self._running: dict[int, asyncio.Task[None]] = {}
        self._endless: set[int] = set()
        self._opened = self._state_mark()

    async def run(self, reader: asyncio.StreamReader) -> None:
        self._output.write(protocol.greeting(hubs.machine(self._context.db)))
        tasks = [asyncio.create_task(self._listen(reader)), asyncio.create_task(self._follow())]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in (*tasks, *(self._running[each] for each in self._endless)):
            task.cancel()
        if self._running:  # what was begun is finished, though nobody hears of it
            await asyncio.wait(self._running.values(), timeout=_LAST_REQUESTS)
        done.pop().result()

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        with suppress(OSError, ValueError):  # silence, a reset, or a line over the limit
            while line := await asyncio.wait_for(reader.readline(), MINUTE):
                with suppress(ValueError):  # a message that is unreadable, or cut short
                    self._take(protocol.from_hub(line))

    def _take(self, message: protocol.FromHub) -> None:
        match message:
            case Ping():
                self._send(Pong(id=message.id, now=time.time()))
            case Follow():
                self._catch_up()  # a new feed would not know who has left
                hubs.follow(self._context.db, message.hub, time.time())
                self._feed = NewsFeed(self._context, message.hub)
                self._catch_up()
            case Taken():
                with suppress(sqlite3.OperationalError):  # it is sent again by the next link
                    hubs.taken(self._context.db, message.id, with_outcome=message.with_outcome)
            case Request() if message.id not in self._running:
                self._running[message.id] = asyncio.create_task(self._answer(message))
                self._running[message.id].add_done_callback(lambda _: self._forget(message.id))
                if wire.name_in(message.call) == protocol.ENDLESS:  # now, since its Abandon may be the next line
                    self._endless.add(message.id)
            case Abandon() if message.id in self._endless:
                self._running[message.id].cancel()

    def _forget(self, request_id: int) -> None:
        del self._running[request_id]
        self._endless.discard(request_id)

    async def _answer(self, request: Request) -> None:
        try:
            if time.time() > request.not_after:
                body = wire.refusal(phrase("host_refusal.late"))
            elif len(self._running) > _MOST_AT_ONCE:
                body = wire.refusal(phrase("host_refusal.busy"))
            else:
                body = await wire.respond(_ForHub(self._context), request.call)
        except Exception as error:
            body = wire.refusal(phrase("host_refusal.failed", error=redact(f"{type(error).__name__}: {error}")[:300]))
        if len(protocol.to_hub(Response(id=request.id, body=body))) > protocol.LONGEST:
            body = wire.refusal(phrase("host_refusal.too_long"))
        # So that whoever asked finds the effect in the hub's copy.
        if not wire.name_in(request.call).startswith(("screens.", *_SLOW)):
            self._catch_up()
        self._send(Response(id=request.id, body=body))

    async def _follow(self) -> NoReturn:
        changes, looked_at, seen_at = None, monotonic(), monotonic()
        with closing(CommitWaiter(self._context.db, _POLL)) as commits:
            while True:
                await commits.rest(looked_at + _LOOK_EVERY - monotonic())
                while self._output.get_write_buffer_size():  # noqa: ASYNC110 - a slow link skips the states in between
                    await asyncio.sleep(_POLL)
                earlier, changes = changes, changes_by_others(self._context.db)
                if changes == earlier and monotonic() - looked_at < _LOOK_EVERY:
                    continue
                looked_at = monotonic()
                if self._state_mark() != self._opened:
                    raise UserError("the state was replaced or migrated")
                self._catch_up()
                if self._feed and looked_at - seen_at > HOUR:
                    seen_at = looked_at
                    with suppress(sqlite3.OperationalError):
                        hubs.seen(self._context.db, self._feed.hub, time.time())
                await asyncio.sleep(_POLL)

    def _state_mark(self) -> object:
        return paths.identity(paths.state_file()), self._context.db.execute("PRAGMA user_version").fetchone()

    def _catch_up(self) -> None:
        for message in self._feed.news() if self._feed else ():
            self._send(message)

    def _send(self, message: FromHost) -> None:
        if not self._output.is_closing():
            self._output.write(protocol.to_hub(message))
