"""Checks a bot token, and learns the owner's chat from a one-time code."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from filelock import BaseFileLock
from telegram import Bot, Message
from telegram.error import BadRequest, Conflict, NetworkError, RetryAfter, TelegramError

from notifiers.telegram import delivery_error, make_bot
from watcher.common.errors import UserError
from watcher.store.locks import try_task_lock

_ALPHABET = "ACDEFHJKMNPRTWXY3479"  # none looks like another
_LONG_POLL = 10
_CONFLICTS = 3
_PAUSE = 1.0


@dataclass(frozen=True)
class PairedChat:
    id: str
    topic: int | None = None
    owners: tuple[int, ...] = ()
    """Empty for a private chat, whose id is its owner's."""


@asynccontextmanager
async def open_bot(token: str, api_url: str | None) -> AsyncIterator[Bot]:
    """The library's errors, which can quote the token, leave as UserError."""
    try:
        bot = make_bot(token, api_url)
        try:
            yield bot
        finally:
            await bot.request.shutdown()
    except UserError:
        raise
    except Exception as error:
        raise UserError(str(delivery_error(error))) from None


async def bot_name(token: str, api_url: str | None) -> str:
    async with open_bot(token, api_url) as bot:
        return (await bot.get_me()).username or ""


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(8))


def try_bot_lock() -> BaseFileLock | None:
    """The lock that a watcher holds while it reads the bot's messages. None if one does so now."""
    return try_task_lock("telegram")


async def wait_for_code(
    token: str, api_url: str | None, code: str, patience: float, advise: Callable[[str], None]
) -> PairedChat | None:
    """None if the code did not come in time."""
    deadline, offset, conflicts = time.monotonic() + patience, None, 0
    async with open_bot(token, api_url) as bot:
        while (left := deadline - time.monotonic()) > 0:
            try:
                updates = await bot.get_updates(offset, timeout=min(_LONG_POLL, int(left) + 1))
            except Conflict as conflict:
                # One alone may be the last poll of a watcher that has just stopped.
                conflicts += 1
                _give_up_on(conflict, conflicts)
                await asyncio.sleep(_PAUSE)
                continue
            except BadRequest:  # a kind of NetworkError, but asking again would not help
                raise
            except (NetworkError, RetryAfter) as error:
                await asyncio.sleep(min(left, delivery_error(error).retry_after or _PAUSE))
                continue
            for update in updates:
                offset = update.update_id + 1
                if update.message and (chat := _chat_of(update.message, code, advise)):
                    # Confirms the code, which the watcher would otherwise get as its first message.
                    with suppress(TelegramError):
                        await bot.get_updates(offset, limit=1, timeout=0)
                    return chat
    return None


def _give_up_on(conflict: Conflict, conflicts: int) -> None:
    if "webhook" in conflict.message.lower():
        raise UserError("this bot's messages go to a webhook, so the code cannot come here; create a bot of its own")
    if conflicts >= _CONFLICTS:
        raise UserError(
            "another program reads this bot's messages, and would take the code; "
            "stop it for a minute, or share the bot with --chat-id ID --send-only"
        )


def _chat_of(message: Message, code: str, advise: Callable[[str], None]) -> PairedChat | None:
    carries_code = re.fullmatch(rf"(?:/start(?:@\w+)?\s+|@\w+\s+)?{code}", (message.text or "").strip(), re.IGNORECASE)
    if not carries_code or message.forward_origin:
        if message.chat.type == message.chat.PRIVATE:
            advise("A message came that is not the code. Still waiting…")
        return None
    if message.sender_chat or not message.from_user:
        # Every anonymous admin of every group has the same user id.
        advise("The code came from an anonymous admin. Send it again under your own name.")
        return None
    if message.chat.type == message.chat.PRIVATE:
        return PairedChat(str(message.chat_id))
    topic = message.message_thread_id if message.is_topic_message else None
    return PairedChat(str(message.chat_id), topic, (message.from_user.id,))
