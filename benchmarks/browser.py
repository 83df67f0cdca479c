"""Stands in for an open dashboard page, which reloads and shows another agent every few seconds."""

import asyncio
from contextlib import contextmanager, suppress

import aiohttp

from tests.web.visitor import free_port, visiting
from watcher.common import paths


async def look(port, number):
    async with visiting(port) as visitor:
        await visitor.sign_in()
        live = await visitor.live()
        agents = (await live.next("overview", lambda view: view["agents"]))["agents"]
        await live.socket.send_json({"show": agents[number % len(agents)]["id"]})
        with suppress(TimeoutError):
            async with asyncio.timeout(5):
                async for _ in live.socket:
                    pass


@contextmanager
def browsing(panes):
    port, visits = free_port(), []
    with paths.config_file().open("a") as config:
        config.write(f"\n[web]\nenabled = true\nport = {port}\n")

    def visit(number):
        with suppress(aiohttp.ClientConnectionError, aiohttp.WSMessageTypeError):  # the watcher is starting or stopping
            asyncio.run(look(port, number))
            visits.append(number)

    with panes.repeating(visit, 0.2):
        yield
    print(f"With the dashboard open, and loaded {len(visits):,} times:")
