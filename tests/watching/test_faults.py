"""What a week unattended brings."""

import os
import resource
import signal
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.receiver import Receiver
from tests.support.waiting import until
from tests.support.world import limit
from watcher.common import paths


def test_promise_4_killed_between_paste_and_enter_it_takes_the_text_back_and_sends_it_once(world):
    agent = world.agent()
    watcher = world.watch()
    agent.turn(limit(-5))
    until(lambda: agent.keys)
    watcher.stop(signal.SIGKILL)
    world.start_watcher().wait_for("resumed after")
    assert agent.prompts == ["continue"] and agent.keys.count("\r") == 1


@pytest.mark.slow
def test_promise_4_killed_just_after_enter_it_does_not_send_again(world):
    agent = world.agent()
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    agent.script({"answer": "Deployed.", "work": 3})
    world.spawn("send", "work", "deploy")
    until(lambda: "\r" in agent.keys)
    watcher.stop(signal.SIGKILL)
    world.start_watcher()
    assert world.run("send", "work", "then this").returncode == 0
    assert agent.wait_for_prompts(2) == ["deploy", "then this"]


@pytest.mark.slow
def test_promise_4_alerts_outlast_an_outage_and_a_kill_and_never_stop_the_watching(world, telegram):
    agent, asking = world.agent("work"), world.agent("asking")
    telegram.down()
    watcher = world.watch(telegram)
    asking.show({"permission": "rm -rf <b>build</b>"})
    agent.turn(limit(-5))
    watcher.wait_for("kind=resumed")
    assert "Alerts to telegram are not getting through" in world.run("status").stdout
    watcher.stop(signal.SIGKILL)
    assert "No watcher is running" in world.run("status").stdout
    telegram.up()
    world.start_watcher()
    assert "rm -rf <b>build</b>" in telegram.wait_for("asks for permission")["plain"]
    telegram.wait_for("resumed after the usage limit")


@pytest.mark.slow
def test_a_new_server_that_reuses_a_pane_id_gets_no_key_meant_for_the_old_one(world):
    old = world.agent("old")
    watcher = world.watch()
    old.turn(limit(2))
    world.wait_for_status("old", state="limited")
    world.kill_server()
    new = world.agent("new")
    assert new.pane == "%0"
    watcher.wait_for("old on ")
    watcher.wait_for("is gone with its pane")
    assert world.run("send", "new", "hello").returncode == 0
    assert new.wait_for_prompts(1) == ["hello"]


@pytest.mark.slow
def test_a_server_that_does_not_answer_is_not_gone(world):
    agent = world.agent()
    watcher = world.watch()
    agent.turn(limit(3))
    world.wait_for_status("work", state="limited")
    server = int(world.tmux("display-message", "-p", "#{pid}"))
    os.kill(server, signal.SIGSTOP)
    watcher.wait_for("cannot look at tmux")
    assert world.statuses()[0].state == "limited"
    os.kill(server, signal.SIGCONT)
    assert agent.wait_for_prompts(1) == ["continue"]
    assert watcher.output.count("cannot look at tmux") == 1 and "gone" not in watcher.output


def test_a_socket_that_was_cleaned_away_is_not_gone_either(world):
    world.agent()
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    server = int(world.tmux("display-message", "-p", "#{pid}"))
    Path(world.socket).unlink()
    watcher.wait_for("the server runs, but")
    os.kill(server, signal.SIGUSR1)
    watcher.wait_for("the problem has passed")
    assert "gone" not in watcher.output


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="changes another process's limits")
def test_on_a_full_disk_alerts_go_on_and_keys_wait_until_they_can_be_recorded(world, telegram):
    agent = world.agent()
    process = psutil.Process(world.watch(telegram).process.pid)
    world.wait_for_status("work", state="idle")
    process.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    agent.turn(limit(-5))
    telegram.wait_for("is the disk full?")
    telegram.wait_for("Keystrokes cannot be recorded")
    assert agent.keys == []
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    telegram.wait_for("resumed after")
    assert agent.prompts == ["continue"]
    assert ["hit a usage limit" in message["plain"] for message in telegram.sent].count(True) == 1


def test_a_state_that_cannot_be_opened_stops_the_watcher_with_one_line(world):
    paths.state_file().mkdir(parents=True)
    done = world.run("watch")
    assert done.returncode and done.stderr.count("\n") == 1 and f"cannot use {paths.state_file()}" in done.stderr


def test_a_damaged_state_is_set_aside_and_reported(world):
    agent = world.agent()
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    watcher.stop()
    paths.state_file().write_bytes(b"not a database" * 1000)
    damaged = paths.state_file().read_bytes()
    assert "is damaged" in world.run("status").stderr
    agent.turn(limit(-5))
    world.start_watcher().wait_for("found its state file damaged")
    assert agent.wait_for_prompts(1) == ["continue"]
    assert [file.read_bytes() for file in paths.state_folder().glob("state.db.damaged-*")] == [damaged]


