"""Takes what was heard to its handler, one owner's messages in order, and sees that each gets an answer."""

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
from watcher.frontends.telegram.agent_choice import Call
from watcher.frontends.telegram.commands import COMMANDS, obey
from watcher.frontends.telegram.incoming import Heard, Pressed, Said
from watcher.frontends.telegram.message_index import Threads
from watcher.frontends.telegram.message_queue import Inbox, Late
from watcher.frontends.telegram.replier import BotMessage, Replier
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.policy.actions import Choice
from watcher.wording.times import format_duration

log = structlog.get_logger(__name__)

_COMMAND_TIMEOUT = 45
_MOST_LISTED = 10
_LOOK_FIRST = "It is not run again. Look at /screen and /queue before you repeat it."


def message_ids(heard: Sequence[Heard]) -> list[int]:
    return [each.message_id for each in heard if isinstance(each, Said)]


class Dispatcher:
    def __init__(
        self, context: Context, update_log: UpdateLog, threads: Threads, replier: Replier, tasks: asyncio.TaskGroup
    ) -> None:
        self._context = context
        self._update_log = update_log
        self._threads = threads
        self._replier = replier
        self._tasks = tasks
        self._offers = buttons.Offers()
        self._inboxes: dict[int, Inbox] = {}

    def own_up(self) -> None:
        """Tell of the messages that an earlier run took and never answered."""
        if lost := list(self._update_log.unanswered):
            more = f" and {count(len(lost) - 1, 'later message')}" if len(lost) > 1 else ""
            reply = BotMessage(f"The watcher stopped before it had answered this{more}. {_LOOK_FIRST}")
            self._replier.say(
                [reply], lost[0], self._context.config.telegram.topic, partial(self._update_log.answered, lost)
            )

    def take(self, heard: Heard) -> None:
        if isinstance(heard, Pressed):
            self._tasks.create_task(self._replier.acknowledge(heard.query_id))
        if heard.user not in self._inboxes:
            self._inboxes[heard.user] = Inbox(COMMANDS)
            self._tasks.create_task(self._attend(self._inboxes[heard.user]))
        self._inboxes[heard.user].add(heard)

    async def _attend(self, inbox: Inbox) -> None:
        while True:
            taken = await inbox.take()
            replies = [_too_late(taken.parts)] if isinstance(taken, Late) else await self._answer(taken.heard)
            first = taken.parts[0]
            answered = partial(self._update_log.answered, message_ids(taken.parts))
            self._replier.say(replies, first.message_id, first.topic, answered)

    async def _answer(self, heard: Heard) -> list[BotMessage]:
        try:
            async with asyncio.timeout(_COMMAND_TIMEOUT):
                return await (self._said(heard) if isinstance(heard, Said) else self._pressed(heard))
        except UserError as error:
            return [BotMessage(f"Refused: {error}.")]
        except TimeoutError:
            return [BotMessage(f"That took too long, and may or may not have been done. {_LOOK_FIRST}")]
        except Exception:
            log.exception("a Telegram command failed")
            return [BotMessage(f"That failed, and `panesitter log` says why. {_LOOK_FIRST}")]

    async def _said(self, said: Said) -> list[BotMessage]:
        if said.flaw:
            raise UserError(said.flaw)
        about = () if said.replied_to is None else await self._threads.about(said.replied_to)
        return await obey(Call(self._context, self._offers, about), said.text)

    async def _pressed(self, pressed: Pressed) -> list[BotMessage]:
        if pressed.data.startswith(buttons.PREFIX):
            self._replier.remove_buttons(pressed.message_id)
            deed = self._offers.take(pressed.data)
            return (
                await deed()
                if deed
                else [BotMessage("Nothing was done: that choice was used already, or has expired.")]
            )
        about = await self._threads.about(pressed.message_id)
        # The outbox edits its own alerts.
        if pressed.data == Choice.DISMISS and self._threads.is_answer(pressed.message_id):
            self._replier.remove_buttons(pressed.message_id)
        return await control.press(Call(self._context, self._offers, about), pressed.data)


def _too_late(parts: Sequence[Heard]) -> BotMessage:
    lines = [
        f"{format_duration(time.time() - part.at)} ago: {shorten(mask(part.text), 80) or '(no text)'}"
        if isinstance(part, Said)
        else "a button was pressed"
        for part in parts[:_MOST_LISTED]
    ]
    if len(parts) > _MOST_LISTED:
        lines.append(f"… and {len(parts) - _MOST_LISTED} more")
    text = f"Not run: {count(len(parts), 'old message')}, sent while the watcher was not listening."
    return BotMessage(f"{text} Send again what you still want.", quote="\n".join(lines))
