"""Which updates were taken, and which messages still lack an answer. It is written before anything is done."""

import json
import time
from collections.abc import Collection

from watcher.common.times import DAY
from watcher.operations import notes
from watcher.operations.calls import Client

# Telegram keeps an update for a day. After a quiet week it numbers them afresh, and an old offset would hide them.
_OFFSET_LASTS = 3 * DAY


class UpdateLog:
    def __init__(self, client: Client, bot_id: int) -> None:
        self._client = client
        self._note = f"telegram updates {bot_id}"
        self._offset = 0
        self._taken_at = 0.0
        self.unanswered: list[int] = []

    async def load(self) -> None:
        kept = json.loads(await self._client.run(notes.read(self._note)) or "{}")
        self._offset, self._taken_at = kept.get("offset", 0), kept.get("taken_at", 0)
        self.unanswered = kept.get("unanswered", [])

    @property
    def offset(self) -> int:
        """The first update that has not been taken."""
        return self._offset if time.time() - self._taken_at < _OFFSET_LASTS else 0

    async def take(self, last_update_id: int, message_ids: Collection[int]) -> None:
        self._offset, self._taken_at = last_update_id + 1, time.time()
        self.unanswered = [*self.unanswered, *message_ids]
        await self._write()

    async def answered(self, message_ids: Collection[int]) -> None:
        if message_ids:
            self.unanswered = [each for each in self.unanswered if each not in message_ids]
            await self._write()

    async def _write(self) -> None:
        kept = {"offset": self._offset, "taken_at": self._taken_at, "unanswered": self.unanswered}
        await self._client.run(notes.write(self._note, json.dumps(kept)))
