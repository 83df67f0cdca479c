"""The front ends that run inside the watcher. Each is imported only if it is wanted."""

import asyncio
import importlib

from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.loop.background import BackgroundTask


def background_tasks(live_config: LiveConfig, socket: str, *, web: bool) -> list[BackgroundTask]:
    async def serve(package: str) -> None:
        module = await asyncio.to_thread(importlib.import_module, f"watcher.{package}.serve")
        with open_context(live_config, host_socket=socket) as context:
            await module.serve(context)

    return [
        BackgroundTask(
            "telegram",
            lambda c: c.telegram.token and not c.telegram.send_only and c.telegram,
            lambda: serve("frontends.telegram"),
        ),
        BackgroundTask("web", lambda c: (web or c.web.enabled) and c.web, lambda: serve("frontends.web")),
        BackgroundTask("jobs", lambda c: bool(c.jobs), lambda: serve("jobs")),
    ]
