"""The main job, end to end: real tmux, the real watcher, real python-telegram-bot."""

import json
import signal
import time

import pytest

from tests.support.world import limit

# What Python does under Latin-1 or GBK, without either having to be installed.
NOT_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0"}


def test_a_limit_is_alerted_resumed_once_and_confirmed(world, telegram):
    agent = world.agent("work", shell=True)
    world.watch(telegram)
    assert f"tmux -S {world.socket} attach -t work" in telegram.wait_for("watching 1 agent: work")["plain"]
    step = limit(4)
    agent.turn(step)
    alert = telegram.wait_for("hit a usage limit")["plain"]
    assert alert.startswith("work on ") and "Resets at" in alert
    assert agent.wait_for_prompts(1) == ["continue"]
    assert agent.logged("key")[0]["time"] >= int(step["stop"].split("|")[1])
    assert telegram.wait_for("resumed after the usage limit")["plain"].startswith("work on ")
    assert not telegram.wait_for("Work went on", among=telegram.edits)["buttons"]
    assert agent.keys == ["\x1b[200~continue \x1b[201~", "\r"]


@pytest.mark.slow
def test_it_resumes_in_a_locale_that_is_not_utf8(world):
    agent = world.agent("работа")
    watcher = world.watch(env=NOT_UTF8, resume={"text": "继续"})
    agent.turn(limit(-5))
    assert agent.wait_for_prompts(1) == ["继续"]
    watcher.wait_for("работа on ")


@pytest.mark.slow
def test_the_limit_menu_gets_one_escape_and_a_bounce_backs_off(world):
    agent = world.agent()
    watcher = world.watch(resume={"cooldown": "0s"})
    step = limit(-5, menu=True)
    agent.script(step)
    agent.turn(step)
    status = world.wait_for_status("work", why="still limited after 1 attempt; will try again")
    assert status.due_at > time.time()
    assert (agent.prompts, agent.keys_in_dialogs) == (["continue"], ["\x1b"])
    assert "resumed" not in watcher.output


@pytest.mark.slow
def test_a_passing_error_is_retried_and_no_wait_holds_up_another(world):
    waiting, failing = world.agent("waiting"), world.agent("failing")
    watcher = world.watch()
    waiting.turn(limit(7200))
    failing.turn({"stop": "API Error: 500 Internal server error"})
    watcher.wait_for("resumed after an error")
    assert (failing.prompts, waiting.keys) == (["continue"], [])


@pytest.mark.slow
def test_agents_that_share_a_reset_share_an_alert_and_take_turns(world, telegram):
    first, second = world.agent("one"), world.agent("two")
    world.watch(telegram, resume={"stagger": "2s"})
    step = limit(4)
    first.turn(step)
    second.turn(step)
    assert first.wait_for_prompts(1) == second.wait_for_prompts(1) == ["continue"]
    assert abs(first.logged("prompt")[0]["time"] - second.logged("prompt")[0]["time"]) >= 2
    [alert] = [message["plain"] for message in telegram.sent if "hit a usage limit" in message["plain"]]
    assert alert.startswith(("one, two on", "two, one on"))


@pytest.mark.slow
def test_a_restart_keeps_the_deadline_and_does_not_alert_again(world, telegram):
    agent = world.agent()
    watcher = world.watch(telegram)
    agent.turn({"stop": "You've hit your 5-hour limit · resets in 2h 10m"})
    assert "(in 2h 10m)" in telegram.wait_for("hit a usage limit")["plain"]
    [before] = json.loads(world.run("status", "--json").stdout)
    assert (before["session"], before["pane"], before["agent"], before["state"]) == ("work", "%0", "claude", "limited")
    assert watcher.stop(signal.SIGINT) == 0
    agent.set(draft="output that is newer than the banner")
    world.start_watcher()
    telegram.wait_for("there is a draft".capitalize())
    [after] = json.loads(world.run("status", "--json").stdout)
    assert after["reset_at"] == before["reset_at"]
    assert ["hit a usage limit" in message["plain"] for message in telegram.sent].count(True) == 1
    assert ["watching 1 agent" in message["plain"] for message in telegram.sent].count(True) == 1


def test_pause_holds_a_resume_until_resume_lifts_it(world):
    agent = world.agent()
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    assert "does not cancel the agent's own auto-continue" in world.run("pause", "work").stdout
    agent.turn(limit(-5))
    watcher.wait_for("the limit has reset, but the resume is held")
    assert "held: it is paused" in world.run("status").stdout
    assert agent.keys == []
    assert world.run("resume", "work").returncode == 0
    assert agent.wait_for_prompts(1) == ["continue"]


def test_a_dry_run_types_starts_and_sends_nothing(world, telegram):
    agent = world.agent()
    agent.turn(limit(-5))
    watcher = world.watch(telegram, arguments=["--dry-run", "work", "missing"])
    watcher.wait_for('would submit "continue"')
    watcher.wait_for("This is a dry run")
    assert (agent.keys, telegram.calls, world.tmux("list-sessions", "-F", "#S")) == ([], [], "work")


@pytest.mark.slow
@pytest.mark.parametrize("locale", [{}, NOT_UTF8], ids=["UTF-8", "ASCII"])
def test_the_demo_runs_through(world, locale):
    done = world.run("demo", env={"TELEGRAM_BOT_TOKEN": "not for the demo", "CLAUDE_SESSION": "other"} | locale)
    assert done.returncode == 0, done.stderr
    assert "parser was resumed" in done.stdout
    assert "cleanup still waits for you. Keys sent: none." in done.stdout
    assert list(world.home.iterdir()) == []
