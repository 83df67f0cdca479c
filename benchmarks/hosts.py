"""What other machines cost their hub, over real OpenSSH on loopback.

tests/real/run --module benchmarks.hosts [--hosts 5] [--agents 20] [--seconds 120] [--changes 300]
"""

import argparse
import os
import random
import sqlite3
import statistics
import subprocess
import time
from contextlib import ExitStack, closing

import psutil
import tomlkit

from benchmarks.cost import MB, own_cpu_of
from benchmarks.farm import PANESITTER, Farm
from benchmarks.scratch import scratch
from tests.real.openssh import OpenSsh
from tests.support.machines import Machine
from tests.support.telegram_mock import TelegramMock
from tests.support.waiting import until
from watcher.common import paths


class Watched:
    """A machine with a watcher at its default settings. One of its agents takes prompts."""

    def __init__(self, machine, agents, cleanup, hosts=None):
        """Only a hub, for which `hosts` is a list, has a bot."""
        self.machine, telegram = machine, cleanup.enter_context(TelegramMock())
        with machine.here():
            self.farm = Farm(machine, agents - 1, telegram)
            machine.agent("worker").script(*[{"answer": "Done.", "work": 0}] * 100)
            config = paths.config_file()
            tables = {} if hosts is None else tomlkit.loads(config.read_text()).unwrap() | {"hosts": hosts}
            config.write_text(tomlkit.dumps(tables))
            with (log := machine.home / "output").open("w") as output:
                self.watcher = subprocess.Popen([PANESITTER, "watch"], stdout=output, stderr=output)
            cleanup.enter_context(self.watcher)
            cleanup.callback(self.watcher.terminate)
            until(lambda: "attach=" in log.read_text(), 60, log.read_text)
            self.db = cleanup.enter_context(closing(sqlite3.connect(paths.state_file())))

    def run(self, *arguments):
        """Seconds by the clock, and of CPU."""
        started, used = time.perf_counter(), sum(os.times()[2:4])
        with self.machine.here():
            subprocess.run([PANESITTER, *arguments], check=True, capture_output=True)
        return time.perf_counter() - started, sum(os.times()[2:4]) - used


def idle(hub, alone, ssh, hosts, seconds):
    """`alone` is the same watcher with no hosts, measured at the same time."""
    sshd = hosts[0].machine.sshd
    groups = {
        "hub": [psutil.Process(hub.watcher.pid)],
        "watcher with no hosts": [psutil.Process(alone.watcher.pid)],
        "all ssh clients": ssh.clients(),
        "one host's link": sshd.links(),
        "one host's sshd session": sshd.sessions(),
    }

    def used():
        """Not the children's: both watchers run tmux alike, and that is counted in coarse ticks."""
        return {name: sum(own_cpu_of(each.pid) for each in group) for name, group in groups.items()}

    before = used()
    time.sleep(seconds)
    shares = {name: (after - before[name]) / seconds for name, after in used().items()}
    for name, group in groups.items():
        resident, own = (sum(getattr(each.memory_full_info(), kind) for each in group) / MB for kind in ("rss", "uss"))
        yield f"Idle, {name}: {shares[name]:.3%} of a core, {resident:.1f} MB resident, {own:.1f} MB of its own"
    yield f"The links cost the hub {shares['hub'] - shares['watcher with no hosts'] + shares['all ssh clients']:.3%}"


def latency(hub, hosts, changes):
    chance, delays = random.Random(0), []
    states = {(host, pane): "idle" for host in hosts for pane in host.farm.ttys}
    stored_at = {}
    while len(delays) < changes:
        if chance.random() < 0.03 and (agent := chance.choice([*states])) not in stored_at:
            states[agent], stored_at[agent] = "working" if states[agent] == "idle" else "idle", None
            agent[0].farm.paint(agent[1], states[agent], len(delays))
        for agent, since in [*stored_at.items()]:
            host, pane = agent
            wanted = "record ->> 'pane' = ? AND state = ?", (pane, states[agent])
            if not since:
                if host.db.execute(f"SELECT 1 FROM agents WHERE {wanted[0]}", wanted[1]).fetchall():
                    stored_at[agent] = time.monotonic()
            elif hub.db.execute(
                f"SELECT 1 FROM host_agents WHERE {wanted[0]} AND host = ?", (*wanted[1], host.machine.name)
            ).fetchall():
                delays.append(time.monotonic() - stored_at.pop(agent))
        time.sleep(0.005)
    cuts = statistics.quantiles(delays, n=100, method="inclusive")
    yield f"Host to hub, {len(delays)} changes: median {cuts[49]:.2f} s, 99% {cuts[98]:.2f} s, most {max(delays):.2f} s"


def commands(hub, alone, hosts):
    far = f"{hosts[0].machine.name}/worker"
    for there, here in (
        (["status"], ["status"]),
        (["send", far, "go on"], ["send", "worker", "go on"]),
        (["report"], ["report"]),
    ):
        rows = [(*hub.run(*there), *alone.run(*here)) for _ in range(5)]
        took, cpu, took_alone, cpu_alone = map(statistics.median, zip(*rows, strict=True))
        yield f"{there[0]}: {took:.2f} s, {cpu:.2f} s of CPU; with no hosts {took_alone:.2f} s, {cpu_alone:.2f} s"


def measure(options, home, cleanup):
    ssh = OpenSsh(home, cleanup)
    hosts = [Watched(ssh.machine(f"host{number}"), options.agents, cleanup) for number in range(options.hosts)]
    hub = Watched(Machine(home / "hub", cleanup), 2, cleanup, [each.machine.entry for each in hosts])
    alone = Watched(Machine(home / "alone", cleanup), 2, cleanup, [])
    until(
        lambda: hub.db.execute("SELECT count(*) FROM host_agents").fetchall() == [(len(hosts) * options.agents,)], 120
    )
    time.sleep(15)  # start-up is not part of being idle
    yield from idle(hub, alone, ssh, hosts, options.seconds)
    yield from latency(hub, hosts, options.changes)
    yield from commands(hub, alone, hosts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"hosts": 5, "agents": 20, "seconds": 120, "changes": 300}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with scratch() as lab, ExitStack() as cleanup:
        for line in measure(options, lab.home, cleanup):
            print(line, flush=True)


if __name__ == "__main__":
    main()
