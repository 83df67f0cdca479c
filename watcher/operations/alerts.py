"""Sending an alert, muting, and finding what a delivered message was about."""

import time
from dataclasses import dataclass

from watcher.alerts.destinations import TELEGRAM, migration_note
from watcher.common.phrases import Text, phrase
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.policy.actions import Event
from watcher.store import deliveries, watchers


@dataclass(frozen=True)
class Mute:
    session: str
    """Empty for all of them."""
    until: float

    @property
    def text(self) -> Text:
        if self.session:
            return phrase("muted.session", session=self.session, until=self.until)
        return phrase("muted.everything", until=self.until)


@dataclass(frozen=True)
class AlertedAgent:
    """One agent that a delivered message is about."""

    agent_id: int
    event: Event
    incident: int | None
    passed: bool


@operation
async def alert_about_watcher(context: Context, headline: Text, detail: Text) -> None:
    deliveries.notify(context.db, Event.WATCHER, "", headline, detail)


@operation
async def mute(context: Context, session: str | None, seconds: float) -> None:
    """Alerts wait until the mute ends, and then what still matters is sent. Zero seconds ends it."""
    if session is None and not seconds:
        deliveries.unmute_all(context.db)
    else:
        deliveries.mute(context.db, session or deliveries.EVERY_SESSION, time.time() + seconds)


@operation
async def mutes(context: Context) -> list[Mute]:
    return [Mute(session, until) for session, until in deliveries.mutes(context.db, time.time()).items()]


@operation
async def agents_in_message(context: Context, telegram_message_id: int) -> list[AlertedAgent]:
    found = deliveries.in_message(context.db, TELEGRAM, str(telegram_message_id))
    return [
        AlertedAgent(delivery.alert.agent_id, delivery.alert.event, delivery.alert.incident, bool(delivery.outcome))
        for delivery in found
        if delivery.alert.agent_id is not None
    ]


@operation
async def telegram_chat(context: Context) -> str:
    """The configured chat, or the supergroup that it has become."""
    configured = context.config.telegram.chat_id
    return watchers.read_note(context.db, migration_note(configured)) or configured


@operation
async def follow_telegram_chat(context: Context, new_chat_id: str) -> None:
    """Telegram has made the configured group a supergroup, with this id."""
    watchers.write_note(context.db, migration_note(context.config.telegram.chat_id), new_chat_id)
