"""How a command or a front end reaches the links, which one watcher holds: by a Unix socket, one request at a time."""

import asyncio
import os
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn

from watcher.common.times import MINUTE
from watcher.hosts.protocol import LONGEST
from watcher.store import watchers
from watcher.store.database import Database
from watcher.store.records import from_json, to_json

_NOTE = "hosts relay"
_PREFIX = "panesitter-"
_LIMIT = 2 * LONGEST  # a response is quoted once more


@dataclass(frozen=True)
class Relayed:
    host: str
    call: str
    patience: float | None


@dataclass(frozen=True)
class Outcome:
    kind: Literal["answered", "not_sent", "cut_off"]
    body: str = ""


async def ask(db: Database, request: Relayed) -> Outcome:
    path = Path(watchers.read_note(db, _NOTE))
    try:
        if not _is_ours(path):
            return Outcome("not_sent")
        reader, writer = await asyncio.open_unix_connection(path, limit=_LIMIT)
    except OSError:
        return Outcome("not_sent")
    try:
        # A watcher that is suspended must not find the request when it wakes.
        async with asyncio.timeout(3):
            if not await reader.readline():
                return Outcome("not_sent")
    except OSError:
        writer.close()
        return Outcome("not_sent")
    try:
        writer.write(to_json(request).encode() + b"\n")
        async with asyncio.timeout(request.patience and request.patience + 5):
            return from_json(Outcome, await reader.readline()) or Outcome("cut_off")
    except OSError:
        return Outcome("cut_off")
    finally:
        writer.close()


def _is_ours(path: Path) -> bool:
    """After a reboot, anyone can make a folder of that name."""
    return path.parent.name.startswith(_PREFIX) and path.parent.lstat().st_uid == os.getuid()


async def serve(db: Database, answer: Callable[[Relayed], Awaitable[Outcome]]) -> NoReturn:
    async def take(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            writer.write(b"\n")
            if request := from_json(Relayed, await reader.readline()):
                answering = asyncio.ensure_future(answer(request))
                leaving = asyncio.ensure_future(reader.read(1))
                await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
                leaving.cancel()
                if not answering.cancel():
                    writer.write(to_json(answering.result()).encode() + b"\n")
        except (OSError, ValueError):
            pass
        finally:
            writer.close()

    while True:
        _remove(Path(watchers.read_note(db, _NOTE)))
        # Not in the state's folder, since a socket's path must be short.
        path = Path(tempfile.mkdtemp(prefix=_PREFIX)) / "hosts"
        server = await asyncio.start_unix_server(take, path, limit=_LIMIT)
        try:
            watchers.write_note(db, _NOTE, str(path))
            while path.exists():  # noqa: ASYNC110 - until the folder is cleaned
                await asyncio.sleep(MINUTE)
        finally:
            server.close()
            _remove(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if _is_ours(path):
            path.unlink(missing_ok=True)
            path.parent.rmdir()
