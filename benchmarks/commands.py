"""How long the commands take, in bare Python starts, with Telegram configured and a watcher running.

python -m benchmarks.commands [--only commands statusline] [--agents 1 50 500] [--runs 7] [--cpu]
"""

import argparse
import itertools
import json
import resource
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

from benchmarks.farm import PANESITTER, farm
from benchmarks.scratch import scratch
from tests.records.files import said
from watcher.common import paths
from watcher.operations.init import claude_settings
from watcher.store import usage_feed

COMMANDS = (
    "status",
    "status --json",
    "status --short",
    "send agent0 hello",
    "queue list",
    "last agent0",
    "next",
    "quota",
    "pause agent0",
    "history",
    "report",
    "jobs list",
    "backlog list",
    "--help",
)


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def once(clock, command, stdin=b""):
    started = clock()
    subprocess.run(command, input=stdin, check=True, capture_output=True)
    return clock() - started


def bare_starts(options, command, stdin=bytes):
    """Each run is taken in turn with a bare start, so that both meet the same load."""
    clock = cpu_of_children if options.cpu else time.perf_counter
    once(clock, command, stdin())  # writes any .pyc that is missing
    pairs = [(once(clock, [sys.executable, "-c", "pass"]), once(clock, command, stdin())) for _ in range(options.runs)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    return f"{ours / bare:.1f}"


def column(options, count):
    with farm(count) as panes, panes.watcher():
        next(iter(panes.records.values())).holds(said("The parser is fixed.", at=time.time()))
        with closing(sqlite3.connect(paths.state_file())) as db:
            while db.execute("SELECT count(*) FROM agents WHERE state = 'idle'").fetchone()[0] < count:
                time.sleep(0.2)
        return [bare_starts(options, [PANESITTER, *command.split()]) for command in COMMANDS]


def commands(options):
    columns = [column(options, count) for count in options.agents]
    print("| Command |", " | ".join(f"{count} agent{'s' * (count > 1)}" for count in options.agents), "|")
    print("|---" * (len(columns) + 1) + "|")
    for command, *cells in zip(COMMANDS, *columns, strict=True):
        print(f"| `{command}` |", " | ".join(cells), "|")


def statusline(options):
    """Every run has news to write, into a feed that holds a week of responses from 200 sessions."""
    now, turns = time.time(), itertools.count(1)
    resets = {"five_hour": now + 3600, "seven_day": now + 86400}

    def payload():
        turn = next(turns)
        limits = {window: {"used_percentage": 50 + turn / 10, "resets_at": at} for window, at in resets.items()}
        return json.dumps({"cost": {"total_api_duration_ms": turn}, "rate_limits": limits}).encode()

    with scratch():
        for turn in range(2000):
            report = usage_feed.Report(turn, {window: (turn / 40, at) for window, at in resets.items()})
            usage_feed.record(
                usage_feed.account_of(), f"{turn % 200:042}", report, clock=partial(float, now - (2000 - turn) * 300)
            )
        lines = {
            "`statusline`": (PANESITTER, "statusline"),
            "`statusline -- cat`": (PANESITTER, "statusline", "--", "cat"),
            "As `init` installs it around `cat`": ("sh", "-c", claude_settings.with_feed("cat", PANESITTER)),
        }
        print("| Command | Bare starts |\n|---|---|")
        for name, command in lines.items():
            print(f"| {name} | {bare_starts(options, command, payload)} |")


def main():
    parts = {part.__name__: part for part in (commands, statusline)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=[*parts])
    parser.add_argument("--agents", nargs="+", type=int, default=[1, 50, 500])
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="CPU time in place of wall time, for a busy machine")
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