def test_a_detector_that_raises_is_reported_and_holds_up_no_other_pane(world):
    package = world.home / "plug/faulty-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[panesitter.detectors]\nfaulty = faulty:Faulty\n")
    (package.parent / "faulty.py").write_text(
        "from detectors import Detector\n"
        "class Faulty(Detector):\n"
        "    name = 'faulty'\n"
        "    runs_as = lambda self, argv, executable: argv[0] == 'cat'\n"
        "    read = holds_only = lambda *_: 1 / 0\n"
    )
    world.tmux("new-session", "-d", "-s", "broken", "cat", "-")
    agent = world.agent()
    watcher = world.watch(env={"PYTHONPATH": str(package.parent), "LC_ALL": "C"})
    agent.turn(limit(-5))
    watcher.wait_for("the faulty detector failed: ZeroDivisionError")
    assert agent.wait_for_prompts(1) == ["continue"]
    world.wait_for_status("broken", state="unknown")


def test_promise_1_holds_whatever_the_users_patterns_match_and_a_slow_one_is_reported(world):
    asking, slow = world.agent("asking"), world.agent("slow")
    asking.show({"permission": "rm -rf build"})
    slow.turn({"answer": "a" * 60 + "!"})
    rule = {"name": "slow", "state": "failed", "pattern": "(a|aa)+$", "region": "screen"}
    variables = {"LIMIT_REGEX": ".*", "PERMISSION_REGEX": "never seen", "LIMIT_FALLBACK_WAIT_SECONDS": "0.1"}
    watcher = world.watch(rules=[rule], env=variables)
    watcher.wait_for("cannot use a rule")
    watcher.wait_for("asks for permission")
    assert asking.keys == []
    assert "timed out" in world.run("status").stdout
    slow.set(transcript=[])
    until(lambda: "timed out" not in world.run("status").stdout)


@pytest.mark.slow
def test_config_edits_apply_and_a_broken_one_keeps_the_old_settings(world, telegram):
    agent = world.agent()
    watcher = world.watch()
    world.configure(telegram, resume={"text": "carry on"})
    watcher.wait_for("the config has changed")
    paths.config_file().write_text('[resume]\nmargn = "1s"\n')
    assert "did you mean margin?" in telegram.wait_for("keeps its old settings")["plain"]
    agent.turn(limit(-5))
    assert agent.wait_for_prompts(1) == ["carry on"]
    world.configure(telegram)
    telegram.wait_for("This has passed", among=telegram.edits)


def test_promise_3_naming_a_session_does_not_drop_anothers_resume_in_silence(world, telegram):
    agent, _ = world.agent("api"), world.agent("work")
    world.watch(telegram)
    agent.turn(limit(7200))
    telegram.wait_for("hit a usage limit")
    world.configure(telegram, sessions=[{"name": "work"}])
    assert "for api will not be sent" in telegram.wait_for("no longer watches api")["plain"]
    telegram.wait_for("It is no longer watched", among=telegram.edits)


def test_the_dead_man_url_is_pinged_only_while_sweeps_succeed(world):
    world.agent()
    with Receiver() as receiver:
        watcher = world.watch(watch={"dead_man_url": f"{receiver.url}/ping/0123456789", "dead_man_every": "100ms"})
        until(lambda: len(receiver.requests) > 1)
        Path(world.socket).unlink()
        watcher.wait_for("cannot look at tmux")
        world.run("status")  # long enough for a ping under way to land
        pings = len(receiver.requests)
        assert "cannot look at tmux" in world.run("status").stdout
        assert len(receiver.requests) == pings


def test_promise_5_secrets_reach_no_log_state_alert_or_child(world, telegram):
    agent = world.puppet("work")
    with Receiver() as receiver:
        receiver.answer(500, "cannot serve /hook/s3cr3t-0123456789")
        telegram.fail("sendMessage", 502, f"Bad Gateway for /bot{telegram.token}/sendMessage")
        variables = {
            "TELEGRAM_BOT_TOKEN": telegram.token,
            "COPY": f"bot{telegram.token}",
            "ANTHROPIC_API_KEY": "theirs",
        }
        watcher = world.watch(
            telegram,
            sessions=[{"name": "work", "command": agent.command}],
            notify=[{"url": f"{receiver.url}/hook/s3cr3t-0123456789"}],
            env=variables,
        )
        world.wait_for_status("work", state="idle")
        agent.show({"permission": f"curl {telegram.token} sk-ant-api03-abcdefghijklmnopqrstuvwx"})
        assert "curl [masked] [masked]" in telegram.wait_for("permission")["plain"]
        assert "never stored" in world.run("send", "work", f"use {telegram.token}").stderr
        receiver.wait_for()
        watcher.stop()
    environment = agent.logged("start")[0]["environment"]
    assert environment["ANTHROPIC_API_KEY"] == "theirs"
    files = [file for file in paths.state_folder().rglob("*") if file.is_file()]
    seen = [watcher.output, str(environment), *(file.read_text(errors="replace") for file in files)]
    for secret in (telegram.token.partition(":")[2], "s3cr3t-0123456789", "abcdefghijklmnopqrstuvwx"):
        assert not any(secret in text for text in seen)
    assert all(path.stat().st_mode & 0o077 == 0 for path in [paths.state_folder(), *files])
