"""The front ends that run inside the watcher. Each is imported only if it is wanted."""

import asyncio
import importlib

from watcher.config.setup import Setup
from watcher.loop.companions import Companion
from watcher.operations.context import open_context


def companions(setup: Setup, socket: str, *, web: bool) -> list[Companion]:
    async def serve(package: str) -> None:
        module = await asyncio.to_thread(importlib.import_module, f"watcher.{package}.serve")
        with open_context(setup, host_socket=socket) as context:
            await module.serve(context)

    return [
        Companion(
            "Telegram bot",
            lambda c: c.telegram.token and not c.telegram.send_only and c.telegram,
            lambda: serve("frontends.telegram"),
        ),
        Companion("dashboard", lambda c: (web or c.web.enabled) and c.web, lambda: serve("frontends.web")),
        Companion("jobs", lambda c: bool(c.jobs), lambda: serve("jobs")),
    ]
