"""A private tmux server, stand-in agents in it, and the real `panesitter` beside them."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import libtmux
import psutil
import tomlkit

from tests.support.forked import Forked
from tests.support.waiting import until
from watcher.common import paths
from watcher.context import open_context
from watcher.store import statuses
from watcher.tmux.client import socket_path
from watcher.wording import say

PANESITTER = [sys.executable, "-m", "watcher"]
FAST = {
    "watch": {"interval": "200ms"},
    "resume": {"margin": "0s", "stagger": "0s", "error_wait": "100ms"},
    "restart": {"wait": "100ms"},
    "alerts": {"delay": "0s"},
}


def limit(seconds, **more):
    """A step for a puppet: a usage limit that resets this many seconds from now."""
    return {"stop": f"Claude AI usage limit reached|{int(time.time() + seconds)}", "work": 0, **more}


class World:
    """The `world` fixture. Its server is the default one of the test's own TMUX_TMPDIR, so commands need no -L.

    agent = world.agent("work")
    watcher = world.watch(telegram, resume={"cooldown": "1s"})
    agent.turn(limit(2))
    assert agent.wait_for_prompts(1) == ["continue"]
    """

    def __init__(self, home, cleanup):
        self.home = home
        self.socket = socket_path()
        assert Path(self.socket).is_relative_to(home)
        self._cleanup = cleanup
        self._server = libtmux.Server(config_file="/dev/null")
        self._server_process = None
        cleanup.callback(self.kill_server)

    def tmux(self, *arguments):
        done = self._server.cmd(*map(str, arguments))
        assert not done.stderr, done.stderr
        return "\n".join(done.stdout)

    def kill_server(self):
        # A test may have stopped the server or removed its socket, and then it cannot be asked for its id.
        if server := self._server_process or self._find_server():
            with suppress(psutil.NoSuchProcess):
                for process in (server, *server.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            until(lambda: self._server.cmd("list-sessions").returncode)
        self._server_process = None

    def _find_server(self):
        pids = self._server.cmd("display-message", "-p", "#{pid}").stdout
        return psutil.Process(int(pids[0])) if pids else None

    def puppet(self, session, **options):
        """An agent that is not started yet: its `command` starts it.

        Options: `session_id`, `records_after` (seconds until its session file is written), `fails_on` (arguments).
        """
        return Puppet(self, session, options)

    def agent(self, session="work", *, shell=False, size=(100, 30), **options):
        """A running agent in a new session, directly or from an interactive shell."""
        puppet = self.puppet(session, **options)
        command = "sh -i" if shell else f"exec {puppet.command}"
        self.tmux("new-session", "-d", "-s", session, "-x", size[0], "-y", size[1], "-c", self.home, command)
        self._server_process = self._find_server()
        if shell:
            self.tmux("send-keys", "-t", puppet.target, puppet.command, "Enter")
        puppet.wait_for("? for shortcuts")
        return puppet

    def configure(self, bot=None, **tables):
        """Write a config with short waits. `bot` is the Telegram mock; tables are laid over the defaults."""
        config = {name: dict(table) for name, table in FAST.items()}
        if bot:
            config["telegram"] = {"token": bot.token, "chat_id": bot.chat_id, "api_url": bot.url}
        for name, table in tables.items():
            config[name] = config.get(name, {}) | table if isinstance(table, dict) else table
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_text(tomlkit.dumps(config))

    def watch(self, bot=None, *, arguments=(), env=None, **tables):
        """Configure, start `panesitter watch`, and wait for its first sweep."""
        self.configure(bot, **tables)
        return self.start_watcher(*arguments, env=env)

    def start_watcher(self, *arguments, env=None):
        watcher = self.spawn("watch", *arguments, env=env)
        watcher.wait_for("attach=")
        return watcher

    def spawn(self, *arguments, env=None):
        running = Running(arguments, self.home, os.environ | (env or {}))
        self._cleanup.callback(running.close)
        return running

    def run(self, *arguments, env=None, stdin=""):
        """Run a `panesitter` command to its end."""
        streams = [self.home / f"{name}-{time.monotonic_ns()}" for name in ("in", "out", "err")]
        for stream, text in zip(streams, (stdin, "", ""), strict=True):
            stream.write_bytes(text.encode())
        process = Forked(arguments, os.environ | (env or {}), self.home, *streams)
        self._cleanup.callback(process.send_signal, signal.SIGKILL)
        done = subprocess.CompletedProcess(arguments, process.wait(), streams[1].read_text(), streams[2].read_text())
        for stream in streams:
            stream.unlink()
        return done

    def statuses(self):
        with open_context() as context:
            found = statuses.list_agents(context.db)
        return [replace(status, why=say(status.why), evidence=say(status.evidence)) for status in found]

    def wait_for_status(self, name, **wanted):
        """The agent's status, once its fields have these values."""

        def found():
            named = (status for status in self.statuses() if status.name == name)
            return next((s for s in named if all(getattr(s, key) == value for key, value in wanted.items())), None)

        return until(found, explain=lambda: f"{name} is not {wanted}: {self.statuses()}")


