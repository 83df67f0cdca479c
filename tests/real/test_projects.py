"""/new and Restart, on a real Claude Code."""

import json
import os
import signal

import pytest

from tests.real.installs import CLAUDE, OLD_CLAUDE
from tests.real.watching import prompts, run, sent_to, status_of, watch
from tests.support.waiting import until

pytestmark = [pytest.mark.real, pytest.mark.timeout(240)]


def watch_project(lab, telegram, agent, folder=None):
    project = {"name": "app", "cwd": str(folder or agent.folder), "command": f"exec {agent.standalone_command}"}
    watch(lab, telegram, projects=[project], alerts={"delay": "0s"})


def kill(lab):
    [file] = (each for each in lab.home.glob(".claude/sessions/*.json") if os.path.exists(f"/proc/{each.stem}"))  # noqa: PTH110
    session_id = json.loads(file.read_text())["sessionId"]
    os.kill(int(file.stem), signal.SIGKILL)
    return session_id


def test_new_starts_an_agent_and_its_prompt_arrives(lab, telegram):
    agent = lab.prepare(CLAUDE)
    agent.api.script({"text": "All green."})
    watch_project(lab, telegram, agent)
    assert telegram.answer_to(telegram.say("/new app fix the tests"), 60)["plain"].startswith("Started app")
    sent_to(telegram, "app", "All green.", 90)
    assert prompts(agent) == ["fix the tests"]
    assert "fix the tests" not in agent.format("#{pane_start_command}")


@pytest.mark.parametrize(("install", "to_yes"), [(CLAUDE, ["Down"]), (OLD_CLAUDE, [])], ids=["new", "old"])
def test_promise_1_it_stops_at_the_trust_dialog_and_the_prompt_goes_once_the_user_has_answered(
    lab, telegram, install, to_yes
):
    agent, untrusted = lab.prepare(install), lab.home / "un trusted #1"
    untrusted.mkdir()
    watch_project(lab, telegram, agent, untrusted)
    reply = telegram.answer_to(telegram.say("/new app fix the tests"), 60)["plain"]
    assert "asks whether to trust the folder" in reply and f"attach -t {agent.pane}" in reply
    sent_to(telegram, "app on", "trust")
    assert "submit" not in run(lab, "history") and "Yes, I trust" in agent.screen()

    if to_yes:
        agent.press(*to_yes)
        agent.wait_for("❯ Yes, I trust")
    agent.choose("Yes, I trust")
    agent.api.wait_for("fix the tests", timeout=90)
    assert prompts(agent) == ["fix the tests"]


def test_restart_after_a_sigkill_reopens_the_conversation_in_a_new_window(lab, telegram):
    agent = lab.start(CLAUDE)
    agent.api.script({"text": "Noted: heliotrope."}, {"text": "Still here."})
    watch_project(lab, telegram, agent)
    telegram.say("/send app remember the word")
    sent_to(telegram, "app", "Noted: heliotrope.", 60)
    session_id = kill(lab)
    alert = sent_to(telegram, "app", "crashed or was killed")
    assert run(lab, "send", "app", "what was it?").startswith("Queued")
    shell = agent.screen()

    telegram.press(alert, "Restart")
    telegram.press(alert, "Restart")
    agent.api.wait_for("what was it?", timeout=90)
    reopened = agent.in_window(1)
    assert "heliotrope" in reopened.wait_for("Still here.")
    assert reopened.format("#{pane_start_command}").rstrip('"').endswith(f"--resume {session_id}")
    assert (agent.format("#{session_windows}"), agent.screen()) == ("2", shell)
    assert prompts(agent) == ["remember the word", "what was it?"]


def test_one_that_was_killed_before_its_first_prompt_is_started_afresh(lab, telegram):
    agent = lab.start(CLAUDE)
    watch_project(lab, telegram, agent)
    until(lambda: (status_of(lab, agent) or {}).get("state") == "idle", 60)
    kill(lab)
    telegram.press(sent_to(telegram, "app", "crashed or was killed"), "Restart")
    telegram.wait_for("afresh", 60)
    agent.in_window(1).wait_until_ready()


@pytest.mark.parametrize("queued", [False, True])
def test_a_wrapper_that_drops_the_id_is_not_said_to_have_reopened_the_conversation(lab, telegram, queued):
    agent, wrapper = lab.start(CLAUDE), lab.home / "wrapper"
    wrapper.write_text(f"exec {agent.standalone_command}\n")
    watch(lab, telegram, projects=[{"name": "app", "cwd": str(agent.folder), "command": f"exec sh {wrapper}"}])
    telegram.say("/send app remember the word")
    sent_to(telegram, "app", "finished", 60)
    session_id = kill(lab)
    sent_to(telegram, "app", "crashed or was killed")
    if queued:
        run(lab, "send", "app", "what was it?")
    assert f"reopen {session_id} yourself" in run(lab, "restart", "app")
    assert prompts(agent) == ["remember the word"]
