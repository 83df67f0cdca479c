"""The CPU time of reading a long history, in bare Python starts. `benchmarks/month.py` builds the state.

python -m benchmarks.history [--agents 50 500] [--runs 3]
"""

import argparse
import asyncio
import statistics
import sys
import time
from types import SimpleNamespace

from benchmarks import month
from benchmarks.commands import bare_starts, cpu_of_children, once
from benchmarks.farm import PANESITTER
from benchmarks.scratch import scratch
from watcher.common.times import DAY, HOUR
from watcher.frontends.telegram import report as bot
from watcher.frontends.web import boards, details, views
from watcher.frontends.web.feed import _cleaned_message, _message
from watcher.frontends.web.text import cleaned
from watcher.loop import upkeep
from watcher.operations import agents
from watcher.operations.client import open_client
from watcher.store.database import transaction

COMMANDS = ("history", "history --since 30d", "history agent7", "report", "report --since 30d")


async def first_load(client):
    """Every view that a page is sent when it opens."""
    statuses = await client.run(agents.list_agents())
    _message("history", await views.past_day(client))
    for view in (
        views.overview(client, statuses),
        views.recent_events(client, statuses[0].id),
        views.scheduled(client),
        views.gauge(client),
        boards.summaries(client),
    ):
        await _cleaned_message("", view)


async def fetched(view):
    _message("", cleaned(await view))


async def tidy(client):
    """Each time, another hour has grown too old."""
    tidy.hours = getattr(tidy, "hours", 0) + 1
    with transaction(db := client.context.db):
        for table in upkeep.PRUNED:
            table.prune(db, time.time() - 30 * DAY + tidy.hours * HOUR)


IN_THE_WATCHER = {
    "Dashboard: all that a page is sent as it opens": first_load,
    "Dashboard: the report": lambda client: fetched(details.whole_report(client, {"hours": 24})),
    "Dashboard: all of an agent's activity": lambda client: fetched(details.activity(client, 2, {})),
    "Dashboard: 686 landed cards": lambda client: fetched(boards.cards(client, {"board": 1, "state": "landed"})),
    "`/report`": lambda client: bot.report(SimpleNamespace(client=client), ""),
    "`/report 30d`": lambda client: bot.report(SimpleNamespace(client=client), "30d"),
    "The hourly tidy-up": tidy,
}


def in_process(options, work, client):
    def cpu():
        started = time.process_time()
        asyncio.run(work(client))
        return time.process_time() - started

    cpu()  # imports what it needs
    pairs = [(once(cpu_of_children, [sys.executable, "-c", "pass"]), cpu()) for _ in range(options.runs)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    return f"{ours / bare:.1f}"


def column(options, count):
    with scratch():
        month.build(count)
        started = time.process_time()
        with open_client() as client:
            migration = f"{time.process_time() - started:.1f} s"
            month.seem_watched(client.context.db)
            return [
                *(bare_starts(options, [PANESITTER, *command.split()]) for command in COMMANDS),
                *(in_process(options, work, client) for work in IN_THE_WATCHER.values()),
                migration,
            ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="+", type=int, default=[50, 500])
    parser.add_argument("--runs", type=int, default=3)
    parser.set_defaults(cpu=True)
    options = parser.parse_args()
    columns = [column(options, count) for count in options.agents]
    print("| |", " | ".join(f"{count} agents, {count * month.TURNS:,} turns" for count in options.agents), "|")
    print("|---" * (len(columns) + 1) + "|")
    names = [*(f"`{command}`" for command in COMMANDS), *IN_THE_WATCHER, "The migration from schema 5, once"]
    for row in zip(names, *columns, strict=True):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
