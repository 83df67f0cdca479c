import asyncio
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.support.waiting import until
from watcher.config.live import LiveConfig
from watcher.frontends.telegram.serve import serve
from watcher.operations.client import open_client


@pytest.fixture
def bot_alone(world, telegram):
    """Runs the bot in this process, with no watcher, so that a test can shorten its waits."""

    @contextmanager
    def running(**settings):
        world.configure(telegram, telegram=settings)
        started = []

        async def main():
            started.append((asyncio.get_running_loop(), asyncio.current_task()))
            live_config = LiveConfig()
            with open_client(live_config, host_socket=world.socket) as client, suppress(asyncio.CancelledError):
                await serve(client, live_config)

        thread = threading.Thread(target=asyncio.run, args=[main()], daemon=True)
        thread.start()
        [(loop, task)] = until(lambda: started)
        try:
            yield
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join(10)
        assert not thread.is_alive()

    return running
