"""Which agent each of the bot's messages is about, so that a reply or a press finds it, after a restart too."""

import json
from dataclasses import astuple, dataclass

from watcher.context import Context
from watcher.operations import alerts, control, health
from watcher.policy.actions import Event

_KEPT = 300
_RECORDED_WITHIN = 1.5


@dataclass(frozen=True)
class AgentReference:
    agent_id: int
    incident: int | None = None
    """The dialog or stop that the message showed."""
    dialog: bool = False
    """A reply may be meant for a dialog, so it goes at once or not at all."""
    passed: bool = False


class MessageIndex:
    def __init__(self, context: Context, bot_id: int) -> None:
        self._context = context
        self._bot_id = bot_id

    def record(self, message_id: int, about: AgentReference | None) -> None:
        kept = self._read() | {str(message_id): list(astuple(about)) if about else []}
        health.remember(self._context, self._note(), json.dumps(dict(list(kept.items())[-_KEPT:])))

    def is_answer(self, message_id: int) -> bool:
        """As opposed to an alert."""
        return str(message_id) in self._read()

    async def about(self, message_id: int) -> list[AgentReference] | None:
        """None if that is not known: the message may be old, or from another machine that shares the bot."""
        # A message's id is known only once Telegram has answered, and on a slow line a reply can come first.
        return await control.wait_for(lambda: self._find(message_id), _RECORDED_WITHIN)

    def _find(self, message_id: int) -> list[AgentReference] | None:
        if (fields := self._read().get(str(message_id))) is not None:
            return [AgentReference(fields[0], fields[1], bool(fields[2]))] if fields else []
        subjects = alerts.subjects_of(self._context, message_id)
        return [AgentReference(s.agent_id, s.incident, s.event is Event.INPUT, s.passed) for s in subjects] or None

    def _note(self) -> str:
        # Each chat numbers its messages from the start.
        return f"telegram answers {self._bot_id} {alerts.telegram_chat(self._context)}"

    def _read(self) -> dict[str, list[int]]:
        return dict(json.loads(health.recall(self._context, self._note()) or "{}"))
