"""`next`, the UI's jump and examples/tmux.conf, with real clients on terminals of their own."""

import json
import os
import shlex
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.support.desk import desk as desk
from tests.support.waiting import until
from tests.support.world import PANESITTER
from watcher.common.errors import UserError
from watcher.context import open_context
from watcher.operations import jumping
from watcher.store import hosts, watchers
from watcher.tmux import clients, server
from watcher.wording import say

pytestmark = pytest.mark.slow

TOKEN = "123456789:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw1"


def test_the_key_goes_from_the_longest_wait_to_the_shortest_and_round_and_moves_only_its_own_client(desk):
    panes = {since: desk.session(f"s{number}") for number, since in enumerate((20, 30, 10))}
    for since, pane in panes.items():
        desk.waits(pane, since)
    mine, other = desk.attach(), desk.attach()
    for since in (10, 20, 30, 10):
        desk.press(mine, "C-b", "g")
        desk.wait_at(mine, panes[since])
    assert desk.shows(other, "#S") == "home"
    assert "1" not in desk.tmux("list-panes", "-a", "-F", "#{pane_in_mode}")


def test_promise_1_a_held_key_approves_nothing_and_the_jump_itself_sends_no_key(desk, world):
    agent = world.agent("work")
    world.watch()
    agent.turn({"permission": "rm -rf build/", "work": 0})
    world.wait_for_status("work", needs_user=True)
    client = desk.attach()
    desk.press(client, "C-b", "g", *"gggG")
    desk.wait_at(client, agent.pane)
    desk.press(client, "x")
    until(lambda: "x" in agent.keys)
    assert set(agent.keys) <= set("gGx") and "Do you want to proceed?" in agent.screen()


def test_a_pane_behind_a_zoomed_one_is_shown_in_the_clients_own_session_of_the_group(desk):
    desk.session("work")
    pane = desk.tmux("new-window", "-dP", "-F", "#D", "-t", "work:", "cat")
    desk.waits(pane)
    desk.tmux("resize-pane", "-Z", "-t", desk.tmux("split-window", "-P", "-F", "#D", "-t", pane, "cat"))
    desk.tmux("new-session", "-d", "-t", "work", "-s", "twin")
    mine, other = desk.attach("twin"), desk.attach("work")
    desk.press(mine, "C-b", "g")
    desk.wait_at(mine, pane)
    assert desk.shows(mine, "#S #{window_zoomed_flag}") == "twin 1"
    assert desk.shows(other, "#S:#I") == "work:0"


def test_typed_in_a_pane_it_moves_the_client_that_shows_that_pane(desk):
    desk.waits(pane := desk.session("work"))
    desk.session("other")
    mine, other = desk.attach(), desk.attach("other")
    desk.tmux("send-keys", "-t", "home:", "panesitter next", "Enter")
    desk.wait_at(mine, pane)
    assert desk.shows(other, "#S") == "other"


def test_the_popup_moves_its_own_client_though_another_was_used_since(desk, home):
    desk.waits(pane := desk.session("work"))
    # Stands in for the UI: it jumps when told to.
    (home / "bin/panesitter").write_text(f"#!/bin/sh\necho in the popup; read _; exec {shlex.join(PANESITTER)} next\n")
    mine = desk.attach()
    desk.press(mine, "C-b", "G")
    desk.wait_for(mine, "in the popup")
    other = desk.attach()
    desk.press(mine, "Enter")
    desk.wait_at(mine, pane)
    assert desk.shows(other, "#S") == "home"


def test_with_nowhere_to_go_the_key_says_so_in_the_status_line_with_names_as_text(desk):
    client = desk.attach()
    desk.press(client, "C-b", "g")
    desk.wait_for(client, "No agent needs you.")
    desk.waits(desk.shows(client), name=(name := "#{pid} #[fg=red]#(id) %H 字;"))
    desk.press(client, "C-b", "g")
    desk.wait_for(client, f"No agent but {name} needs you.")
    with open_context() as context:
        watchers.forget(context.db, desk.world.socket)
    desk.press(client, "C-b", "g")
    desk.wait_for(client, "no watcher is running")
    assert desk.shows(client, "#S #{pane_in_mode}") == "home 0"


def test_outside_tmux_on_a_terminal_it_attaches(desk):
    desk.waits(pane := desk.session("work"))
    desk.tmux("resize-pane", "-Z", "-t", desk.tmux("split-window", "-P", "-F", "#D", "-t", pane, "echo covers; cat"))
    desk.tmux("send-keys", "-t", pane, "the agent")
    other = desk.attach()
    mine = desk.open(*PANESITTER, "next", "-S", desk.world.socket)
    desk.wait_at(mine, pane)
    desk.wait_for(mine, "the agent")
    assert desk.shows(other, "#S") == "home"


