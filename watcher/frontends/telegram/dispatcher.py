"""Takes what was incoming to its handler, one owner's messages in order, and sees that each gets an answer."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import structlog

from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.common.text import count, shorten
from watcher.context import Context
from watcher.frontends.telegram import buttons, control
from watcher.frontends.telegram.agent_choice import Interaction
from watcher.frontends.telegram.commands import COMMANDS, run_command
from watcher.frontends.telegram.incoming import ButtonPress, Incoming, IncomingText
from watcher.frontends.telegram.message_index import MessageIndex
from watcher.frontends.telegram.message_queue import LateInput, MessageQueue
from watcher.frontends.telegram.replier import BotMessage, Replier
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.policy.actions import Choice
from watcher.wording.times import format_duration

log = structlog.get_logger(__name__)

_COMMAND_TIMEOUT = 45
_MOST_LISTED = 10
_LOOK_FIRST = "It is not run again. Look at /screen and /queue before you repeat it."


def message_ids(incoming: Sequence[Incoming]) -> list[int]:
    return [each.message_id for each in incoming if isinstance(each, IncomingText)]


class Dispatcher:
    def __init__(
        self, context: Context, update_log: UpdateLog, index: MessageIndex, replier: Replier, tasks: asyncio.TaskGroup
    ) -> None:
        self._context = context
        self._update_log = update_log
        self._index = index
        self._replier = replier
        self._tasks = tasks
        self._buttons = buttons.PendingButtons()
        self._queues: dict[int, MessageQueue] = {}

    def report_unanswered(self) -> None:
        """Tell of the messages that an earlier run took and never answered."""
        if lost := list(self._update_log.unanswered):
            more = f" and {count(len(lost) - 1, 'later message')}" if len(lost) > 1 else ""
            reply = BotMessage(f"The watcher stopped before it had answered this{more}. {_LOOK_FIRST}")
            self._replier.say(
                [reply], lost[0], self._context.config.telegram.topic, partial(self._update_log.answered, lost)
            )

    def take(self, incoming: Incoming) -> None:
        if isinstance(incoming, ButtonPress):
            self._tasks.create_task(self._replier.acknowledge(incoming.query_id))
        if incoming.user not in self._queues:
            self._queues[incoming.user] = MessageQueue(COMMANDS)
            self._tasks.create_task(self._answer_in_order(self._queues[incoming.user]))
        self._queues[incoming.user].add(incoming)

    async def _answer_in_order(self, queue: MessageQueue) -> None:
        while True:
            taken = await queue.take()
            replies = [_too_late(taken.parts)] if isinstance(taken, LateInput) else await self._answer(taken.incoming)
            first = taken.parts[0]
            answered = partial(self._update_log.answered, message_ids(taken.parts))
            self._replier.say(replies, first.message_id, first.topic, answered)

    async def _answer(self, incoming: Incoming) -> list[BotMessage]:
        try:
            async with asyncio.timeout(_COMMAND_TIMEOUT):
                return await (
                    self._on_text(incoming) if isinstance(incoming, IncomingText) else self._on_press(incoming)
                )
        except UserError as error:
            return [BotMessage(f"Refused: {error}.")]
        except TimeoutError:
            return [BotMessage(f"That took too long, and may or may not have been done. {_LOOK_FIRST}")]
        except Exception:
            log.exception("a Telegram command failed")
            return [BotMessage(f"That failed, and `panesitter log` says why. {_LOOK_FIRST}")]

    async def _on_text(self, message: IncomingText) -> list[BotMessage]:
        if message.refusal:
            raise UserError(message.refusal)
        about = () if message.replied_to is None else await self._index.about(message.replied_to)
        return await run_command(Interaction(self._context, self._buttons, about), message.text)

    async def _on_press(self, press: ButtonPress) -> list[BotMessage]:
        if press.data.startswith(buttons.PREFIX):
            self._replier.remove_buttons(press.message_id)
            action = self._buttons.take(press.data)
            return (
                await action()
                if action
                else [BotMessage("Nothing was done: that choice was used already, or has expired.")]
            )
        about = await self._index.about(press.message_id)
        # The outbox edits its own alerts.
        if press.data == Choice.DISMISS and self._index.is_answer(press.message_id):
            self._replier.remove_buttons(press.message_id)
        return await control.press(Interaction(self._context, self._buttons, about), press.data)


def _too_late(parts: Sequence[Incoming]) -> BotMessage:
    lines = [
        f"{format_duration(time.time() - part.at)} ago: {shorten(mask(part.text), 80) or '(no text)'}"
        if isinstance(part, IncomingText)
        else "a button was pressed"
        for part in parts[:_MOST_LISTED]
    ]
    if len(parts) > _MOST_LISTED:
        lines.append(f"… and {len(parts) - _MOST_LISTED} more")
    text = f"Not run: {count(len(parts), 'old message')}, sent while the watcher was not listening."
    return BotMessage(f"{text} Send again what you still want.", quote="\n".join(lines))
