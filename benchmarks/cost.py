"""What the installed watcher costs, beside a baseline and claudekeeper.

python -m benchmarks.cost [--only cpu latency soak dashboard] [--panes 1 50 500] [--claudekeeper PROGRAM]
"""

import argparse
import itertools
import json
import math
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import closing, contextmanager, nullcontext

import psutil

from benchmarks.browser import browsing
from benchmarks.farm import REAL_AGENTS, farm
from watcher.common import paths

MB = 1024 * 1024
_NEXT_STATE = {"idle": "working", "working": "limited", "limited": "idle"}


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


def cost_of_polling(panes, looks, unwatched):
    """CPU ms a second for one capture-pane each: this thread, the tmux clients and the server's extra work."""

    def used():
        return time.thread_time() + sum(os.times()[2:4]) + cpu_of(panes.server)

    before = used()
    took = paced(looks, lambda: [panes.lab.tmux("capture-pane", "-p", "-t", pane) for pane in panes.ttys])
    return (used() - before - unwatched * took) / looks * 1000


def cost_of_running(process, panes, seconds, unwatched, each_second=lambda: None):
    """CPU ms a second: the process, its children and the server's extra work."""
    time.sleep(15)  # start-up is left out
    before = cpu_of(process.pid) + cpu_of(panes.server)
    took = paced(seconds, each_second)
    return (cpu_of(process.pid) + cpu_of(panes.server) - before - unwatched * took) / took * 1000


@contextmanager
def claudekeeper(program, panes):
    variables = os.environ | {"CLAUDEKEEPER_TMUX_SOCKET_PATH": panes.lab.socket}
    subprocess.run([program, "watch", "on"], env=variables, check=True, capture_output=True)
    with subprocess.Popen([program, "daemon"], env=variables) as process:
        try:
            yield process
        finally:
            process.terminate()


def stamps():
    return {file: file.stat().st_mtime_ns for file in paths.state_folder().glob("*") if "shm" not in file.name}


def cpu_row(count, busy, options):
    seconds, rival = options.seconds, None
    with farm(count) as panes, panes.busy(busy):
        time.sleep(5)  # for tmux to finish with its new windows
        before = cpu_of(panes.server)
        took = paced(20 if busy else 0, lambda: None)
        unwatched = (cpu_of(panes.server) - before) / took if busy else 0
        baseline = cost_of_polling(panes, max(3, min(seconds, 15, 1000 // count)), unwatched)
        if options.claudekeeper and not busy:
            with claudekeeper(options.claudekeeper, panes) as daemon:
                rival = cost_of_running(daemon, panes, min(seconds, 120), unwatched)
        with panes.watcher() as watcher:
            seen = []
            ours = cost_of_running(watcher, panes, seconds, unwatched, lambda: seen.append(stamps()))
            with closing(sqlite3.connect(paths.state_file())) as db:
                states = Counter(state for (state,) in db.execute("SELECT state FROM agents"))
        assert states == +Counter(working=busy, idle=count - busy), states
    writes = sum(earlier != later for earlier, later in itertools.pairwise(seen))
    against_rival = (f"{rival:.2f}", f"1/{rival / ours:.1f}") if rival else ("", "")
    cells = count, busy, f"{ours:.2f}", f"{baseline:.1f}", f"1/{baseline / ours:.1f}", *against_rival, writes
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cpu(options):
    print("| Panes | Working | panesitter | Baseline | Share | claudekeeper | Share | Seconds with a write |")
    print("|---|---|---|---|---|---|---|---|")
    for count in options.panes:
        for busy in [count // 10 or 1] if options.load == "working" else [0] if options.load else [0, count // 10 or 1]:
            cpu_row(count, busy, options)


def latency(options):
    """Agents go round from idle to work to a limit. Also the memory, after those stops and their alerts."""
    chance, delays = random.Random(0), defaultdict(list)
    with farm(50) as panes, panes.busy(5):
        states, waiting, next_at = dict.fromkeys([*panes.ttys][5:], "idle"), {}, {}
        for pane in [*states][::2]:
            panes.without_records(pane)
        with panes.watcher() as watcher, closing(sqlite3.connect(paths.state_file())) as db:
            while sum(map(len, delays.values())) < options.changes:
                for pane, state in states.items():
                    if next_at.setdefault(pane, time.monotonic() + chance.uniform(1, 25)) < time.monotonic():
                        states[pane], next_at[pane] = _NEXT_STATE[state], math.inf
                        waiting[pane] = _change(panes, pane, state, chance), time.monotonic()
                known = dict(db.execute("SELECT record ->> 'pane', state FROM agents"))
                for pane in [pane for pane in waiting if known.get(pane) == states[pane]]:
                    kind, since = waiting.pop(pane)
                    delays[kind].append(time.monotonic() - since)
                    del next_at[pane]
                time.sleep(0.01)
            memory = psutil.Process(watcher.pid).memory_info().rss / MB
    print("| Change | How many | Median, s | 99% within, s |\n|---|---|---|---|")
    for kind, measured in {"Any": [*itertools.chain(*delays.values())], **delays}.items():
        cuts = statistics.quantiles(measured, n=100, method="inclusive")
        print(f"| {kind} | {len(measured)} | {cuts[49]:.2f} | {cuts[98]:.2f} |")
    print(f"Resident memory, 50 panes, after stops and alerts: {memory:.1f} MB")


def _change(panes, pane, state, chance):
    """Returns what kind of change it was."""
    has_records = pane in panes.records
    if _NEXT_STATE[state] == "working":
        panes.work(pane, chance.choice([rate for rate, records in REAL_AGENTS if records == has_records]))
    else:
        panes.paint(pane, _NEXT_STATE[state], chance.randrange(1000))
    if state != "working":
        return "On a still screen"
    return f"A working agent stops, {'with' if has_records else 'without'} a session file"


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
    parser.add_argument("--panes", nargs="+", type=int, default=[1, 50, 500])
    parser.add_argument("--load", choices=["idle", "working"], help="by default, both")
    parser.add_argument("--claudekeeper", help="the path of its program, to measure it beside ours")
    parser.add_argument("--changes", type=int, default=450)
    parser.add_argument("--seconds", type=int, default=300, help="300 takes in one of the periodic full looks")
    parser.add_argument("--sweeps", type=int, default=100_000)
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