def test_without_a_terminal_it_moves_the_last_client_or_gives_the_command(desk, world):
    desk.waits(pane := desk.session("work"))
    assert f"Attach with: tmux -S {world.socket} attach -t {pane}" in world.run("next").stdout
    client = desk.attach()
    assert "no watcher" in world.run("next", "-L", "another").stderr
    assert world.run("next", "-L", "default").stdout == "Jumped to work.\n"
    assert desk.shows(client) == pane


def test_a_pane_that_has_closed_or_is_of_an_earlier_server_is_passed_over(desk):
    gone = [desk.waits(desk.session("closed")), desk.waits(desk.session("reused"), server="1/1")]
    desk.beat(ended := str(desk.world.home / "ended"))
    gone.append(desk.waits(desk.session("on-an-ended-server"), socket=ended))
    desk.waits(pane := desk.session("work"), since=9)
    desk.tmux("kill-session", "-t", "closed")
    client = desk.attach()
    for agent in gone:
        with pytest.raises(UserError, match="has closed"):
            jumping.jump(agent)
    assert jumping.jump_to_next().moved and desk.shows(client) == pane


def test_an_agent_on_another_server_or_machine_is_given_as_a_command(desk, world, monkeypatch):
    agent, client = desk.waits(desk.session("work"), since=5), desk.attach()

    def said_elsewhere(agent):
        with monkeypatch.context() as patch:
            patch.setenv("TMUX", f"{desk.socket},1,0")
            return {say(jumping.jump(agent).said), say(jumping.jump_to_next().said)}

    assert said_elsewhere(agent) == {f"work is on another tmux server: tmux -S {world.socket} attach -t {agent.pane}"}
    far = replace(agent, name="box/work", via="box", since=1, attach="ssh -t box 'tmux attach -t work'")
    with open_context() as context:
        hosts.save(context.db, hosts.Host("box", "box", os.getpid(), linked=True))
        hosts.save_agent(context.db, far, hosts.Queue())
    assert said_elsewhere(far) == {f"box/work is on another machine: {far.attach}"}
    assert desk.shows(client, "#S") == "home"


def test_a_server_that_does_not_answer_is_given_up_on(desk, monkeypatch):
    agent, pid = desk.waits(desk.session("work")), int(desk.tmux("display-message", "-p", "#{pid}"))
    os.kill(pid, signal.SIGSTOP)
    try:
        with monkeypatch.context() as patch, pytest.raises(UserError, match="did not answer"):
            patch.setattr(server, "TIMEOUT", 0.2)
            jumping.jump(agent)
    finally:
        os.kill(pid, signal.SIGCONT)


def test_promise_5_no_tmux_that_libtmux_or_attaching_runs_gets_a_secret(desk, home, monkeypatch):
    agent = desk.waits(desk.session("work"))
    desk.attach()
    spy = f'#!/bin/sh\nenv >> {home}/seen\nexec {server.find_tmux()} "$@"\n'
    secrets = {"TELEGRAM_BOT_TOKEN": "some-bot-token", "MY_BOT": TOKEN, "HOOK": "https://example.org/hook-secret"}
    with monkeypatch.context() as patch:
        patch.setattr("watcher.common.privacy._secrets", {"hook-secret"})
        (home / "bin/tmux").write_text(spy)
        (home / "bin/tmux").chmod(0o755)
        for name, value in secrets.items():
            patch.setenv(name, value)
        assert jumping.jump(agent).moved
        clients.attach(["tmux", "-V"])
        server.start_session(desk.socket + "-demo", "demo", "cat", str(home))
        server.kill(desk.socket + "-demo")
        assert secrets.items() <= os.environ.items()
    seen = (home / "seen").read_text()
    assert "TMUX_TMPDIR" in seen and [value for value in secrets.values() if value in seen] == []


def test_next_loads_nothing_heavy(desk):
    desk.waits(desk.session("work"))
    desk.attach()
    script = "import sys, json, watcher.__main__ as m; m.main(); print(json.dumps(list(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", script, "next"], capture_output=True, text=True, input="")
    said, loaded = done.stdout.splitlines()
    assert said == "Jumped to work." and not {"asyncio", "typer", "pydantic", "structlog", "textual"} & set(
        json.loads(loaded)
    )
