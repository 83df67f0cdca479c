"""One `ssh` process, from the host's greeting to its end."""

import asyncio
import itertools
import os
import signal
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, NoReturn

from watcher import __version__
from watcher.common.labels import label
from watcher.common.phrases import Text, phrase
from watcher.common.privacy import child_environment
from watcher.common.tasks import end_tasks, monotonic
from watcher.config.hosts import HostConfig
from watcher.hosts import protocol, ssh
from watcher.hosts.protocol import Abandon, FromHub, News, Ping, Pong, Request, Response
from watcher.wording import WordedError

_GREETS_WITHIN = 30
_SILENCE = 20
_PROBE = 3
_RUN_WITHIN = 10
_SAME_CLOCK = 2
_KEPT_ERRORS = 4000
_MOST_STRAY = 256 << 10
"""Bytes from the host's shell, with no message between them."""
_MESSAGE = b'{"kind"'
_LONGEST_RUN = 0.01
"""Seconds of reading, after which the rest of the watcher gets as long."""


class LinkError(WordedError):
    """The link could not be made, or has ended. Its text is a clause, with the fix."""

    def __init__(self, text: Text, cause: str = "") -> None:
        super().__init__(text)
        self.cause = cause


class NotSentError(Exception):
    """The request has certainly not reached the host."""


class NoAnswerError(Exception):
    """The host may have run it."""


