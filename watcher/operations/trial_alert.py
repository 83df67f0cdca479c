"""Sends a test message straight to each destination, past the outbox, its filters and its retries."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from notifiers import failures
from notifiers.base import DeliveryError, Message, Notifier
from notifiers.registry import notifier_for
from notifiers.telegram import TelegramNotifier
from watcher.alerts.names import TELEGRAM
from watcher.common.labels import host_name
from watcher.common.phrases import phrase
from watcher.common.privacy import redact
from watcher.config.model import Config, Telegram
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.policy.actions import Event
from watcher.wording import say


def telegram_notifier(settings: Telegram) -> TelegramNotifier:
    return TelegramNotifier(settings.token, settings.chat_id, api_url=settings.api_url, topic=settings.topic)


async def try_all(config: Config) -> dict[str, Finding]:
    """By destination, how it went."""
    makers: dict[str, Callable[[], Notifier]] = {}
    if config.telegram.token:
        makers[TELEGRAM] = partial(telegram_notifier, config.telegram)
    makers |= {entry.label: partial(notifier_for, entry.url) for entry in config.notify}
    errors, unsure = await asyncio.gather(*map(_make_and_try, makers.values())), doubts(config)
    return {
        name: fault(error) if error else warning(f"handed over, but {unsure[name]}") if name in unsure else ok("sent")
        for name, error in zip(makers, errors, strict=True)
    }


def doubts(config: Config) -> dict[str, str]:
    """By destination, why a message that did not fail may still not be shown. Sends nothing."""
    found = {}
    for entry in config.notify:
        with suppress(ValueError):  # a bad URL is a failure, and is told as one
            if doubt := notifier_for(entry.url).doubt:
                found[entry.label] = doubt
    return found


async def _make_and_try(make: Callable[[], Notifier]) -> str:
    try:
        notifier = make()
    except ValueError as error:
        return redact(str(error))
    return await try_one(notifier)


async def try_one(notifier: Notifier) -> str:
    """Why it failed; empty if it did not."""
    body = say(phrase("trial_alert.body", host=host_name()))
    try:
        # Longer than a notifier's own limit, which words its failure better. A plug-in may have none.
        async with asyncio.timeout(failures.SEND_TIMEOUT + 5):
            try:
                await notifier.send(Message(say(phrase("trial_alert.title")), body, event=Event.WATCHER))
            finally:
                await notifier.close()
    except DeliveryError as error:
        return redact(str(error))
    except TimeoutError:
        return str(failures.timed_out("It"))
    except Exception as error:  # a plug-in's, and it must not hide the other results
        return redact(f"{type(error).__name__}: {error}")
    return ""
