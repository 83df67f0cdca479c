"""The real watcher resumes real agents, and keeps its hands off when it must."""

import os
import signal
import time
import uuid

import pytest

from tests.real.claude_api import limit_with_menu
from tests.real.installs import CLAUDE, CODEX, GEMINI, OLD_CLAUDE
from tests.real.watching import prompts, run, sent_to, watch, whole_minute
from tests.support.waiting import until

pytestmark = [pytest.mark.real, pytest.mark.timeout(420)]

BOTH = pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
NO_OWN_WAIT = {"autoContinueAtUsageLimit": False}


@BOTH
def test_a_limit_is_alerted_and_resumed_within_three_seconds(lab, telegram, install):
    agent = lab.start(install, settings=NO_OWN_WAIT, tz="Asia/Kolkata")
    watch(lab, telegram, resume={"margin": "5s"})
    reset = whole_minute(15)
    agent.api.script({"limit": reset}, {"text": "The parser is refactored."})
    agent.say("refactor the parser")

    assert time.strftime("Resets at %H:%M (in ", time.gmtime(reset)) in sent_to(telegram, "app", "limit")["plain"]
    late = agent.api.wait_for("continue", timeout=120).time - (reset + 5)
    sent_to(telegram, "app", "resumed")

    print(*(f"telegram: {message['plain']!r}" for message in telegram.sent), sep="\n")
    print(f"the API got {prompts(agent)}; continue came {late:.2f}s after it was due")
    assert 0 <= late < 3
    assert prompts(agent) == ["refactor the parser", "continue"]


@BOTH
def test_with_its_own_auto_continue_armed_the_work_resumes_once(lab, telegram, install):
    agent = lab.start(install)
    watch(lab, telegram)
    reset = whole_minute(10)
    agent.api.script({"limit": reset}, {"text": "The parser is refactored."})
    agent.say("refactor the parser")

    assert "own auto-continue gets the first try" in sent_to(telegram, "app", "limit")["plain"]
    sent_to(telegram, "app", "resumed", timeout=240)
    until(lambda: time.time() > reset + 130, 240)  # past the moment at which we would have stepped in

    assert len(agent.api.requests) == 2


@BOTH
def test_whatever_takes_the_pane_during_the_wait_gets_no_key(lab, telegram, install):
    names = ("dialog", "draft", "copy", "shell")
    agents = {name: lab.start(install, session=name, settings=NO_OWN_WAIT) for name in names}
    dialog, draft, copy, shell = agents.values()
    watcher = watch(lab, telegram, resume={"margin": "0s", "stagger": "0s"}, alerts={"delay": "1s"})
    reset = whole_minute(45)
    for agent in agents.values():
        agent.api.script(limit_with_menu(reset))
        agent.say("refactor the parser")
        agent.wait_for("Stop and wait")
    sent_to(telegram, "", "hit a usage limit")
    for agent in agents.values():
        until(lambda agent=agent: f"session={agent.session} kind=limit" in watcher.log.read_text())
        agent.press("Escape")
        agent.wait_for("Stop and wait", gone=True)
    dialog.api.script({"command": "touch approved"}, {"text": "Made it."})
    dialog.say("make the file")
    dialog.wait_for("Do you want to proceed?")
    draft.type("also delete the old")
    lab.tmux("copy-mode", "-t", copy.pane)
    shell.press("C-z")
    shell.wait_for("Stopped")

    sent_to(telegram, "dialog", "permission")
    sent_to(telegram, "draft", "There is a draft")
    sent_to(telegram, "copy", "copy mode")
    sent_to(telegram, "shell", "a shell is in front")
    assert time.time() < reset, "each was to be reported before the resume was due"
    before = {name: agent.screen() for name, agent in agents.items()}
    for name in ("draft", "copy"):
        sent_to(telegram, name, "the limit has reset, but the resume is held", timeout=150)
    until(lambda: time.time() > reset + 8)

    assert "submit" not in watcher.log.read_text() and "Escape" not in watcher.log.read_text()
    assert shell.screen() == before["shell"]
    assert "❯\xa0also delete the old\n" in draft.screen()
    assert "Do you want to proceed?" in dialog.screen() and not (dialog.folder / "approved").exists()
    assert all("continue" not in prompts(agent) for agent in agents.values())

    lab.tmux("send-keys", "-t", copy.pane, "-X", "cancel")
    assert copy.api.wait_for("continue")


