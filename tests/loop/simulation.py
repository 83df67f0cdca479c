"""The real loop, policy, detectors, store and outbox, on a made-up machine whose time passes at once."""

import asyncio
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import tomlkit

from detectors import Detector
from notifiers import Notifier
from tests.loop.fake_kernel import FakeKernel
from tests.support import virtual_time
from watcher.alerts.destinations import Destination
from watcher.common import paths
from watcher.config.live import LiveConfig
from watcher.loop.machine import Machine
from watcher.loop.watcher import Watcher
from watcher.observe.records.conversation import Conversation
from watcher.observe.sources import Sources
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.policy.quota import Account
from watcher.store import agents, prompts, requests
from watcher.store.opening import open_database
from watcher.tmux.panes import Capture, Listing, Pane
from watcher.tmux.receipts import Receipt
from watcher.wording import say

START = 1_800_000_000
_RULE = "─" * 80


class FakeAgent:
    """Draws a little of what Claude Code draws. Each prompt ends in the next of `replies`, or else in an answer."""

    def __init__(self, simulation, session, number, conversation=None):
        self.conversation, self.began = conversation, None
        self.session, self.pane_id, self.pid = session, f"%{number}", 1000 + number
        self.replies, self.prompts, self.rows = [], [], []
        self.draft, self.working, self.in_front, self.in_mode = "", False, True, False
        self.ended, self.account = False, "/accounts/main"
        self.writes_to, self._window = self.tty, [self]
        self._simulation = simulation
        self._printed_at = simulation.now

    def print(self, *rows, working=False):
        self.rows += rows
        self.working, self._printed_at = working, self._simulation.now
        self._simulation.kernel.change(self.writes_to)

    def hit_limit(self, seconds):
        self.print("❯ do the task", self._simulation.limit(seconds))

    def submit(self, text):
        self.prompts.append((round(self._simulation.now - START), text))
        self.print(f"❯ {text}", working=True)
        reply = self.replies.pop(0) if self.replies else f"● Answer {len(self.prompts)}."
        asyncio.get_running_loop().call_later(2, self.print, "", reply, "")

    def split_from(self, other):
        self.session, self._window = other.session, other._window
        self._window.append(self)

    @property
    def pane(self):
        activity = int(max(each._printed_at for each in self._window))
        seen = self.pane_id, self.pid, activity, "80x24", False, self.in_mode, False, self.session
        return Pane(*seen, tty=self.tty)

    @property
    def tty(self):
        return f"tty{self.pid}"

    @property
    def screen(self):
        spinner, hint = (["", "✻ Working…", ""], "esc to interrupt") if self.working else ([], "? for shortcuts")
        box = [_RULE, f"❯\xa0{self.draft}", _RULE, "" if self.draft else f"  {hint}"]
        return "\n".join([*self.rows[-14:], *spinner, *box]) + "\n"


@dataclass(frozen=True)
class FakeProcess:
    agent: FakeAgent
    detector: Detector
    identity: str
    conversation_since = None
    host = ""

    def read_by(self, detectors):
        return FakeProcess(self.agent, detectors["claude"], self.identity)

    def in_front(self, table):
        return self.agent.in_front

    def alive(self):
        return not self.agent.ended

    def cwd(self):
        return "/project"