class Running:
    """A `panesitter` process. Its output is shown when a test fails."""

    def __init__(self, arguments, home, environment):
        self._log = home / f"output-{time.monotonic_ns()}"
        self._log.touch()
        self.process = Forked(arguments, environment, home, os.devnull, self._log, self._log)

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text):
        until(lambda: self.process.poll() is not None or text in self.output, explain=lambda: self.output)
        assert text in self.output

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(20)

    def close(self):
        self.stop(signal.SIGKILL)
        print(self.output)


class Puppet:
    """Steers a stand-in for Claude Code. A step is a dict: see StandIn."""

    def __init__(self, world, session, options):
        self.world, self.session, self.target = world, session, f"={session}:"
        self._folder = world.home / f"puppet-{time.monotonic_ns()}"
        self._folder.mkdir()
        shutil.copy(Path(__file__).with_name("puppet.py"), self._folder / "claude")
        (self._folder / "options").write_text(json.dumps(options))
        (self._folder / "orders").touch()
        (self._folder / "log").touch()
        self.command = shlex.join([sys.executable, str(self._folder / "claude")])

    def _order(self, order, *, confirmed=True):
        obeyed = len(self.logged("obeyed"))
        with (self._folder / "orders").open("a") as orders:
            orders.write(json.dumps(order) + "\n")
        if confirmed:
            until(lambda: len(self.logged("obeyed")) > obeyed)

    def turn(self, step):
        """The user gives a prompt, and it ends in this step."""
        self._order({"turn": step})

    def show(self, step):
        """Draw this step now, as when a dialog opens by itself."""
        self._order({"show": step})

    def script(self, *steps):
        """How the next prompts end. After these, each gets a plain answer."""
        self.set(steps=steps)

    def set(self, **attributes):
        """Such as `draft`, `permission`, `on_paste` (a step to draw at the next paste) or `deaf_to_enter`."""
        self._order({"set": attributes})

    def exit(self, status):
        self._order({"exit": status}, confirmed=False)

    def logged(self, kind):
        lines = (self._folder / "log").read_text().split("\n")[:-1]
        return [entry for entry in map(json.loads, lines) if entry["kind"] == kind]

    @property
    def keys(self):
        return [entry["value"] for entry in self.logged("key")]

    @property
    def keys_in_dialogs(self):
        return [entry["value"] for entry in self.logged("key") if entry["dialog"]]

    @property
    def prompts(self):
        return [entry["value"] for entry in self.logged("prompt")]

    @property
    def starts(self):
        """Each start's arguments."""
        return [entry["value"] for entry in self.logged("start")]

    @property
    def pid(self):
        return self.logged("start")[-1]["pid"]

    @property
    def pane(self):
        return self.world.tmux("display-message", "-p", "-t", self.target, "#{pane_id}")

    def screen(self):
        command = ["tmux", "-u", "capture-pane", "-p", "-t", self.target]
        return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout

    def wait_for(self, text):
        until(lambda: text in self.screen(), explain=self.screen)

    def wait_for_prompts(self, number):
        until(lambda: len(self.prompts) >= number, explain=self.screen)
        return self.prompts
