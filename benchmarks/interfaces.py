"""The CPU time of the dashboard's page and of the terminal UI, on the state that `benchmarks/month.py` builds.

python -m benchmarks.interfaces [--only page terminal] [--agents 3 50 500]
"""

import argparse
import asyncio
import os
import shutil
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import cycle

from benchmarks import month
from benchmarks.scratch import scratch
from detectors import State
from tests.real.conftest import QUIET
from tests.support.waiting import eventually
from tests.terminal.support import opened
from tests.web.visitor import free_port
from watcher.common import paths
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.frontends.web import address, credentials
from watcher.frontends.web.serve import serve
from watcher.operations.client import open_client
from watcher.store import agents, events

_IDLE = 15
_CHANGES = 5


def changes(db):
    """Each step stores that the first agent has begun or ended a turn, and gives the word for its state."""
    agent = agents.load(db)[0]
    for state in cycle((State.WORKING, State.IDLE)):
        now = time.time()
        agents.save(db, replace(agent, memory=replace(agent.memory, state=state, since=now)))
        for kind in (events.STATE, events.KEYS):
            events.add(db, events.Entry(now, agent.id, agent.session, agent.kind, kind, state.value, name=agent.name))
        yield state.title()


def in_ms(seconds):
    return f"{statistics.median(seconds) * 1000:,.0f} ms"


@contextmanager
def dashboard():
    """Served from a thread, with no watcher around it. Gives its sign-in link."""
    with paths.config_file().open("a") as config:
        config.write(f"\n[web]\nport = {free_port()}\n")
    live_config, loop = LiveConfig(), asyncio.new_event_loop()

    async def until_cancelled():
        with suppress(asyncio.CancelledError), open_client(live_config) as client:
            await serve(client, live_config)

    link = address.sign_in_link(live_config.config.web, credentials.current().token)
    task = loop.create_task(until_cancelled())
    (thread := threading.Thread(target=loop.run_until_complete, args=[task])).start()
    try:
        yield link
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()


def page(db):
    """What the page's own thread uses in Chromium."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with dashboard() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET, env={"PATH": os.environ["PATH"]})
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def used_once(script):
            """Polled slowly, since the polling runs in that thread too."""
            while not tab.evaluate(script):
                time.sleep(0.1)
            tab.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
            return next(
                m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
            )

        tab.goto(link, timeout=120_000)
        opening = before = used_once(
            "Boolean(document.querySelector('.lane-name') && document.querySelector('.agent'))"
        )
        changing, steps = [], changes(db)
        for _ in range(_CHANGES):
            after = used_once(f"document.getElementById('state').textContent === '{next(steps)}'")
            changing.append(after - before)
            before = after
        started = time.monotonic()
        time.sleep(_IDLE)
        idle = (used_once("true") - before) / (time.monotonic() - started)
    return {"Opening": in_ms([opening]), "An agent's change": in_ms(changing), "At rest, of a core": f"{idle:.1%}"}


async def _terminal(db):
    async def timed(act, seen):
        started = time.process_time()
        act()
        await eventually(seen)
        await terminal.pilot.pause(0.05)
        return time.process_time() - started

    async def changing():
        def change():
            next(steps)
            terminal.app.reload()

        overview, taken = terminal.app.overview, []
        for _ in range(_CHANGES):
            taken.append(await timed(change, lambda was=overview.readings: overview.readings > was))
        return in_ms(taken)

    steps, started = changes(db), time.process_time()
    async with opened() as terminal:
        await terminal.sees("agent0")
        found = {"Opening, after the imports": in_ms([time.process_time() - started])}
        found["An agent's change"] = await changing()
        found["A key"] = in_ms([await timed(lambda key=key: terminal.press(key), lambda: True) for key in "jjkjk"])
        started, since = time.process_time(), time.monotonic()
        await asyncio.sleep(_IDLE)
        found["At rest, of a core"] = f"{(time.process_time() - started) / (time.monotonic() - since):.1%}"
        for tab, words in (("jobs", "ob"), ("backlog", "Tidy part"), ("history", "Keys sent")):
            took = await timed(
                lambda: terminal.press("tab"), lambda t=tab, w=words: terminal.app.tab == t and w in terminal.text
            )
            found[f"Opening {tab.title()}"] = in_ms([took])
            found[f"A change, in {tab.title()}"] = await changing()
    return found


def terminal(db):
    """At 80 by 24, under Textual's pilot."""
    return asyncio.run(_terminal(db))


def main():
    parts = {part.__name__: part for part in (page, terminal)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=[*parts])
    parser.add_argument("--agents", nargs="+", type=int, default=[3, 50, 500])
    options = parser.parse_args()
    columns = []
    for count in options.agents:
        with scratch():
            month.build(count)
            with open_context() as context:
                month.seem_watched(context.db)
                columns.append(
                    {(name, row): cell for name in options.only for row, cell in parts[name](context.db).items()}
                )
    print("| | |", " | ".join(f"{count} agents" for count in options.agents), "|")
    print("|---" * (len(columns) + 2) + "|")
    for row in columns[0]:
        print("|", " | ".join([*row, *(column[row] for column in columns)]), "|")


if __name__ == "__main__":
    main()