def test_looking_around_during_a_limit_does_not_end_it(lab, telegram):
    agent = lab.start(CLAUDE, settings=NO_OWN_WAIT, size=(80, 24))
    watch(lab, telegram, resume={"margin": "0s"})
    agent.api.script(limit_with_menu(reset := whole_minute(20)), {"text": "The parser is refactored."})
    agent.say("refactor the parser")
    sent_to(telegram, "app", "limit")
    agent.wait_for("Stop and wait")
    agent.press("Escape")
    agent.wait_for("Stop and wait", gone=True)
    agent.say("/context")
    agent.wait_for("hit your", gone=True)

    assert sent_to(telegram, "app", "resumed", timeout=120)["time"] > reset
    assert prompts(agent) == ["refactor the parser", "continue"]


@pytest.mark.parametrize("subagent", [{"text": "Checked."}, {"command": "touch approved"}], ids=["ends", "asks"])
def test_a_limit_menu_is_closed_although_a_subagent_runs(lab, telegram, subagent):
    agent = lab.start(CLAUDE, settings=NO_OWN_WAIT | {"permissions": {"allow": ["Agent"]}})
    watch(lab, telegram, resume={"margin": "0s"})
    task = {"description": "Check things", "prompt": "check the things", "run_in_background": True}
    agent.api.by_prompt["check the things"] = subagent | {"delay": 5}
    limit = limit_with_menu(whole_minute(20), kind="seven_day")
    agent.api.script({"tools": [("Agent", task)]}, limit, {"text": "Back at work."})
    agent.say("go")
    agent.wait_for("Stop and wait")

    sent_to(telegram, "app", "resumed" if "text" in subagent else "asks for permission", timeout=120)
    assert "Stop and wait" not in agent.screen() and not (agent.folder / "approved").exists()


@BOTH
def test_the_notice_about_a_lost_background_shell_does_not_end_a_limit(lab, telegram, install):
    agent = lab.start(install, settings=NO_OWN_WAIT | {"permissions": {"allow": ["Bash(sleep:*)"]}})
    watch(lab, telegram, resume={"margin": "0s"})
    shell = ("Bash", {"command": "sleep 600", "run_in_background": True})
    agent.api.script({"tools": [shell]}, limit_with_menu(whole_minute(40)), {"text": "Back at work."})
    agent.say("start the server")
    sent_to(telegram, "app", "limit")
    agent.wait_for("Stop and wait")
    agent.press("Escape")
    agent.wait_for("Stop and wait", gone=True)
    agent.say("/exit")
    agent.choose("Background work is running")
    agent.wait_for("lab$")
    agent.launch("--continue")

    sent_to(telegram, "app", "resumed", timeout=120)
    assert prompts(agent)[-1] == "continue"


def test_a_crashed_agent_that_was_given_its_session_id_is_reopened(lab, telegram):
    agent = lab.prepare(CLAUDE, arguments=("--session-id", str(uuid.uuid4()), "-n", "auth"))
    session = {"name": "app", "command": f"exec {agent.standalone_command}", "cwd": str(agent.folder)}
    watch(lab, telegram, sessions=[session], restart={"wait": "1s"})
    agent.wait_until_ready()
    agent.say("remember the heron")
    agent.wait_for("42 tests")
    until(lambda: "heron" in "".join(file.read_text() for file in lab.home.glob(".claude/projects/*/*.jsonl")))
    os.kill(int(agent.format("#{pane_pid}")), signal.SIGKILL)

    until(lambda: "--resume" in agent.format("#{pane_start_command}"))
    run(lab, "send", "app", "go on")
    assert "heron" in str(agent.api.wait_for("go on", timeout=60).body)


@BOTH
def test_a_passing_error_is_retried(lab, telegram, install):
    agent = lab.start(install, env={"CLAUDE_CODE_MAX_RETRIES": "0"})
    watch(lab, telegram, resume={"error_wait": "2s"})
    agent.api.script({"status": 500, "message": "Internal server error"})
    agent.say("refactor the parser")
    agent.wait_for("API Error")
    agent.api.script({"text": "The parser is refactored."})

    sent_to(telegram, "app", "resumed after an error")
    assert prompts(agent).count("continue") == 1


