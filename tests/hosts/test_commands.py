"""The command line at a hub whose agents, panes and prompts have the same names and numbers as its hosts'."""

import json
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from tests.hosts.conftest import at_hub, known_at_hub
from tests.support.waiting import until
from tests.support.world import limit
from tests.watching.test_projects import project
from watcher.common.labels import host_name
from watcher.context import open_context
from watcher.frontends.cli.options import _agent_names
from watcher.operations.report import report
from watcher.store.database import transaction

pytestmark = pytest.mark.slow


def listed(world, *command):
    return json.loads(world.run(*command, "--json").stdout)


def test_history_covers_every_machine_and_names_one_that_is_lost(world, far):
    here, there = world.agent("here"), far.agent("work")
    far.watch()
    world.watch(hosts=[far.entry])
    for agent, name in ((there, "far/work"), (here, "here")):
        known_at_hub(name, state="idle")
        agent.turn(limit(3600))
        known_at_hub(name, state="limited")
    limits = [(each["host"], each["name"]) for each in listed(world, "history") if each["kind"] == "limit"]
    assert limits == [("far", "work"), (host_name(), "here")]
    both = world.run("history")
    assert "far/work" in both.stdout and "2 stops" in both.stdout and not both.stderr
    assert "1 stop," in world.run("history", "here").stdout

    with far.down():
        known_at_hub("far/work", lost=True)
        alone = world.run("history")
        assert "far is lost" in alone.stderr and "1 stop," in alone.stdout
        assert not world.run("history", "here").stderr


def test_each_command_meets_the_agent_or_the_prompt_that_it_names_and_no_other(world, far, machines):
    box = machines("box")
    here, there, third = world.agent("work"), far.agent("work"), box.agent("work")
    far.watch(), box.watch()
    world.watch(hosts=[far.entry, box.entry])
    for agent, name in ((here, "work"), (there, "far/work"), (third, "box/work")):
        known_at_hub(name, state="idle")
        agent.turn(limit(3600))
        known_at_hub(name, state="limited")
    for command in ("send work x", "pause work", "queue clear work", "last work", "history work", "restart work"):
        assert "name one of local/work, box/work, far/work" in world.run(*command.split()).stderr
    assert _agent_names("") == ["box/work", "far/work", "local/work", "work"]

    assert "far/work with id far/1" in world.run("send", "far/work", "for far").stdout
    world.run("send", "box/work:0", "for box")
    assert "one on a host is box/1, far/1" in world.run("queue", "remove", "1").stderr
    world.run("send", "%0", "for here")
    assert world.run("queue", "remove", "/1").returncode == 2
    assert world.run("queue", "remove", "box/1").stdout == "Removed prompt box/1.\n"
    prompts = [(each["id"], each["host"], each["name"], each["text"]) for each in listed(world, "queue", "list")]
    assert prompts == [(1, host_name(), "work", "for here"), ("far/1", "far", "work", "for far")]

    everyone = {(host, "work") for host in (host_name(), "far", "box")}
    for objects in (listed(world, "status"), listed(world, "report")["agents"]):
        assert {(each["host"], each["name"]) for each in objects} == everyone
    assert {(each["host"], each["name"]) for each in listed(world, "history", "far/work")} == {("far", "work")}
    assert {each["host"] for each in listed(world, "quota")} == {host_name(), "far", "box"}

    assert world.run("queue", "remove", "local/1").returncode == 0
    assert world.run("resume", "--now", "far/work").returncode == 0
    assert there.wait_for_prompts(2) == ["continue", "for far"]
    with far.down():
        known_at_hub("far/work", lost=True)
        for command in ("send far/work x", "pause far/work", "last far/work", "restart far/work", "queue remove far/1"):
            refused = world.run(*command.split())
            assert refused.returncode == 1 and "far is lost" in refused.stdout + refused.stderr
        assert world.run("wait", "far/work", "--timeout", "0.2s").returncode == 5
        assert "Nothing needs you now on the machines that answered." in world.run("report").stdout
        assert "1 host" in world.run("status", "--short").stdout
    assert here.prompts == third.prompts == [] and len(there.prompts) == 2


def test_a_wait_outlasts_a_cut_and_only_a_call_that_changes_something_is_in_doubt(world, far):
    agent = far.agent("work")
    watcher = far.watch()
    world.watch(hosts=[far.entry])
    known_at_hub("far/work", state="idle")
    agent.script({"answer": "Never shown.", "work": 3600})
    waiting = world.spawn("send", "--wait", "work", "go")
    waiting.wait_for("Submitted to far/work")
    logins = len(far.logins)
    # An answer to a later call shows that the link is up, and gives the wait the time to begin.
    world.run("history", "far/work"), world.run("last", "far/work")
    far.cut()
    until(lambda: len(far.logins) > logins)
    agent.set(playing=[0, {"answer": "All done."}])
    assert waiting.process.wait(30) == 0 and "All done." in waiting.output and agent.prompts == ["go"]

    # Under the lock, so that the watcher is not stopped while it holds that.
    with far.here(), open_context() as context, transaction(context.db):
        watcher.process.send_signal(signal.SIGSTOP)
        until(lambda: psutil.Process(watcher.process.pid).status() == psutil.STATUS_STOPPED)
    pausing = world.spawn("pause", "work")
    until(lambda: far.statuses()[0].paused)
    far.cut()
    pausing.wait_for("may have been done")


def test_restart_takes_the_one_that_is_down_and_asks_if_several_are(world, far):
    here, there = world.agent("work", shell=True, session_id="a"), far.agent("work", shell=True, session_id="b")
    far.watch(projects=[project(far, there, folder=".")])
    world.watch(hosts=[far.entry], projects=[project(world, here, folder=".")])
    for agent, name in ((here, "work"), (there, "far/work")):
        known_at_hub(name, state="idle")
        os.kill(agent.pid, signal.SIGKILL)
        known_at_hub(name, can_restart=True)
    assert [(each.name, each.address) for each in at_hub(report()).needs] == [("work", "local/work"), ("far/work", "")]
    assert "name one of local/work, far/work" in world.run("restart", "work").stderr
    assert "Reopened the conversation of work" in world.run("restart", "local/work").stdout
    said = world.run("restart", "work").stdout
    assert "Reopened the conversation of far/work" in said and "ssh -t far 'tmux" in said
    assert (here.starts[1:], there.starts[1:]) == ([["--resume", "a"]], [["--resume", "b"]])


def test_a_user_with_no_hosts_imports_none_of_this(world, telegram):
    world.agent("work")
    world.configure(telegram)
    log = world.home / "imports"
    with log.open("a") as file:
        traced = [sys.executable, "-v", "-m", "watcher"]
        watcher = subprocess.Popen([*traced, "watch"], stdout=file, stderr=file)
        try:
            telegram.wait_for("watching 1 agent", 60)
            for text in ("/status", "/report", "/send work hello", "/mute work 1h"):
                assert not telegram.ask(text)["plain"].startswith("Refused")
            subprocess.run([*traced, "status"], stdout=file, stderr=file, check=True)
        finally:
            watcher.terminate()
            watcher.wait()
    imported = set(re.findall(r"import '(watcher\.[\w.]+)'", log.read_text()))
    assert {"watcher.operations.client", "watcher.frontends.cli.status"} <= imported
    assert [name for name in imported if name.startswith(("watcher.hosts", "watcher.operations.remote"))] == []
