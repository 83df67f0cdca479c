"""Real tmux clients on terminals of their own, with examples/tmux.conf loaded."""

import os
import shlex
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.waiting import until
from tests.support.world import PANESITTER
from watcher.context import open_context
from watcher.policy.memory import Memory
from watcher.store import agents, statuses, watchers
from watcher.tmux import server
from watcher.tmux.panes import SERVER_FORMAT

EXAMPLE = Path(__file__).parents[2] / "examples/tmux.conf"


class Desk:
    """The user's terminals are the panes of a second server, which can type into them and show their screens."""

    def __init__(self, world):
        self.world, self.tmux, self.socket = world, world.tmux, str(world.home / "desk")
        self.tmux("new-session", "-d", "-s", "home", "sh")
        self.tmux(
            "source-file", EXAMPLE, ";", "set", "-g", "status-right", "", ";", "set", "-g", "assume-paste-time", 0
        )
        self.beat(world.socket)

    def beat(self, socket):
        with open_context() as context:
            watchers.beat(context.db, watchers.Heartbeat(socket, os.getpid(), "", time.time(), 600))

    def outer(self, *words):
        return "\n".join(server.on_server(self.socket, lambda tmux: tmux.cmd("-u", *words)).stdout)

    def open(self, *command):
        words = ["env", "-u", "TMUX", "-u", "TMUX_PANE", "LC_ALL=C.UTF-8", *command]
        return self.outer("new-session", "-dP", "-x", "140", "-y", "30", "-F", "#{pane_tty}", *words)

    def attach(self, session="home"):
        """A client is named after its terminal."""
        client = self.open("tmux", "-S", self.world.socket, "attach", "-t", session)
        until(lambda: self.shows(client))
        return client

    def pane_of(self, client):
        return dict(map(str.split, self.outer("list-panes", "-a", "-F", "#{pane_tty} #D").splitlines()))[client]

    def press(self, client, *keys):
        self.outer("send-keys", "-t", self.pane_of(client), *keys)

    def screen(self, client):
        return self.outer("capture-pane", "-p", "-t", self.pane_of(client))

    def shows(self, client, what="#D"):
        lines = self.tmux("list-clients", "-F", f"#{{client_name}} {what}").splitlines()
        return dict(line.split(" ", 1) for line in lines).get(client)

    def wait_at(self, client, pane):
        until(lambda: self.shows(client) == pane, explain=lambda: self.screen(client))

    def wait_for(self, client, text):
        until(lambda: text in self.screen(client), explain=lambda: self.screen(client))

    def session(self, name):
        return self.tmux("new-session", "-dP", "-F", "#D", "-s", name, "cat")

    def waits(self, pane, since=1, name="", **changes):
        """Stores an agent that has needed the user since then."""
        identity, session = self.tmux("display-message", "-p", "-t", pane, f"{SERVER_FORMAT} #S").split(" ", 1)
        memory = Memory(state=statuses.State.NEEDS_INPUT, since=since)
        agent = agents.Agent(self.world.socket, identity, pane, session, "claude", memory=memory)
        with open_context() as context:
            agents.save(context.db, replace(agent, naming=agents.Naming(name), **changes))
            return statuses.by_id(context.db, agent.id)


@pytest.fixture
def desk(world, home, monkeypatch):
    (home / "bin").mkdir()
    (program := home / "bin/panesitter").write_text(f'#!/bin/sh\nexec {shlex.join(PANESITTER)} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")
    yield (desk := Desk(world))
    server.kill(desk.socket)
