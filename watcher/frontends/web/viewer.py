"""One connected browser."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

SEND_PATIENCE = 10.0
_SIGNED_OUT = 4401


class Viewer:
    """Holds only the newest message of each kind, so a slow browser skips frames and costs no memory."""

    def __init__(self, socket: web.WebSocketResponse, token: str) -> None:
        self.token = token
        self.agent_id: int | None = None
        """Whose screen it shows."""
        self._socket = socket
        self._latest: dict[str, str] = {}
        self._unsent: dict[str, str] = {}
        self._signed_out = False
        self._has_unsent = asyncio.Event()

    def send_if_new(self, kind: str, message: str) -> None:
        if self._latest.get(kind) != message:
            self._latest[kind] = self._unsent[kind] = message
            self._has_unsent.set()

    def sign_out(self) -> None:
        self._signed_out = True
        self._has_unsent.set()

    async def serve(self, on_choice: Callable[[], None]) -> None:
        """Until the browser leaves, stops reading or is signed out."""
        tasks = [asyncio.create_task(self._read(on_choice)), asyncio.create_task(self._write())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _read(self, on_choice: Callable[[], None]) -> None:
        async for message in self._socket:
            with suppress(ValueError, RecursionError):
                match json.loads(message.data) if message.type is WSMsgType.TEXT else None:
                    case {"show": int() | None as agent_id} if agent_id != self.agent_id:
                        self.agent_id = agent_id
                        self._latest.pop("screen", None)
                        self._latest.pop("events", None)
                        on_choice()

    async def _write(self) -> None:
        with suppress(TimeoutError, ConnectionError):
            while not self._signed_out:
                if self._unsent:
                    message = self._unsent.pop(next(iter(self._unsent)))
                    await asyncio.wait_for(self._socket.send_str(message), SEND_PATIENCE)
                else:
                    self._has_unsent.clear()
                    await self._has_unsent.wait()
            await asyncio.wait_for(self._socket.close(code=_SIGNED_OUT), SEND_PATIENCE)
