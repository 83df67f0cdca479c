"""Agents that crash or are quit."""

import os
import signal

import pytest

from tests.support.waiting import until
from tests.support.world import limit


def started(world, bot=None, *, boot_prompt=None, **options):
    agent = world.puppet("work", **options)
    session = {"name": "work", "command": f"exec {agent.command}"} | (
        {"boot_prompt": boot_prompt} if boot_prompt else {}
    )
    watcher = world.watch(bot, sessions=[session], restart={"max_attempts": 3})
    return agent, watcher


@pytest.mark.slow
def test_a_crashed_agent_is_reopened_by_its_id_and_its_resume_carries_over(world, telegram):
    agent, _ = started(world, telegram, session_id="abc-123")
    world.wait_for_status("work", state="idle")
    agent.turn(limit(3))
    before = world.wait_for_status("work", state="limited")
    os.kill(agent.pid, signal.SIGKILL)
    assert "It is restarted" in telegram.wait_for("was killed by a signal")["plain"]
    assert agent.wait_for_prompts(1) == ["continue"]
    assert agent.starts == [[], ["--resume", "abc-123"]]
    telegram.wait_for("resumed")
    assert [status.id for status in world.statuses()] == [before.id]


@pytest.mark.slow
def test_with_no_id_it_tries_the_latest_conversation_and_then_boots_afresh(world):
    agent, _ = started(world, boot_prompt="read TASK.md", fails_on=["--continue"])
    world.wait_for_status("work", state="idle", queued=0)
    agent.exit(3)
    assert agent.wait_for_prompts(2) == ["read TASK.md"] * 2
    assert agent.starts == [[], ["--continue"], []]


def test_it_does_not_take_the_conversation_of_another_agent_in_the_same_folder(world):
    ours, theirs = world.puppet("ours"), world.agent("theirs")
    world.watch(sessions=[{"name": "ours", "command": ours.command}, {"name": "theirs"}])
    world.wait_for_status("ours", state="idle")
    ours.exit(1)
    until(lambda: len(ours.starts) == 2)
    assert (ours.starts, theirs.starts) == ([[], []], [[]])


@pytest.mark.slow
def test_an_agent_that_cannot_start_is_given_up_with_its_exit_status(world):
    agent, watcher = started(world, fails_on=[""])
    watcher.wait_for("It stays down after 3 restarts")
    assert "crashed with exit status 1" in watcher.output and len(agent.starts) == 4


@pytest.mark.slow
def test_a_program_that_is_missing_is_told_as_that(world):
    watcher = world.watch(sessions=[{"name": "work", "command": "/nonexistent/agent"}])
    watcher.wait_for("It stays down")
    assert "could not be started" in watcher.output and "crashed" not in watcher.output


def test_an_agent_that_was_quit_stays_quit(world):
    agent, watcher = started(world)
    world.wait_for_status("work", state="idle")
    world.tmux("set-option", "-p", "-t", agent.target, "remain-on-exit", "on")
    agent.exit(0)
    world.wait_for_status("work", state="gone", why="the agent was quit")
    world.run("resume", "work")
    assert len(agent.starts) == 1 and "kind=gone" not in watcher.output


def test_promise_2_a_killed_agents_painted_box_gets_no_key_and_the_crash_is_told(world):
    agent = world.agent(shell=True, session_id="abc")
    watcher = world.watch()
    agent.turn(limit(2))
    reset_at = world.wait_for_status("work", state="limited").reset_at
    os.kill(agent.pid, signal.SIGKILL)
    watcher.wait_for("crashed or was killed")
    assert world.run("resume", "work", "--now").returncode == 1
    assert world.wait_for_status("work", state="gone").reset_at == reset_at
    assert "submit" not in watcher.output and "continue" not in agent.screen()


@pytest.mark.slow
def test_after_a_reboot_the_session_comes_back_with_its_stop_and_its_queue(world):
    agent, watcher = started(world, session_id="abc-123")
    world.wait_for_status("work", state="idle")
    agent.turn(limit(3))
    world.wait_for_status("work", state="limited")
    assert world.run("send", "work", "then the docs").stdout.startswith("Queued")
    watcher.stop(signal.SIGKILL)
    world.kill_server()
    world.start_watcher()
    assert agent.wait_for_prompts(2) == ["continue", "then the docs"]
    assert agent.starts[-1] == ["--resume", "abc-123"]
