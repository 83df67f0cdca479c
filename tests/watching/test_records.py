"""The real watcher and commands, with a stand-in whose records the test writes."""

import json
import os
import signal
import time

import pytest

from tests.records.files import ClaudeFiles, call, limit, prompt, said
from tests.support.waiting import until
from watcher.operations import answers
from watcher.operations.client import open_client

pytestmark = pytest.mark.slow


def recorded_agent(world, **options):
    agent = world.agent(**options)
    return agent, ClaudeFiles(agent.pid)


def test_records_that_say_busy_hold_a_prompt_though_the_screen_does_not_change(world):
    agent, records = recorded_agent(world)
    world.watch()
    world.wait_for_status("work", state="idle")
    records.is_("busy", since=time.time())
    assert "own records say that it is busy" in world.wait_for_status("work", state="working").why
    assert world.run("send", "work", "go on").stdout.startswith("Queued") and not agent.keys
    records.is_("idle")
    assert agent.wait_for_prompts(1) == ["go on"]


def test_records_are_read_again_just_before_enter(world):
    agent, records = recorded_agent(world)
    watcher = world.watch()
    world.wait_for_status("work", state="idle")
    world.spawn("send", "work", "go on")
    until(lambda: agent.keys)
    records.is_("waiting", "permission prompt")
    watcher.wait_for("take back")
    assert "\r" not in agent.keys


def test_explain_and_doctor_tell_of_a_disagreement_and_a_masked_capture_is_saved(world):
    agent, records = recorded_agent(world)
    agent.turn({"answer": "Use PGPASSWORD=hunter22 for it.", "work": 0})
    agent.wait_for("hunter22")
    records.holds(prompt("go"), call("Bash", {"command": "rm -rf build"}))
    records.is_("waiting", "permission prompt", since=time.time() - 60, name="auth")
    saved = world.home / "screen.ansi"

    said = world.run("explain", "auth", "--save", str(saved)).stdout
    assert "needs_input" in said and "Bash: rm -rf build" in said and "its screen reads as idle" in said
    assert "its records say: waiting for a permission" in world.run("doctor").stdout
    assert "PGPASSWORD" in saved.read_text() and "hunter22" not in saved.read_text()
    assert json.loads(world.run("explain", str(saved), "--json").stdout)["state"] == "idle"
    assert "exists already" in world.run("explain", "work:0.0", "--save", str(saved)).stderr


def test_the_name_the_exact_reset_and_the_whole_answer_come_from_the_records(world):
    agent, records = recorded_agent(world)
    reset, answer = int(time.time()) + 3600, "\n".join(f"Line {number}" for number in range(500))
    agent.show({"stop": "Rest a while"})
    records.is_("idle", name="auth").holds(said(answer), prompt("more", time.time() - 2))
    records.holds(limit(reset, text="Rest a while", at=time.time()))
    world.watch()
    world.wait_for_status("auth", state="limited", reset_at=reset)
    assert world.run("last", "auth").stdout.strip() == answer


async def test_an_answer_that_is_drawn_but_not_yet_recorded_is_not_taken_for_the_one_before(world, monkeypatch):
    def late(*arguments, read=answers.whole_answer):
        found = read(*arguments)
        records.holds(said("The **new** one.", id="new"))
        return found

    agent, records = recorded_agent(world)
    records.is_("idle").holds(said("The old one."), prompt("more"))
    agent.turn({"answer": "The new one.", "work": 0})
    agent.wait_for("The new one.")
    world.watch()
    status = world.wait_for_status("work", state="idle")
    monkeypatch.setattr(answers, "whole_answer", late)
    monkeypatch.setattr(answers, "_RECORD_LAG", 60)
    with open_client() as client:
        assert (await client.run(answers.last(status.id))).text == "The **new** one."


def test_a_queue_goes_to_another_conversation_only_on_the_users_word(world, telegram):
    first, second = world.agent(shell=True, session_id="old"), world.puppet("work", session_id="new")
    world.watch(telegram)
    world.wait_for_status("work", state="idle")
    first.exit(0)
    world.wait_for_status("work", state="gone")
    world.run("send", "work", "go on")
    world.tmux("send-keys", "-t", first.target, second.command, "C-j")

    until(lambda: any("gives the queue to that one" in message["plain"] for message in telegram.sent))
    assert not second.keys
    assert "It gets the 1 prompt" in world.run("resume", "work").stdout
    assert second.wait_for_prompts(1) == ["go on"]


@pytest.mark.parametrize("written_down", [False, True])
def test_a_prompt_that_died_with_its_agent_is_sent_again_only_if_it_was_never_written_down(world, written_down):
    agent, records = recorded_agent(world, shell=True, session_id="abc")
    records.holds(said("Earlier.", at=time.time() - 5))
    agent.script({"answer": "Never seen.", "work": 60})
    world.watch()
    world.wait_for_status("work", state="idle")
    for text in ("first", "second"):
        world.run("send", "work", text)
    if written_down:
        records.holds(prompt("first", time.time()))
    os.kill(agent.pid, signal.SIGKILL)
    world.wait_for_status("work", state="gone")
    world.tmux("send-keys", "-t", agent.target, agent.command, "C-j")
    assert agent.wait_for_prompts(2)[:2] == ["first", "second" if written_down else "first"]
