"""Checks of where alerts go. Nothing is sent, and no update is taken from a watcher."""

import asyncio
from collections.abc import Callable, Iterator

from notifiers import DeliveryError
from notifiers.apprise import AppriseNotifier
from notifiers.proxies import proxy_for
from notifiers.registry import notifier_for
from notifiers.telegram import delivery_error
from notifiers.webhook import WebhookNotifier
from watcher.config.model import Config, Telegram
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.operations.trial_alert import doubts


def notify(config: Config) -> Iterator[Finding]:
    usable = {}
    for number, entry in enumerate(config.notify, 1):
        try:
            usable[entry.label] = notifier_for(entry.url)
        except ValueError as error:
            yield fault(f"[[notify]] number {number} url: {error}")
    if usable:
        yield ok(f"well formed: {', '.join(usable)}; `panesitter notify test` sends to each")
    for name, doubt in doubts(config).items():
        yield warning(f"{name}: {doubt}")
    for name, notifier in usable.items():
        if isinstance(notifier, WebhookNotifier):
            yield from _proxy(name, notifier.url, fault)
        elif isinstance(notifier, AppriseNotifier):
            # Only Apprise knows which address it will call, if any.
            yield from _proxy(name, "https://", warning)
    if config.watch.dead_man_url:
        yield from _proxy("dead_man_url", config.watch.dead_man_url, fault)


def _proxy(name: str, url: str, finding: Callable[[str], Finding]) -> Iterator[Finding]:
    try:
        proxy_for(url)
    except DeliveryError as error:
        yield finding(f"{name}: {error}")


def telegram(config: Config) -> Iterator[Finding]:
    settings = config.telegram
    if not settings.token:
        if config.notify and not settings.chat_id:
            yield ok("not used")
        else:
            where = "" if config.notify else ", so alerts are only printed"
            yield warning(f"there is no bot token{where}; run `panesitter init`")
        return
    yield asyncio.run(_ask_telegram(settings))
    if settings.chat_id.startswith(("-", "@")) and not (settings.owners or settings.send_only):
        yield warning("the bot takes orders from nobody in this group; run `panesitter init --pair`, or set owners")


async def _ask_telegram(settings: Telegram) -> Finding:
    from telegram.error import BadRequest, ChatMigrated, Forbidden

    from watcher.operations.pairing import open_bot

    async with open_bot(settings.token, settings.api_url) as bot:
        name = f"@{(await bot.get_me()).username}"
        try:
            chat = await bot.get_chat(settings.chat_id)
        except ChatMigrated as error:  # the watcher follows it
            return warning(str(delivery_error(error)))
        except (BadRequest, Forbidden) as error:
            return fault(str(delivery_error(error)))
        except Exception:  # the token has just worked, so this says nothing about it
            return warning(f"{name} answers, but its chat could not be looked up; run `panesitter notify test`")
    return ok(f"{name} knows the {chat.type} chat {settings.chat_id}")
