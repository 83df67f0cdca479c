"""Sending an alert, muting, and finding what a delivered message was about."""

import time
from dataclasses import dataclass

from watcher.alerts.destinations import TELEGRAM, migration_note
from watcher.context import Context
from watcher.operations.health import recall, remember
from watcher.policy.actions import Event
from watcher.store import deliveries
from watcher.wording.times import format_moment


@dataclass(frozen=True)
class AlertedAgent:
    """One agent that a message is about."""

    agent_id: int
    event: Event
    incident: int | None
    passed: bool


def mute(context: Context, session: str | None, seconds: float) -> None:
    """Alerts wait until the mute ends, and then what still matters is sent. Zero seconds ends it."""
    if session is None and not seconds:
        deliveries.unmute_all(context.db)
    else:
        deliveries.mute(context.db, session or deliveries.EVERY_SESSION, time.time() + seconds)


def mutes(context: Context) -> dict[str, float]:
    """Until when, by session. The empty name stands for all of them."""
    return deliveries.mutes(context.db, time.time())


def mute_lines(context: Context) -> list[str]:
    now = time.time()
    return [f"{name or 'Everything'} is muted until {format_moment(end, now)}." for name, end in mutes(context).items()]


def subjects_of(context: Context, telegram_message_id: int) -> list[AlertedAgent]:
    found = deliveries.in_message(context.db, TELEGRAM, str(telegram_message_id))
    return [
        AlertedAgent(delivery.alert.agent_id, delivery.alert.event, delivery.alert.incident, bool(delivery.outcome))
        for delivery in found
        if delivery.alert.agent_id is not None
    ]


def telegram_chat(context: Context) -> str:
    """The configured chat, or the supergroup that it has become."""
    configured = context.config.telegram.chat_id
    return recall(context, migration_note(configured)) or configured


def follow_telegram_chat(context: Context, new_chat_id: str) -> None:
    """Telegram has made the configured group a supergroup, with this id."""
    remember(context, migration_note(context.config.telegram.chat_id), new_chat_id)
