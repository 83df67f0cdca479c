import asyncio
import socket
from contextlib import suppress

import pytest

from tests.support.waiting import eventually
from tests.web.visitor import free_port, visiting
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.frontends.web.serve import serve
from watcher.operations.calls import LocalClient


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def context(world, port, blank_state):
    world.configure(web={"port": port})
    with open_context(LiveConfig()) as context:
        yield context


@pytest.fixture
def client(context):
    return LocalClient(context)


@pytest.fixture
async def stranger(context, client, port):
    """Visits a dashboard that runs in the test's own process, with no watcher."""
    server = asyncio.create_task(serve(client, context.live_config))
    await eventually(lambda: server.done() or listens(port))
    async with visiting(port) as visitor:
        yield visitor
    server.cancel()
    with suppress(asyncio.CancelledError):
        await server


@pytest.fixture
async def owner(stranger):
    await stranger.sign_in()
    return stranger
