"""The watcher with no rest between sweeps. Prints its resident memory and live allocations after each tenth of them."""

import asyncio
import json
import logging
import sys

import psutil

from watcher.common import heap, paths
from watcher.common.logs import start_logging
from watcher.config.live import LiveConfig
from watcher.frontends.cli.watch import serve_front_end
from watcher.loop.machine import real_machine
from watcher.loop.watcher import Watcher
from watcher.operations.watch import background_tasks
from watcher.store.opening import open_database


async def main(socket, sweeps):
    samples = []

    class Restless(Watcher):
        done = 0

        async def _rest(self):
            await self.sweep()
            self.done += 1
            if self.done % (sweeps // 10) == 0:
                samples.append((psutil.Process().memory_info().rss, sys.getallocatedblocks()))
            if self.done == sweeps:
                self.stop()

    heap.share_between_threads()
    live_config = LiveConfig()
    start_logging(paths.log_file(), logging.ERROR)
    await Restless(
        real_machine(socket),
        open_database(paths.state_file()),
        live_config,
        background_tasks(live_config, socket, serve_front_end, web=False),
    ).run()
    print(json.dumps(samples))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
