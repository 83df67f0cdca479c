"""Running the watcher, with the bot, the dashboard, the jobs, the backlogs and the links to hosts beside it."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from watcher.common import heap, paths
from watcher.common.logs import start_logging
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.loop.background import BackgroundTask
from watcher.loop.run import run_watcher
from watcher.operations.calls import Client
from watcher.operations.client import open_client

ServeFrontEnd = Callable[[str, Client, LiveConfig], Awaitable[None]]
"""Runs the front end of that name, "telegram" or "web", until it is cancelled."""


def watch(socket: str, sessions: Sequence[str], serve: ServeFrontEnd, *, web: bool, dry_run: bool) -> None:
    """Until a signal ends it."""
    heap.share_between_threads()
    live_config = LiveConfig(sessions)
    live_config.check()
    start_logging(None if dry_run else paths.log_file())
    tasks = () if dry_run else background_tasks(live_config, socket, serve, web=web)
    asyncio.run(run_watcher(socket, live_config, tasks, dry_run=dry_run))


def background_tasks(live_config: LiveConfig, socket: str, serve: ServeFrontEnd, *, web: bool) -> list[BackgroundTask]:
    async def front_end(name: str) -> None:
        with open_client(live_config, host_socket=socket) as client:
            await serve(name, client, live_config)

    async def scheduled(package: str) -> None:
        # Imported only if there are any.
        module = await asyncio.to_thread(importlib.import_module, f"watcher.{package}.serve")
        with open_context(live_config, host_socket=socket) as context:
            await module.serve(context)

    async def daily_report() -> None:
        module = await asyncio.to_thread(importlib.import_module, "watcher.operations.daily_report")
        with open_context(live_config, host_socket=socket) as context:
            await module.serve(context, live_config.config.report.daily_at)

    return [
        BackgroundTask(
            "telegram",
            lambda c: (
                c.telegram.token
                and not c.telegram.send_only
                and (c.telegram, c.ui.language, bool(c.projects), bool(c.backlogs))  # the last three shape its menu
            ),
            partial(front_end, "telegram"),
        ),
        BackgroundTask("web", lambda c: (web or c.web.enabled) and (c.web, c.ui.language), partial(front_end, "web")),
        BackgroundTask("jobs", lambda c: bool(c.jobs), partial(scheduled, "jobs")),
        BackgroundTask(
            "backlogs", lambda c: any(each.is_scheduled for each in c.backlogs), partial(scheduled, "backlog")
        ),
        BackgroundTask("hosts", lambda c: c.hosts and (c.hosts, c.telegram, c.notify), partial(scheduled, "hosts")),
        BackgroundTask("report", lambda c: c.report.daily_at, daily_report),
    ]