@BOTH
def test_a_crashed_agent_comes_back_in_its_conversation_and_is_resumed(lab, telegram, install):
    agent = lab.prepare(install, settings=NO_OWN_WAIT)
    session = {"name": "app", "command": f"exec {agent.standalone_command}", "cwd": str(agent.folder)}
    watch(lab, telegram, sessions=[session], resume={"margin": "0s"}, restart={"wait": "1s"})
    agent.wait_until_ready()
    agent.api.script({"text": "Noted: the word is heron."}, {"limit": whole_minute(30)}, {"text": "Back at work."})
    agent.say("remember a word")
    agent.wait_for("Noted")
    agent.say("refactor the parser")
    sent_to(telegram, "app", "limit")

    os.kill(int(agent.format("#{pane_pid}")), signal.SIGKILL)
    sent_to(telegram, "app", "was killed")
    request = agent.api.wait_for("continue", timeout=120)
    sent_to(telegram, "app", "resumed")

    assert "heron" in str(request.body)
    assert "--resume" in agent.format("#{pane_start_command}")
    agent.say("/exit")
    until(lambda: "gone" in run(lab, "status"))
    assert agent.screen() == ""


@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE, CODEX, GEMINI], ids=str)
def test_queued_prompts_of_any_shape_arrive_whole_and_in_order(lab, telegram, install):
    agent = lab.start(install, size=(80, 24))
    watch(lab, telegram)
    texts = [
        "café; 字 #{pane_id} $(date) 100% {a,b} ends in \\",
        "two\nlines",
        " ".join(f"word{number}" for number in range(100)),
        "\n".join(f"line {number} of a long prompt" for number in range(60)),
    ]
    for text in texts:
        assert run(lab, "send", "app", text).startswith(("Submitted", "Queued"))

    requests = agent.api.wait_for_requests(len(texts), timeout=90)
    assert all(text in request.text for text, request in zip(texts, requests, strict=True))


def test_input_that_codex_runs_after_an_error_is_reported(lab, telegram):
    agent = lab.start(CODEX)
    watch(lab, telegram)
    agent.api.script({"status": 400, "message": "Broken", "delay": 10}, {"text": "Committed."})
    agent.say("refactor the parser")
    agent.api.wait_for_requests(1)
    agent.say("now commit it", key="Tab")

    try:
        agent.api.wait_for("now commit it", timeout=40)
    except AssertionError:
        # Now and then, Codex shows the input as sent and never sends it. The error is then what it stopped at.
        agent.wait_for("› now commit it")
        assert "Broken" in sent_to(telegram, "app", "needs you")["plain"]
    else:
        assert "now commit it" in sent_to(telegram, "app", "queued in the agent itself")["plain"]


@pytest.mark.parametrize("steered", [False, True], ids=["alone", "above an unsent message"])
def test_codex_is_resumed_after_its_limit(lab, telegram, steered):
    agent = lab.start(CODEX)
    watch(lab, telegram, resume={"margin": "2s"})
    agent.api.script({"limit": whole_minute(20), "delay": 8 * steered}, {"text": "The parser is refactored."})
    agent.say("refactor the parser")
    if steered:
        agent.api.wait_for_requests(1)
        agent.say("keep the tests green")

    assert "Resets at" in sent_to(telegram, "app", "limit")["plain"]
    sent_to(telegram, "app", "resumed", timeout=120)
    assert prompts(agent) == ["refactor the parser", "continue"]


def test_gemini_keeps_its_quota_menu_and_the_user_hears_when_the_quota_is_back(lab, telegram):
    agent = lab.start(GEMINI)
    watcher = watch(lab, telegram, resume={"margin": "0s"})
    # Gemini retries a reset that is under five minutes away by itself.
    agent.api.script({"limit": time.time() + 310})
    agent.say("refactor the parser")

    assert "only you can close its limit menu" in sent_to(telegram, "app", "limit")["plain"]
    assert "tmux -S" in sent_to(telegram, "app", "The quota should be back", timeout=360)["plain"]
    assert "Usage limit reached" in agent.screen()
    assert "submit" not in watcher.log.read_text() and "Escape" not in watcher.log.read_text()