class Connection:
    def __init__(self, host: HostConfig, process: Process) -> None:
        self.machine = self.version = self.banner = ""
        self.clock_ahead = 0.0
        self.heard_at = 0.0
        self.is_unreadable = False
        """Some message was."""
        self._host, self._process = host, process
        self._buffer, self._errors = bytearray(), b""
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._host_time, self._ponged_at = 0.0, 0.0
        self._alive_at, self._stray = monotonic(), 0
        self._ended = False
        self._reading_errors = asyncio.create_task(self._read_errors())

    @property
    def doubts(self) -> tuple[Text, ...]:
        name, direction = self._host.name, "ahead" if self.clock_ahead > 0 else "behind"
        found = (
            abs(self.clock_ahead) >= 30 and phrase(f"host_clock.{direction}", host=name, by=abs(self.clock_ahead)),
            self.version != __version__ and phrase("host.version", host=name, theirs=self.version, ours=__version__),
            self.is_unreadable and phrase("host.unreadable", host=name),
        )
        return tuple(each for each in found if each)

    def check_is_new(self, this_machine: str, others: Mapping[str, str]) -> None:
        """`others` has the name under which each machine has answered."""
        if self.machine == this_machine:
            raise LinkError(phrase("host_reason.is_hub"), "denied")
        if self.machine in others:
            raise LinkError(phrase("host_reason.is_twin", other=others[self.machine]), "denied")

    async def greet(self) -> None:
        """Reads up to the greeting, and compares the clocks."""
        try:
            async with asyncio.timeout(_GREETS_WITHIN):
                while not (greeting := protocol.GREETING.match(line := await self._line(None))):
                    self._note_stray(line)
                    await asyncio.sleep(0)
                self._errors = b""  # a login's banner is not why the link will end
                self.version, self.machine = greeting["version"].decode(), greeting["machine"].decode()
                if (theirs := int(greeting["protocol"])) != protocol.VERSION:
                    order = "older" if theirs < protocol.VERSION else "newer"
                    raise LinkError(phrase(f"host_reason.protocol.{order}", theirs=self.version, ours=__version__))
                sent_at = monotonic()
                with self._awaiting() as (number, pong):
                    self.send(Ping(id=number))
                    while not pong.done():
                        self._take(await self._line(None), lambda news, size: None)
                        await asyncio.sleep(0)
                self._compare_clocks(pong.result(), sent_at)
        except TimeoutError:
            raise LinkError(phrase("host_reason.no_greeting", ssh=self._host.ssh, wait=_GREETS_WITHIN)) from None

    async def listen(self, tell: Callable[[News, int], None]) -> NoReturn:
        """Until it raises LinkError. `tell` gets each message with its size."""
        busy = 0.0
        try:
            while True:
                line = await self._line(_SILENCE)
                started = time.perf_counter()
                self._take(line, tell)
                if (busy := busy + time.perf_counter() - started) > _LONGEST_RUN:
                    await asyncio.sleep(busy)
                    busy = 0
        finally:
            self._ended = True
            for awaited in self._awaited.values():
                if not awaited.done():
                    awaited.set_result(None)

    def _take(self, line: bytes, tell: Callable[[News, int], None]) -> None:
        if not line.startswith(_MESSAGE):
            self._note_stray(line)
            return
        self._stray = 0
        try:
            message = protocol.from_host(line)
        except ValueError:
            self.is_unreadable = True
            return
        if not isinstance(message, Pong | Response):
            tell(message, len(line))
        elif (awaited := self._awaited.get(message.id)) and not awaited.done():
            awaited.set_result(message)

    def _note_stray(self, line: bytes) -> None:
        self.banner = self.banner or label(line[:1000].decode(errors="replace"))
        self._stray += len(line) + 1
        if self._stray > _MOST_STRAY:
            raise LinkError(phrase("host_reason.endless_banner", banner=self.banner), "too_much")

    def send(self, message: FromHub) -> None:
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(protocol.to_host(message))

    async def ping(self) -> None:
        sent_at = monotonic()
        with self._awaiting() as (number, pong):
            self.send(Ping(id=number))
            await pong
        if pong.result() is None:
            raise NotSentError
        self._compare_clocks(pong.result(), sent_at)

    def _compare_clocks(self, pong: object, sent_at: float) -> None:
        if not isinstance(pong, Pong):
            return
        self._host_time, self._ponged_at = pong.now, monotonic()
        took = self._ponged_at - sent_at
        ahead = pong.now + took / 2 - time.time()
        if abs(ahead - self.clock_ahead) > _SAME_CLOCK + took:
            self.clock_ahead = round(ahead) if abs(ahead) > _SAME_CLOCK else 0

    async def request(self, call: str, patience: float | None) -> str:
        """A link can be dead for a while before that shows, so nothing is sent until the host has just answered."""
        try:
            if monotonic() - self._ponged_at > 1:
                await asyncio.wait_for(self.ping(), _PROBE)
        except TimeoutError:
            raise NotSentError from None
        with self._awaiting() as (number, awaited):
            self.send(Request(id=number, call=call, not_after=self._host_time + _RUN_WITHIN))
            try:
                await asyncio.wait([awaited], timeout=patience)
            finally:
                if not awaited.done():
                    self.send(Abandon(id=number))
        if not (awaited.done() and isinstance(response := awaited.result(), Response)):
            raise NoAnswerError
        return response.body

    @contextmanager
    def _awaiting(self) -> Iterator[tuple[int, asyncio.Future[Any]]]:
        """The future's result is None if the link ends first."""
        if self._ended:
            raise NotSentError
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        try:
            yield number, self._awaited[number]
        finally:
            del self._awaited[number]

    async def _line(self, silence: float | None) -> bytes:
        """A long message on a slow link is not silence. What another program of that login prints is."""
        assert self._process.stdout
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            if (searched := len(self._buffer)) > protocol.LONGEST:
                raise LinkError(phrase("host_reason.too_much"), "too_much")
            if searched > _MOST_STRAY and not self._buffer.startswith(_MESSAGE):
                self._note_stray(bytes(self._buffer))
            try:
                async with asyncio.timeout_at(silence and self._alive_at + silence):
                    chunk = await self._process.stdout.read(1 << 16)
            except TimeoutError:
                raise LinkError(phrase("host_reason.silent", wait=_SILENCE)) from None
            if not chunk:
                raise await self._why_it_ended()
            self._buffer += chunk
            if _MESSAGE in self._buffer:
                self.heard_at, self._alive_at = time.time(), monotonic()
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    async def _why_it_ended(self) -> LinkError:
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._process.wait()
                await asyncio.wait([self._reading_errors])
        errors = self._errors.decode(errors="replace")
        cause = ssh.cause_of(errors, self._process.returncode)
        return LinkError(ssh.explained(cause, self._host, errors), cause)

    async def _read_errors(self) -> None:
        assert self._process.stderr
        while chunk := await self._process.stderr.read(1 << 16):
            self._errors = (self._errors + chunk)[-_KEPT_ERRORS:]
            await asyncio.sleep(_LONGEST_RUN)

    async def close(self) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # with its ProxyCommand
        await end_tasks([self._reading_errors], grace=1)
        # asyncio has no public way to close pipes that another process still holds.
        self._process._transport.close()  # type: ignore[attr-defined]
        await self._process.wait()


@asynccontextmanager
async def connect(host: HostConfig) -> AsyncIterator[Connection]:
    """Raises LinkError. The caller runs `listen`."""
    try:
        # A session of its own has no terminal to ask on, and does not get the watcher's Ctrl-C.
        process = await asyncio.create_subprocess_exec(
            *ssh.link_command(host),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            # BatchMode does not reach the ssh of a jump host, which would open a dialog at each retry.
            env=child_environment() | {"SSH_ASKPASS_REQUIRE": "never"},
            start_new_session=True,
        )
    except OSError as error:
        raise LinkError(phrase("host_reason.no_ssh", error=error.strerror)) from None
    connection = Connection(host, process)
    try:
        await connection.greet()
        yield connection
    finally:
        await connection.close()
