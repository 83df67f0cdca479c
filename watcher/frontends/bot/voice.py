"""Sending the bot's answers: in order, with retries, and without holding up the next command."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import structlog
from telegram import Bot, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter

from notifiers import Button, Message
from notifiers.telegram import delivery_error, keyboard, render
from watcher.common.privacy import mask, redact
from watcher.common.times import MINUTE
from watcher.frontends.bot.threads import About, Threads
from watcher.operations import alerts
from watcher.operations.context import Context

log = structlog.get_logger(__name__)

T = TypeVar("T")

_KEEP_TRYING = 30 * MINUTE
_LONGEST_WAIT = 15


@dataclass(frozen=True)
class Reply:
    """Every field is plain text."""

    text: str = ""
    title: str = ""
    quote: str = ""
    command: str = ""
    buttons: tuple[Button, ...] = ()
    about: About | None = None


class Voice:
    def __init__(self, context: Context, bot: Bot, threads: Threads) -> None:
        self._context = context
        self._bot = bot
        self._threads = threads
        self._errands: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()

    def say(self, replies: Sequence[Reply], to: int, topic: int | None, then: Callable[[], None]) -> None:
        """Answer the message `to`. `then` is called once the replies are delivered, or given up."""

        async def errand() -> None:
            for reply in replies:
                if message_id := await self.persist(partial(self._send, reply, to, topic)):
                    self._threads.record(message_id, reply.about)
            then()

        self._errands.put_nowait(errand)

    async def run(self) -> None:
        while True:
            errand = await self._errands.get()
            await errand()

    async def acknowledge(self, query_id: str) -> None:
        """Stops the pressed button's spinner."""
        await _try_once(self._bot.answer_callback_query(query_id))

    def remove_buttons(self, message_id: int) -> None:
        chat = alerts.telegram_chat(self._context)
        self._errands.put_nowait(lambda: _try_once(self._bot.edit_message_reply_markup(chat, message_id)))

    async def persist(self, call: Callable[[], Awaitable[T]]) -> T | None:
        """Make a call, and again while its fault is one that passes. None if it was given up."""
        deadline, wait = time.monotonic() + _KEEP_TRYING, 0.5
        while True:
            try:
                return await call()
            except Exception as error:
                fault = delivery_error(error)
                if isinstance(error, ChatMigrated):
                    alerts.follow_telegram_chat(self._context, str(error.new_chat_id))
                passes = isinstance(error, NetworkError | RetryAfter | ChatMigrated)
                if not passes or isinstance(error, BadRequest) or time.monotonic() > deadline:
                    log.warning("Telegram did not take a call from the bot", reason=redact(str(fault)))
                    return None
                pause = fault.retry_after if isinstance(error, RetryAfter) else None
            await asyncio.sleep(pause or wait)
            wait = min(2 * wait, _LONGEST_WAIT)

    async def _send(self, reply: Reply, to: int, topic: int | None) -> int:
        message = Message(redact(reply.title), redact(reply.text), mask(reply.quote), reply.command, reply.buttons)
        sent = await self._bot.send_message(
            alerts.telegram_chat(self._context),
            render(message),
            parse_mode="HTML",
            reply_markup=keyboard(message),
            message_thread_id=topic,
            reply_parameters=ReplyParameters(to, allow_sending_without_reply=True),
            disable_web_page_preview=True,
        )
        return sent.message_id


async def _try_once(call: Awaitable[object]) -> None:
    """For a call that only tidies the chat."""
    try:
        await call
    except Exception as error:
        log.debug("could not tidy the chat", reason=redact(str(delivery_error(error))))
