"""The cut trial: is an alert lost, or a prompt doubled, when a link over real OpenSSH is cut?

For a longer one: tests/real/run -n 0 -s -k cuts --cuts 100

Prompts are sent from the hub all the while, and each round opens a permission dialog on the host. A third of the cuts
come at a random moment, which may be in a login; a third just after a prompt is sent; and a third just after an
alert arises.
"""

import asyncio
import random
import re
import time
from collections import Counter
from contextlib import closing, suppress

import psutil
import pytest

from tests.hosts.conftest import known_at_hub
from tests.support.waiting import eventually
from watcher.common import paths
from watcher.operations import queue
from watcher.operations.client import open_client
from watcher.operations.queue import SendMode, SendStatus
from watcher.store import hosts, prompts
from watcher.store.opening import open_database

pytestmark = [pytest.mark.real, pytest.mark.timeout(1800)]


class Trial:
    def __init__(self, ssh, far, world, telegram, cleanup, seed):
        self.ssh, self.telegram, self.random = ssh, telegram, random.Random(seed)
        self.victims = [ssh.clients, far.sshd.sessions, far.sshd.links]
        self.worker = far.agent("worker")
        self.worker.script(*({"answer": "Done.", "work": 0.1} for _ in range(2000)))
        self.askers = {far.agent(f"asker{number}"): None for number in range(3)}
        far.watch()
        world.watch(telegram, hosts=[far.entry])
        self.worker_id = known_at_hub("far/worker", state="idle").id
        self.hub_db = cleanup.enter_context(closing(open_database(paths.state_file())))
        with far.here():
            self.far_db = cleanup.enter_context(closing(open_database(paths.state_file())))
        self.sends, self.alerts = {}, []

    async def run(self, cuts):
        sending = asyncio.create_task(self.keep_sending())
        for number in range(cuts):
            await [self.at_random, self.at_a_prompt, self.at_an_alert][number % 3]()
            victims = await eventually(self.random.choice(self.victims), 90)
            clients = {*self.ssh.clients()}
            for process in victims:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            await eventually(lambda ended=clients: ended.isdisjoint(self.ssh.clients()))
        sending.cancel()
        await asyncio.gather(*self.sends.values())
        await eventually(lambda: self.is_linked() and not prompts.waiting(self.far_db), 120)
        with suppress(AssertionError):  # then it is counted as lost
            await eventually(lambda: not self.faults().total())
        await asyncio.sleep(2)  # for a double to show
        results = Counter(f"prompts {each.result().status}" for each in self.sends.values())
        results["unsure, and arrived"] = sum(
            self.sends[text].result().status is SendStatus.UNSURE for text in self.worker.prompts
        )
        return {"cuts": cuts, "alerts": len(self.alerts), **results, **self.faults()}

    def is_linked(self):
        return hosts.load(self.hub_db)["far"].linked

    async def at_random(self):
        await self.open_a_dialog()
        await asyncio.sleep(self.random.uniform(0, 4))

    async def at_a_prompt(self):
        await self.open_a_dialog()
        await self.get_one_through()
        self.send()
        await asyncio.sleep(self.random.uniform(0, self.random.choice([0.03, 0.4])))

    async def at_an_alert(self):
        await self.get_one_through()
        text, deadline = await self.open_a_dialog(), time.monotonic() + 30
        while not self.far_db.execute("SELECT 1 FROM hub_alerts WHERE instr(record, ?)", (text,)).fetchone():
            assert time.monotonic() < deadline, "the host has raised no alert"
            await asyncio.sleep(0.002)
        await asyncio.sleep(self.random.uniform(0, 0.17))  # the host's end looks every 0.15 s

    async def get_one_through(self):
        """Or no link would live long enough to report a prompt as taken."""
        await eventually(self.is_linked, 90)
        await self.send()

    async def open_a_dialog(self):
        """Each stays open until it is told, since an alert whose cause has passed is dropped."""

        def free():
            return [asker for asker, text in self.askers.items() if not text or text in self.told()]

        asker = (await eventually(free, 90, lambda: f"lost: {self.askers.values()}"))[0]
        del self.askers[asker]  # it goes last
        self.askers[asker] = text = f"touch alert{len(self.alerts)}.txt"
        self.alerts.append(text)
        asker.set(transcript=[])
        asker.show({"permission": text})
        return text

    def told(self):
        return Counter(text for sent in self.telegram.sent for text in {*re.findall(r"touch \S+txt", sent["plain"])})

    async def keep_sending(self):
        pace = random.Random(self.random.random())
        while True:
            self.send()
            await asyncio.sleep(pace.uniform(0.5, 3))

    def send(self):
        async def sent(text):
            with open_client() as client:
                return await client.run(queue.send(self.worker_id, text, "trial", SendMode.SEND))

        text = f"prompt {len(self.sends)}."
        self.sends[text] = asyncio.create_task(sent(text))
        return self.sends[text]

    def faults(self):
        told, got = self.told(), Counter(self.worker.prompts)
        results = {text: each.result() for text, each in self.sends.items()}
        return Counter(
            {
                "alerts lost": sum(not told[text] for text in self.alerts),
                "alerts doubled": told.total() - len(told),
                "prompts lost": sum(each.taken and not got[text] for text, each in results.items()),
                "prompts doubled": got.total() - len(got),
                "refused, yet arrived": sum(results[text].status is SendStatus.REFUSED for text in got),
            }
        )


def test_cuts_lose_no_alert_and_double_no_prompt(ssh, world, telegram, cleanup, request):
    trial = Trial(ssh, ssh.machine("far"), world, telegram, cleanup, seed=1)
    figures = asyncio.run(trial.run(request.config.getoption("--cuts")))
    print(figures)
    assert any(each.result().taken for each in trial.sends.values())
    assert +trial.faults() == {}
