"""The bot's entry point. The watcher runs it, cancels it, and starts it again if it fails."""

import asyncio
from contextlib import suppress

import structlog
from telegram import Bot

from notifiers.background import in_background
from notifiers.telegram import make_bot
from watcher.common.text import capitalised
from watcher.config.live import LiveConfig
from watcher.frontends.telegram import incoming, polling
from watcher.frontends.telegram.commands import description, menu
from watcher.frontends.telegram.dispatcher import Dispatcher, message_ids
from watcher.frontends.telegram.message_index import MessageIndex
from watcher.frontends.telegram.replier import Replier
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.operations import health
from watcher.operations.calls import Client
from watcher.wording import say

log = structlog.get_logger(__name__)


async def serve(client: Client, live_config: LiveConfig) -> None:
    settings = live_config.config.telegram
    bot = await in_background(lambda: make_bot(settings.token, settings.api_url))
    try:
        await _listen(client, live_config, bot)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None  # the watcher words one error, not a group
    finally:
        with suppress(Exception):  # a state that cannot be written must not hide why the bot ended
            for problem in (polling.PROBLEM, incoming.PROBLEM):
                await client.run(health.report_problem(problem, ""))
        await bot.request.shutdown()


async def _listen(client: Client, live_config: LiveConfig, bot: Bot) -> None:
    poller = polling.Poller(client, bot)
    me = await poller.retry(bot.get_me)
    update_filter = incoming.UpdateFilter(client, live_config.config.telegram, me)
    await update_filter.check_owners()
    update_log, index = UpdateLog(client, me.id), MessageIndex(client, me.id)
    await update_log.load()
    replier = Replier(client, bot, index)
    commands = [(name, capitalised(say(description(name)))) for name in await menu(client, live_config.config)]
    log.info("listening on Telegram", bot=me.username)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(replier.run())
        tasks.create_task(replier.retry(lambda: bot.set_my_commands(commands)))
        dispatcher = Dispatcher(client, live_config, update_log, index, replier, tasks)
        dispatcher.report_unanswered()
        async for updates, not_before in poller.batches(update_log):
            accepted = [each for update in updates if (each := await update_filter.accept(update, not_before))]
            await update_log.take(updates[-1].update_id, message_ids(accepted))
            for each in accepted:
                dispatcher.take(each)
