"""A real hub and the real ends of its links in one process. Only `ssh` is a stand-in, and it can be made to fail."""

import asyncio
import json
import os
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace

import tomlkit

from notifiers import Notifier
from tests.support.waiting import eventually
from watcher import __version__
from watcher.alerts.destinations import Destination
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.context import Context
from watcher.hosts import connection, link, protocol, serve
from watcher.operations import link as host_end
from watcher.operations.client import RoutingClient
from watcher.policy.actions import Alert, Event
from watcher.store import agents, hosts, hubs, watchers
from watcher.store.opening import open_database
from watcher.wording import say


def beat(db, pid=os.getpid(), overdue_after=3600):  # noqa: B008
    watchers.beat(db, watchers.Heartbeat("socket", pid, __version__, time.time(), overdue_after))


class Phone(Notifier):
    def __init__(self):
        self.sent, self.edited = [], []

    async def send(self, message):
        self.sent.append(message)
        return str(len(self.sent))

    async def edit(self, receipt, message):
        self.edited.append(message)

    @property
    def titles(self):
        return [message.title for message in self.sent]


class Login:
    """Stands for an `ssh` process, and for the standard output of the command that it runs."""

    returncode = 255  # so that nothing is killed

    def __init__(self, far):
        self.far, self.ended, self.held = far, False, []
        self.stdout, self.stderr, self.input = (asyncio.StreamReader(limit=protocol.LONGEST) for _ in range(3))
        self.stdin = SimpleNamespace(write=self._to_host, is_closing=self.is_closing)
        self._transport = SimpleNamespace(close=self.end)

    def _to_host(self, line):
        if self.far.holds(line):
            self.held.append(line)
        else:
            self.input.feed_data(line)

    def release(self):
        self.far.holds = lambda line: False
        self.input.feed_data(b"".join(self.held))

    def write(self, data):
        if not self.ended:
            self.stdout.feed_data(self.far.rewrite(data))

    def end(self, errors=""):
        if not self.ended:
            self.ended = True
            self.stderr.feed_data(errors.encode())
            for stream in (self.stdout, self.stderr, self.input):
                stream.feed_eof()

    def is_closing(self):
        return self.ended

    def get_write_buffer_size(self):
        return 0

    async def wait(self):
        return self.returncode


class Far:
    """A host. `holds` picks lines that never reach it, and `rewrite` changes what it writes."""

    def __init__(self, path, db):
        self.path, self.db = path, db
        self.logins, self.refusal, self.banner = [], "", b""
        self.holds, self.rewrite = lambda line: False, lambda data: data
        self.agent = agents.Agent("socket", "1/1", "%1", "work", "claude")
        agents.save(db, self.agent)
        beat(db)

    def alert(self, headline, **fields):
        hubs.forward(self.db, Alert(Event.INPUT, headline, at=time.time(), name="work", **fields), ())
        self.touch()

    def touch(self):
        """The link has a connection of its own, and looks when another has written."""
        beat(self.db)

    def says(self, message):
        self.logins[-1].write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")

    def go_down(self):
        self.refusal = "ssh: connect to host far port 22: Connection refused"
        self.logins[-1].end()

    @property
    def untaken(self):
        return self.db.execute("SELECT count(*) FROM hub_alerts WHERE NOT taken").fetchone()[0]


class Bench:
    def __init__(self, home, monkeypatch):
        self._home, self._cleanup, self._hub, self._ends = home, ExitStack(), None, []
        self.phone, self.machines = Phone(), {}
        self.db = self._open(paths.state_file())
        beat(self.db)
        self.far = self.machine("far")
        monkeypatch.setattr(asyncio, "create_subprocess_exec", self._ssh)
        monkeypatch.setattr(
            serve, "destinations_for", lambda config: [Destination("phone", self.phone, has_buttons=True)]
        )
        monkeypatch.setattr(link, "ALERT_AFTER", 3600)
        monkeypatch.setattr(link, "doubled", lambda *_: 0.01)
        monkeypatch.setattr(link, "_LONG_RETRY", {"too_much": 3600, "denied": 3600})
        monkeypatch.setattr(host_end, "_POLL", 0.01)
        monkeypatch.setattr(connection, "_LONGEST_RUN", 0.001)

    def _open(self, path):
        return self._cleanup.enter_context(closing(open_database(path)))

    def machine(self, name, path=None):
        path = path or self._home / name / "state.db"
        self.machines[name] = Far(path, self._open(path))
        return self.machines[name]

    async def _ssh(self, *command, **_):
        login = Login(far := self.machines[command[-2]])
        far.logins.append(login)
        login.write(far.banner)
        if far.refusal:
            login.end(far.refusal)
        else:
            self._ends.append(asyncio.create_task(self._run_end(login)))
        return login

    async def _run_end(self, login):
        with closing(open_database(login.far.path)) as db:
            try:
                await host_end.HostEnd(Context(db, LiveConfig(), with_hosts=False), login).run(login.input)
            except UserError as error:
                login.end(str(error))
            finally:
                login.end()

    def configure(self, **listed):
        """Each keyword is a host's name, with its destination."""
        tables = [{"name": name, "ssh": ssh} for name, ssh in (listed or {"far": "far"}).items()]
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_text(tomlkit.dumps({"hosts": tables, "alerts": {"delay": "0s"}}))
        self.context = Context(self.db, LiveConfig())

    async def start(self, **listed):
        await self.stop()
        self.configure(**listed)
        self._hubs_db = self._open(paths.state_file())
        self._hub = asyncio.create_task(serve.serve(replace(self.context, db=self._hubs_db)))

    @contextmanager
    def full_disk(self):
        self._hubs_db.execute("PRAGMA query_only = ON")
        yield
        self._hubs_db.execute("PRAGMA query_only = OFF")

    async def stop(self):
        if hub := self._hub:
            self._hub = None
            hub.cancel()
            with suppress(asyncio.CancelledError):
                await hub

    async def close(self):
        await self.stop()
        for login in (login for far in self.machines.values() for login in far.logins):
            login.end()  # a hub that is stopped as it closes one has only killed it
        await asyncio.gather(*self._ends)
        self._cleanup.close()

    async def run(self, call):
        return await RoutingClient(self.context).run(call)

    def host(self, name="far"):
        return hosts.load(self.db).get(name) or hosts.Host(name, name)

    async def linked(self, name="far"):
        await eventually(lambda: self.host(name).linked, explain=lambda: say(self.host(name).absence))

    async def lost(self, words, name="far"):
        await eventually(lambda: words in say(self.host(name).reason), explain=lambda: self.host(name))

    async def told(self, words):
        def found():
            return next((message for message in self.phone.sent if words in message.title), None)

        return await eventually(found, explain=lambda: self.phone.titles)
