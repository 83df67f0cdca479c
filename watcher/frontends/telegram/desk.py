"""Takes what was heard to its handler, one owner's messages in order, and sees that each gets an answer."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import structlog

from watcher.common.errors import UserError
from watcher.common.privacy import mask
from watcher.common.text import count, shorten
from watcher.common.times import format_duration
from watcher.frontends.telegram import offers, steering
from watcher.frontends.telegram.choosing import Call
from watcher.frontends.telegram.commands import COMMANDS, obey
from watcher.frontends.telegram.hearing import Heard, Pressed, Said
from watcher.frontends.telegram.lanes import Lane, Late
from watcher.frontends.telegram.ledger import Ledger
from watcher.frontends.telegram.threads import Threads
from watcher.frontends.telegram.voice import Reply, Voice
from watcher.operations.context import Context
from watcher.policy.actions import Choice

log = structlog.get_logger(__name__)

_COMMAND_TIMEOUT = 45
_MOST_LISTED = 10
_LOOK_FIRST = "It is not run again. Look at /screen and /queue before you repeat it."


def message_ids(heard: Sequence[Heard]) -> list[int]:
    return [each.message_id for each in heard if isinstance(each, Said)]


class Desk:
    def __init__(
        self, context: Context, ledger: Ledger, threads: Threads, voice: Voice, tasks: asyncio.TaskGroup
    ) -> None:
        self._context = context
        self._ledger = ledger
        self._threads = threads
        self._voice = voice
        self._tasks = tasks
        self._offers = offers.Offers()
        self._lanes: dict[int, Lane] = {}

    def own_up(self) -> None:
        """Tell of the messages that an earlier run took and never answered."""
        if lost := list(self._ledger.unanswered):
            more = f" and {count(len(lost) - 1, 'later message')}" if len(lost) > 1 else ""
            reply = Reply(f"The watcher stopped before it had answered this{more}. {_LOOK_FIRST}")
            self._voice.say([reply], lost[0], self._context.config.telegram.topic, partial(self._ledger.answered, lost))

    def take(self, heard: Heard) -> None:
        if isinstance(heard, Pressed):
            self._tasks.create_task(self._voice.acknowledge(heard.query_id))
        if heard.user not in self._lanes:
            self._lanes[heard.user] = Lane(COMMANDS)
            self._tasks.create_task(self._attend(self._lanes[heard.user]))
        self._lanes[heard.user].add(heard)

    async def _attend(self, lane: Lane) -> None:
        while True:
            taken = await lane.take()
            replies = [_too_late(taken.parts)] if isinstance(taken, Late) else await self._answer(taken.heard)
            first = taken.parts[0]
            answered = partial(self._ledger.answered, message_ids(taken.parts))
            self._voice.say(replies, first.message_id, first.topic, answered)

    async def _answer(self, heard: Heard) -> list[Reply]:
        try:
            async with asyncio.timeout(_COMMAND_TIMEOUT):
                return await (self._said(heard) if isinstance(heard, Said) else self._pressed(heard))
        except UserError as error:
            return [Reply(f"Refused: {error}.")]
        except TimeoutError:
            return [Reply(f"That took too long, and may or may not have been done. {_LOOK_FIRST}")]
        except Exception:
            log.exception("a Telegram command failed")
            return [Reply(f"That failed, and `panesitter log` says why. {_LOOK_FIRST}")]

    async def _said(self, said: Said) -> list[Reply]:
        if said.flaw:
            raise UserError(said.flaw)
        about = () if said.replied_to is None else await self._threads.about(said.replied_to)
        return await obey(Call(self._context, self._offers, about), said.text)

    async def _pressed(self, pressed: Pressed) -> list[Reply]:
        if pressed.data.startswith(offers.PREFIX):
            self._voice.remove_buttons(pressed.message_id)
            deed = self._offers.take(pressed.data)
            return await deed() if deed else [Reply("Nothing was done: that choice was used already, or has expired.")]
        about = await self._threads.about(pressed.message_id)
        # The outbox edits its own alerts.
        if pressed.data == Choice.DISMISS and self._threads.is_answer(pressed.message_id):
            self._voice.remove_buttons(pressed.message_id)
        return await steering.press(Call(self._context, self._offers, about), pressed.data)


def _too_late(parts: Sequence[Heard]) -> Reply:
    lines = [
        f"{format_duration(time.time() - part.at)} ago: {shorten(mask(part.text), 80) or '(no text)'}"
        if isinstance(part, Said)
        else "a button was pressed"
        for part in parts[:_MOST_LISTED]
    ]
    if len(parts) > _MOST_LISTED:
        lines.append(f"… and {len(parts) - _MOST_LISTED} more")
    text = f"Not run: {count(len(parts), 'old message')}, sent while the watcher was not listening."
    return Reply(f"{text} Send again what you still want.", quote="\n".join(lines))
