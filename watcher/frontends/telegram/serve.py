"""The bot's entry point. The watcher runs it, cancels it, and starts it again if it fails."""

import asyncio
import sqlite3
from contextlib import suppress

import structlog
from telegram import Bot

from notifiers.background import in_background
from notifiers.telegram import make_bot
from watcher.context import Context
from watcher.frontends.telegram import incoming, polling
from watcher.frontends.telegram.commands import MENU
from watcher.frontends.telegram.dispatcher import Dispatcher, message_ids
from watcher.frontends.telegram.message_index import MessageIndex
from watcher.frontends.telegram.replier import Replier
from watcher.frontends.telegram.update_log import UpdateLog
from watcher.operations import health

log = structlog.get_logger(__name__)


async def serve(context: Context) -> None:
    settings = context.config.telegram
    bot = await in_background(lambda: make_bot(settings.token, settings.api_url))
    try:
        await _listen(context, bot)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None  # the watcher words one error, not a group
    finally:
        with suppress(sqlite3.Error):
            for problem in (polling.PROBLEM, incoming.PROBLEM):
                health.report_problem(context, problem, "")
        await bot.request.shutdown()


async def _listen(context: Context, bot: Bot) -> None:
    poller = polling.Poller(context, bot)
    me = await poller.persist(bot.get_me)
    update_filter, update_log, index = (
        incoming.UpdateFilter(context, me),
        UpdateLog(context, me.id),
        MessageIndex(context, me.id),
    )
    replier = Replier(context, bot, index)
    menu = [(name, command.description.capitalize()) for name, command in MENU.items()]
    log.info("listening on Telegram", bot=me.username)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(replier.run())
        tasks.create_task(replier.persist(lambda: bot.set_my_commands(menu)))
        dispatcher = Dispatcher(context, update_log, index, replier, tasks)
        dispatcher.report_unanswered()
        async for updates, not_before in poller.batches(update_log):
            heard = [each for update in updates if (each := update_filter.accept(update, not_before))]
            update_log.take(updates[-1].update_id, message_ids(heard))
            for each in heard:
                dispatcher.take(each)
