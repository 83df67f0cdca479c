"""Hands each text and press to its handler, in order for each owner, and sees that each gets an answer."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import structlog

from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.config.live import LiveConfig
from watcher.frontends.telegram import buttons, presses
from watcher.frontends.telegram.commands import COMMANDS, ONLY_READ, run_command
from watcher.frontends.telegram.incoming import ButtonPress, Incoming, IncomingText
from watcher.frontends.telegram.interaction import GatheredAnswers, Interaction
from watcher.frontends.telegram.message_index import AgentReference, MessageIndex
from watcher.frontends.telegram.message_queue import CompleteInput, LateInput, MessageQueue
from watcher.frontends.telegram.replier import BotMessage, Replier
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.operations.calls import Client, CutOffError
from watcher.policy.actions import Choice
from watcher.wording import WordedError, text_of

log = structlog.get_logger(__name__)

_COMMAND_TIMEOUT = 45
_SLOW_AFTER = 2
_MOST_LISTED = 10
_LOOK_FIRST = phrase("bot.look_first")


def message_ids(incoming: Sequence[Incoming]) -> list[int]:
    return [each.message_id for each in incoming if isinstance(each, IncomingText)]


class Dispatcher:
    def __init__(
        self,
        client: Client,
        live_config: LiveConfig,
        update_log: UpdateLog,
        index: MessageIndex,
        replier: Replier,
        tasks: asyncio.TaskGroup,
    ) -> None:
        self._client = client
        self._live_config = live_config
        self._update_log = update_log
        self._index = index
        self._replier = replier
        self._tasks = tasks
        self._buttons = buttons.PendingButtons()
        self._answers: GatheredAnswers = {}
        self._queues: dict[int, MessageQueue] = {}

    def report_unanswered(self) -> None:
        """Tell of the messages that an earlier run took and never answered."""
        if lost := list(self._update_log.unanswered):
            later = len(lost) - 1
            text = phrase("bot.unanswered_and_later", n=later) if later else phrase("bot.unanswered")
            reply = BotMessage(joined(" ", text, _LOOK_FIRST))
            self._replier.reply(
                [reply], lost[0], self._live_config.config.telegram.topic, partial(self._update_log.answered, lost)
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
            in_turn = self._tasks.create_task(self._reply_to(await queue.take()))
            await asyncio.wait([in_turn], timeout=_SLOW_AFTER)
            while not in_turn.done():
                reading = queue.take_out_of_turn(ONLY_READ)
                await (self._reply_to(reading) if reading else queue.rest_until(in_turn))

    async def _reply_to(self, taken: CompleteInput | LateInput) -> None:
        replies = [_too_late(taken.parts)] if isinstance(taken, LateInput) else await self._answer(taken.incoming)
        first = taken.parts[0]
        answered = partial(self._update_log.answered, message_ids(taken.parts))
        self._replier.reply(replies, first.message_id, first.topic, answered)

    async def _answer(self, incoming: Incoming) -> list[BotMessage]:
        try:
            async with asyncio.timeout(_COMMAND_TIMEOUT):
                return await (
                    self._on_text(incoming) if isinstance(incoming, IncomingText) else self._on_press(incoming)
                )
        except CutOffError as error:
            return [BotMessage(phrase("sentence", clause=error.text))]
        except UserError as error:
            return [BotMessage(phrase("refused", reason=text_of(error)))]
        except TimeoutError:
            return [BotMessage(joined(" ", phrase("bot.timed_out"), _LOOK_FIRST))]
        except Exception:
            log.exception("a Telegram command failed")
            return [BotMessage(joined(" ", phrase("bot.failed"), _LOOK_FIRST))]

    async def _on_text(self, message: IncomingText) -> list[BotMessage]:
        if message.refusal:
            raise WordedError(message.refusal)
        about = () if message.replied_to is None else await self._index.about(message.replied_to)
        return await run_command(self._interaction(about), message.text)

    async def _on_press(self, press: ButtonPress) -> list[BotMessage]:
        if press.data.startswith(buttons.PREFIX):
            self._replier.remove_buttons(press.message_id)
            if action := self._buttons.take(press.data):
                return await action()
            return [BotMessage(phrase("reply.not_done", reason=phrase("bot.button_used")))]
        about = await self._index.about(press.message_id)
        # The outbox edits its own alerts.
        if press.data == Choice.DISMISS and await self._index.is_answer(press.message_id):
            self._replier.remove_buttons(press.message_id)
        return await presses.press(self._interaction(about), press.data)

    def _interaction(self, about: Sequence[AgentReference] | None) -> Interaction:
        return Interaction(self._client, self._live_config.config, self._buttons, self._answers, about)


def _too_late(parts: Sequence[Incoming]) -> BotMessage:
    lines = [_late_line(part) for part in parts[:_MOST_LISTED]]
    more = phrase("bot.late.more", n=len(parts) - _MOST_LISTED) if len(parts) > _MOST_LISTED else None
    return BotMessage(phrase("bot.late", n=len(parts)), quote=joined("\n", *lines, more))


def _late_line(part: Incoming) -> Text:
    if isinstance(part, ButtonPress):
        return phrase("bot.late.press")
    text = shorten(mask(part.text), 80) or phrase("bot.late.no_text")
    return phrase("bot.late.text", age=time.time() - part.at, text=text)