class FakeHost:
    """Stands for the panes, the process table, the agents' records and the keyboard."""

    def __init__(self):
        self.agents = {}
        self.server = "1/1"
        self.captured, self.listings, self._listing = [], 0, None
        self.fault = None
        self.capture_takes = 0

    async def listing(self, preferred_sessions):
        self.listings += 1
        if self.fault:
            raise self.fault
        listing = Listing(self.server, {pane_id: agent.pane for pane_id, agent in self.agents.items()}, {})
        self._listing = self._listing if listing == self._listing else listing
        return self._listing

    async def capture(self, pane_ids, history=0):
        self.captured += pane_ids
        await asyncio.sleep(self.capture_takes)
        if self.fault:
            raise self.fault
        return {each: Capture(self.agents[each].screen, False, None, False) for each in pane_ids}

    def has_unread_input(self, tty):
        return False

    def find_agent(self, pid, detectors):
        claude = next(detector for detector in detectors if detector.name == "claude")
        found = (agent for agent in self.agents.values() if agent.pid == pid and agent.in_front)
        return next((FakeProcess(agent, claude, f"{pid}/{pid}") for agent in found), None)

    def read(self, process, earlier, wanted):
        agent = process.agent
        return agent.conversation and Conversation(
            agent.conversation, None, transcript=Path("log"), began=agent.began, stamps=(None, (1, 1))
        )

    def account_of(self, process, known):
        return Account("claude", process.agent.account)

    def have_changed(self, known, just_read, heard):
        return False

    def prompts_since(self, kind, transcript, moment):
        return (), False

    def exchanges_since(self, kind, transcript, moment):
        return []

    def exists(self, pid):
        return any(agent.pid == pid for agent in self.agents.values())

    async def press(self, agent, facts, press):
        assert press.move is Move.SUBMIT
        await asyncio.sleep(0.3)
        self.agents[agent.pane].submit(press.text)
        return Receipt(Outcome.DONE)


class Phone(Notifier):
    def __init__(self):
        self.messages = []
        self.reply_takes = 0

    async def send(self, message):
        self.messages.append(f"{message.title}\n{message.body}")
        await asyncio.sleep(self.reply_takes)


class Simulation:
    """The `sim` fixture. Settings are the defaults, unless `configure` lays others over them."""

    def __init__(self, began=START):
        self._began = began
        self.host, self.phone = FakeHost(), Phone()
        self.kernel = FakeKernel(self.host)
        self.db = open_database(paths.state_file())
        self.slept = 0
        self._runner = virtual_time.runner()
        self._numbers = count()
        self._watcher = self._task = None

    @property
    def now(self):
        return self._began + self._runner.get_loop().time() + self.slept

    def limit(self, seconds):
        return f"  ⎿  \x1b[38;5;211mClaude AI usage limit reached|{int(self.now + seconds)}\x1b[0m"

    def agent(self, session="work", conversation=None):
        agent = FakeAgent(self, session, next(self._numbers), conversation)
        self.host.agents[agent.pane_id] = agent
        self.kernel.change("/dev/pts")
        return agent

    def restart_agents(self, *conversations, new_server):
        """New processes, in panes with the old ids."""
        old, self.host.agents = list(self.host.agents.values()), {}
        self.host.server = "2/2" if new_server else self.host.server
        for before, conversation in zip(old, conversations, strict=True):
            before.in_front, before.ended = False, True
            agent = self.host.agents[before.pane_id] = FakeAgent(
                self, before.session, next(self._numbers), conversation
            )
            agent.pane_id = before.pane_id
        return list(self.host.agents.values())

    def configure(self, **tables):
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_text(tomlkit.dumps(tables))

    def start(self):
        host = self.host
        sources = Sources(host, lambda: host, host, self.kernel.file_watch, lambda: self.kernel)
        tmux = SimpleNamespace(socket="socket")
        machine = Machine(tmux, sources, host, lambda: self.now, lambda config: [Destination("phone", self.phone)])
        self._own_db = open_database(paths.state_file())
        self._watcher = Watcher(machine, self._own_db, LiveConfig())
        self._task = self._runner.get_loop().create_task(self._watcher.run())
        return self.wait(0.1)

    def wait(self, seconds):
        self._runner.run(asyncio.sleep(seconds))
        if self._task and self._task.done():
            self._task.result()
        return self

    def stop(self):
        if self._task:
            self._watcher.stop()
            self._runner.run(asyncio.wait_for(self._task, 60))
            self._own_db.close()
            self._task = None
        return self

    def close(self):
        self.stop()
        self._runner.close()
        self.db.close()

    def stored(self, agent):
        place = self.host.server, agent.pane_id
        return next((each for each in agents.load(self.db) if (each.server, each.pane) == place), None)

    def why(self, agent):
        return say(self.stored(agent).memory.why)

    def queue(self, agent, text):
        prompts.add(self.db, self.stored(agent).id, text, "cli", self.now)

    def ask(self, agent, ask):
        requests.add(self.db, self.stored(agent).id, ask, self.now, None)
        return self.wait(1.1)

    def alerts(self, words):
        return [message for message in self.phone.messages if words in message]
