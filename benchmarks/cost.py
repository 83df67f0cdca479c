"""What the installed watcher costs, beside a baseline and the floor.

python -m benchmarks.cost [--only cpu latency soak dashboard] [--panes 1 10 50 500] [--seconds 120]
"""

import argparse
import itertools
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import nullcontext

import psutil

from benchmarks.browser import browsing
from benchmarks.farm import farm
from watcher.common import paths

MB = 1024 * 1024


def own_cpu_of(pid):
    return time.clock_gettime((~pid << 3) | 2)


def cpu_of(pid):
    """Seconds used by a process and the children that it has waited for."""
    times = psutil.Process(pid).cpu_times()
    return own_cpu_of(pid) + times.children_user + times.children_system


def paced(seconds, each_second):
    started = time.monotonic()
    for second in range(1, seconds + 1):
        each_second()
        time.sleep(max(0, started + second - time.monotonic()))
    return time.monotonic() - started


def cost_of_polling(panes, commands, looks, unwatched):
    """CPU ms a look: this thread, the tmux clients and the server, less what the server spends on its panes anyway."""

    def used():
        return time.thread_time() + sum(os.times()[2:4]) + cpu_of(panes.server)

    before = used()
    took = paced(looks, lambda: [panes.lab.tmux(*command) for command in commands])
    return (used() - before - unwatched * took) / looks * 1000


def stamps():
    return {file: file.stat().st_mtime_ns for file in paths.state_folder().glob("*") if "shm" not in file.name}


def cpu_row(count, busy, seconds):
    with farm(count) as panes, panes.busy(busy):
        before = cpu_of(panes.server)
        took = paced(10, lambda: None)
        unwatched = (cpu_of(panes.server) - before) / took
        captures = [("capture-pane", "-p", "-t", pane) for pane in panes.ttys]
        baseline = cost_of_polling(panes, captures, max(5, min(seconds, 15, 1000 // count)), unwatched)
        floor = cost_of_polling(
            panes, [("list-panes", "-a", "-F", "#D #{window_activity}")], min(seconds, 30), unwatched
        )
        with panes.watcher() as watcher:
            time.sleep(5)  # start-up is not part of a look
            seen = [stamps()]
            before = cpu_of(watcher.pid) + cpu_of(panes.server)
            took = paced(seconds, lambda: seen.append(stamps()))
            ours = (cpu_of(watcher.pid) + cpu_of(panes.server) - before - unwatched * took) / took * 1000
        writes = sum(earlier != later for earlier, later in itertools.pairwise(seen))
        overruns = paths.log_file().read_text().count("overran")
    cells = [
        count,
        busy,
        f"{ours:.1f}",
        f"{baseline:.1f}",
        f"1/{baseline / ours:.1f}",
        f"{floor:.1f}",
        overruns,
        writes,
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cpu(options):
    print("| Panes | Busy | panesitter, ms | Baseline, ms | Share | Floor, ms | Overruns | Seconds with a write |")
    print("|---|---|---|---|---|---|---|---|")
    for count in options.panes:
        for busy in (0, max(1, count // 10)):
            cpu_row(count, busy, options.seconds)


def latency(options):
    """Also the memory, once stops have loaded the date parser and alerts the Telegram library."""
    chance, delays = random.Random(0), []
    with farm(50) as panes, panes.busy(5), panes.watcher() as watcher:
        db = sqlite3.connect(paths.state_file())
        states, waiting = dict.fromkeys([*panes.ttys][5:], "idle"), {}
        while len(delays) < 300:
            if chance.random() < 0.1 and (pane := chance.choice([*states])) not in waiting:
                states[pane] = "limited" if states[pane] == "idle" else "idle"
                panes.paint(pane, states[pane], len(delays))
                waiting[pane] = time.monotonic()
            known = dict(db.execute("SELECT record ->> 'pane', state FROM agents"))
            delays += [time.monotonic() - waiting.pop(p) for p in [*waiting] if known.get(p) == states[p]]
            time.sleep(0.02)
        memory = psutil.Process(watcher.pid).memory_info().rss / MB
    cuts = statistics.quantiles(delays, n=100, method="inclusive")
    print(f"Change to state known, {len(delays)} changes: median {cuts[49]:.2f} s, 99% {cuts[98]:.2f} s")
    print(f"Resident memory, 50 panes, after stops and alerts: {memory:.1f} MB")


def soak(options, browser=nullcontext):
    chance = random.Random(0)
    with farm(50) as panes:

        def stop_or_resume(tick):
            for pane in chance.sample([*panes.ttys], 15):
                panes.paint(pane, chance.choice(["limited", "working", "idle"]), tick)

        with panes.repeating(stop_or_resume, 4), browser(panes):
            command = [sys.executable, "-m", "benchmarks.soak", panes.lab.socket, str(options.sweeps)]
            samples = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        alerts = len(panes.telegram.sent) + len(panes.telegram.edits)
    print(f"Soak, {options.sweeps:,} sweeps, {alerts:,} messages and edits. After each tenth:")
    print("  MB resident:", ", ".join(f"{size / MB:.1f}" for size, _ in samples))
    print("  Python's live allocations:", ", ".join(str(blocks) for _, blocks in samples))


def dashboard(options):
    """The soak again, with a page open."""
    soak(options, browser=browsing)


def main():
    parts = {part.__name__: part for part in (cpu, latency, soak, dashboard)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=[*parts])
    parser.add_argument("--panes", nargs="+", type=int, default=[1, 10, 50, 500])
    parser.add_argument("--seconds", type=int, default=120, help="120 takes in one of the periodic full looks")
    parser.add_argument("--sweeps", type=int, default=100_000)
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
