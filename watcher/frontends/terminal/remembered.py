"""What outlasts a run of the UI, for each agent: when it was last looked at, and a half-typed prompt."""

import json
from collections.abc import Collection
from typing import Generic, TypeVar

from watcher.common.privacy import redact
from watcher.operations import notes
from watcher.operations.calls import Client

T = TypeVar("T")


class Remembered(Generic[T]):
    """By agent id. Two UIs may be open at once, so each writes only what it has changed."""

    def __init__(self, client: Client, name: str) -> None:
        self._client, self._name = client, f"terminal {name}"
        self._stored: dict[int, T] = {}
        self._changed: dict[int, T] = {}

    @property
    def values(self) -> dict[int, T]:
        return self._stored | self._changed

    def get(self, agent_id: int) -> T | None:
        return self._changed.get(agent_id, self._stored.get(agent_id))

    def set(self, agent_id: int, value: T) -> None:
        if (value or None) != (self.get(agent_id) or None):
            self._changed[agent_id] = value

    async def sync(self, known: Collection[int]) -> None:
        """Agents that are not `known` are forgotten with the next write."""
        stored = json.loads(await self._client.run(notes.read(self._name)) or "{}")
        self._stored = {int(agent_id): value for agent_id, value in stored.items()}
        if self._changed:
            kept = {agent_id: value for agent_id, value in self.values.items() if value and agent_id in known}
            await self._client.run(notes.write(self._name, redact(json.dumps(kept))))
            self._stored, self._changed = kept, {}
