"""Picks the owners' texts and button presses out of Telegram's updates."""

import re
from dataclasses import dataclass

import structlog
from telegram import CallbackQuery, Chat, Message, Update, User

from watcher.common.phrases import Text, phrase
from watcher.config.model import Telegram
from watcher.operations import alerts, health
from watcher.operations.calls import Client

log = structlog.get_logger(__name__)

KINDS = ("message", "edited_message", "callback_query")
PROBLEM = "telegram owners"
_COMMAND = re.compile(r"/([\w:-]+)(?:@(\w+))?(?:\s+|\Z)", re.ASCII)
_MOST_STRANGERS_LOGGED = 20


@dataclass(frozen=True)
class IncomingText:
    user: int
    message_id: int
    topic: int | None
    at: float
    text: str
    replied_to: int | None = None
    """One of the bot's messages."""
    refusal: Text = ""
    """Why it must not be acted on; empty if it may."""


@dataclass(frozen=True)
class ButtonPress:
    user: int
    message_id: int
    topic: int | None
    at: float
    """The earliest that it can have been pressed. Telegram does not date a press."""
    data: str
    query_id: str


Incoming = IncomingText | ButtonPress


def split_command(text: str) -> tuple[str, str]:
    """A command's name and what follows it. The name is empty if the text is no command."""
    match = _COMMAND.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


class UpdateFilter:
    def __init__(self, client: Client, settings: Telegram, me: User) -> None:
        self._client = client
        self._settings = settings
        self._me = me
        self._strangers: set[int] = set()

    async def check_owners(self) -> None:
        if self._settings.chat_id.startswith(("-", "@")) and not self._settings.owners:
            await self._client.run(health.report_problem(PROBLEM, phrase("bot.no_owners")))

    async def accept(self, update: Update, not_before: float) -> Incoming | None:
        """None for whatever gets no answer at all."""
        if update.callback_query:
            return await self._press(update.callback_query, not_before)
        message = update.message or update.edited_message
        if message is None or not await self._is_our_chat(message.chat):
            return None
        if message.migrate_to_chat_id:
            await self._client.run(alerts.follow_telegram_chat(str(message.migrate_to_chat_id)))
            return None
        user = message.from_user
        if user is None or message.sender_chat or not self._in_our_topic(message):
            return None
        if not self._is_owner(user, message.chat) or not self._is_for_us(message):
            return None
        edited = update.message is None
        if not message.text and (edited or not message.effective_attachment):
            return None
        replied = _replied_to(message)
        return IncomingText(
            user.id,
            message.message_id,
            _topic(message),
            (message.edit_date or message.date).timestamp(),
            message.text or "",
            replied.message_id if replied and self._is_ours(replied) else None,
            _refusal(message, edited),
        )

    async def _press(self, query: CallbackQuery, not_before: float) -> ButtonPress | None:
        message = query.message
        if message is None or not await self._is_our_chat(message.chat):
            return None
        # A message that is too old for Telegram to show has no topic to check.
        if isinstance(message, Message) and not self._in_our_topic(message):
            return None
        if not self._is_owner(query.from_user, message.chat):
            return None
        topic = _topic(message) if isinstance(message, Message) else self._settings.topic
        at = max(message.date.timestamp(), not_before)
        return ButtonPress(query.from_user.id, message.message_id, topic, at, query.data or "", query.id)

    async def _is_our_chat(self, chat: Chat) -> bool:
        ours = await self._client.run(alerts.telegram_chat())
        return ours.lower() in (str(chat.id), f"@{chat.username or ''}".lower())

    def _in_our_topic(self, message: Message) -> bool:
        return self._settings.topic in (None, _topic(message))

    def _is_owner(self, user: User, chat: Chat) -> bool:
        if user.id in self._settings.owners or (chat.type == Chat.PRIVATE and user.id == chat.id):
            return True
        if user.id not in self._strangers and len(self._strangers) < _MOST_STRANGERS_LOGGED:
            self._strangers.add(user.id)
            log.info("ignoring a Telegram user who is not an owner", user_id=user.id, username=user.username)
        return False

    def _is_ours(self, message: Message) -> bool:
        return message.from_user is not None and message.from_user.id == self._me.id

    def _is_for_us(self, message: Message) -> bool:
        if command := _COMMAND.match(message.text or ""):
            return not command[2] or command[2].lower() == (self._me.username or "").lower()
        # In a group, a reply to anybody else is talk between people.
        replied = _replied_to(message)
        return message.chat.type == Chat.PRIVATE or replied is None or self._is_ours(replied)


def _topic(message: Message) -> int | None:
    return message.message_thread_id if message.is_topic_message else None


def _replied_to(message: Message) -> Message | None:
    # In a forum, a message that replies to nothing is given as a reply to its topic's first.
    replied = message.reply_to_message
    return None if replied is None or replied.forum_topic_created else replied


def _refusal(message: Message, edited: bool) -> Text:
    if edited:
        return phrase("bot.edited")
    if message.forward_origin or message.via_bot:
        return phrase("bot.forwarded")
    return "" if message.text else phrase("bot.not_text")
