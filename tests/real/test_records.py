"""What real agents write down, as a second witness."""

import json
import shutil
import threading
import time
from dataclasses import replace

import pytest

from tests.real.installs import CLAUDE, CODEX, OLD_CLAUDE
from tests.real.watching import prompts, run, sent_to, status_of, watch
from tests.support.waiting import until

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]

BOTH = pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
NO_OWN_WAIT = {"autoContinueAtUsageLimit": False}


def conversation_of(lab, agent):
    return until(lambda: json.loads(run(lab, "explain", "-S", lab.socket, agent.pane, "--json"))["conversation"])


@BOTH
def test_queues_and_pauses_follow_their_conversations_into_swapped_panes(lab, telegram, install):
    agent = lab.start(install, session="dev", size=(100, 60))
    lab.tmux("new-window", "-t", "dev:", "-c", agent.folder, *agent.shell)
    panes = [agent.in_window(0), agent.in_window(1)]
    panes[1].launch()
    watch(lab, telegram)
    ids = {}
    for pane, word in zip(panes, ("heron", "otter"), strict=True):
        pane.say(f"remember the {word}")
        pane.wait_for("42 tests")
        ids[word] = conversation_of(lab, pane)
        until(lambda pane=pane: status_of(lab, pane))
        run(lab, "pause", pane.pane)
        until(lambda pane=pane: status_of(lab, pane)["paused"])
        pane.type("a draft holds the queue")
        pane.wait_for("a draft holds")
        assert run(lab, "send", pane.pane, f"feed the {word}").startswith("Queued")
    run(lab, "resume", panes[0].pane)

    lab.kill_server()
    agent.open_shell((100, 60))
    lab.tmux("new-window", "-t", "dev:", "-c", agent.folder, *agent.shell)
    panes[0].launch("--resume", ids["otter"])
    panes[1].launch("--resume", ids["heron"])

    heron = agent.api.wait_for("feed the heron", timeout=60)
    assert "remember the heron" in str(heron.body) and "otter" not in str(heron.body)
    assert (status_of(lab, panes[0])["paused"], status_of(lab, panes[0])["queued"]) == (True, 1)
    run(lab, "resume", panes[0].pane)
    otter = agent.api.wait_for("feed the otter")
    assert "remember the otter" in str(otter.body) and "heron" not in str(otter.body)
    assert len(json.loads(run(lab, "status", "--json"))) == 2


@BOTH
def test_with_reduced_motion_a_continue_that_bounces_is_no_resume(lab, telegram, install):
    agent = lab.start(install, settings={"prefersReducedMotion": True}, env={"CLAUDE_CODE_MAX_RETRIES": "0"})
    watch(lab, telegram, resume={"error_wait": "2s", "cooldown": "2s"})
    broken = {"status": 500, "message": "Internal server error"}
    agent.api.script(broken, broken | {"delay": 6}, broken | {"delay": 6}, {"text": "Back at work."})
    agent.say("refactor the parser")

    resumed = sent_to(telegram, "app", "resumed", timeout=90)
    assert prompts(agent) == ["refactor the parser", *["continue"] * 3]
    assert resumed["time"] > agent.api.requests[-1].time


@BOTH
def test_in_screen_reader_mode_the_records_give_state_reset_and_alerts_and_nothing_is_typed(lab, telegram, install):
    agent = lab.prepare(install, settings=NO_OWN_WAIT | {"axScreenReader": True})
    agent.open_shell()
    agent.type(agent.command)
    agent.press("Enter")
    watcher = watch(lab, telegram, resume={"margin": "0s"}, alerts={"delay": "1s", "finished_after": "2s"})

    def reaches(state):
        until(lambda: (status_of(lab, agent) or {}).get("state") == state, 40, lambda: f"{state}\n{agent.screen()}")

    reaches("idle")
    agent.api.script({"text": "The parser is refactored.", "delay": 5})
    agent.say("refactor the parser")
    reaches("working")
    assert "The parser is refactored." in sent_to(telegram, "app", "finished")["plain"]
    assert "its records say: idle after an answer" in run(lab, "explain", "-S", lab.socket, "app")

    agent.api.script({"command": "touch approved"})
    agent.say("make the file")
    assert "touch approved" in sent_to(telegram, "app", "asks for permission")["plain"]
    agent.wait_for("Do you want to proceed?")
    agent.press("Escape")
    reaches("idle")

    reset = int(time.time()) + 20
    agent.api.script({"limit": reset})
    agent.say("go on")
    assert "It will not be resumed" in sent_to(telegram, "app", "hit a usage limit")["plain"]
    assert status_of(lab, agent)["reset_at"] == time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(reset))
    sent_to(telegram, "app", "the limit has reset, but the resume is held", timeout=40)
    assert "submit" not in watcher.log.read_text() and "Escape" not in watcher.log.read_text()
    assert not (agent.folder / "approved").exists()


@BOTH
def test_with_its_records_deleted_the_screen_does_the_whole_resume(lab, telegram, install):
    agent, over = lab.start(install, settings=NO_OWN_WAIT), threading.Event()
    watch(lab, telegram, resume={"margin": "0s"})
    conversation_of(lab, agent)

    def keep_deleting():
        while not over.wait(0.02):
            for name in ("sessions", "projects"):
                shutil.rmtree(lab.home / ".claude" / name, ignore_errors=True)

    threading.Thread(target=keep_deleting, daemon=True).start()
    try:
        agent.api.script({"limit": (int(time.time() + 10) // 60 + 1) * 60}, {"text": "The parser is refactored."})
        agent.say("refactor the parser")
        sent_to(telegram, "app", "limit")
        run(lab, "send", "app", "now the tests")
        sent_to(telegram, "app", "resumed", timeout=120)
        agent.api.wait_for("now the tests")
    finally:
        over.set()
    assert prompts(agent) == ["refactor the parser", "continue", "now the tests"]


@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE, CODEX], ids=str)
def test_the_whole_answer_and_the_exact_reset_are_read(lab, telegram, install):
    agent = lab.start(install, settings=NO_OWN_WAIT if install.program == "claude" else None, size=(80, 24))
    watch(lab, telegram, resume={"margin": "0s"})
    answer = "\n\n".join(f"**Step {number}** is to check the parser's part {number} with care." for number in range(80))
    agent.api.script({"text": answer})
    agent.say("plan it")
    until(lambda: run(lab, "last", "app").strip() == answer, explain=lambda: run(lab, "last", "app"))

    reset = int(time.time() + 3600) // 60 * 60 + 37
    windows = {"x-codex-primary-used-percent": 100, "x-codex-primary-window-minutes": 300}
    agent.api.script({"limit": reset, "headers": windows | {"x-codex-primary-reset-at": reset}})
    agent.say("do it")
    exactly = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(reset))
    until(lambda: status_of(lab, agent)["reset_at"] == exactly, explain=lambda: status_of(lab, agent))


def held_prompt(lab, agent, word):
    """A conversation about that word, with a prompt that waits for it."""
    agent.say(f"remember the {word}")
    agent.wait_for("42 tests")
    until(lambda: status_of(lab, agent))
    assert "42 tests" in run(lab, "send", agent.pane, "and be kind to it", "--wait")
    agent.say("/exit")
    until(lambda: status_of(lab, agent) is None)
    assert run(lab, "send", agent.pane, f"feed the {word}").startswith("Queued")


@BOTH
def test_a_conversation_that_is_picked_from_the_list_keeps_its_queue_and_name(lab, telegram, install):
    agent = lab.start(install)
    watch(lab, telegram)
    held_prompt(lab, agent, "heron")
    agent.type(f"clear; {agent.command} --resume")
    agent.press("Enter")
    agent.wait_for("Resume session")
    until(lambda: status_of(lab, agent))
    agent.choose("Resume session")

    assert "remember the heron" in str(agent.api.wait_for("feed the heron").body)
    assert [each["name"] for each in json.loads(run(lab, "status", "--json"))] == ["app"]
    assert not any("another conversation" in message["plain"] for message in telegram.sent)


@pytest.mark.parametrize("install", [CODEX, replace(CODEX, arguments=())], ids=["alone", "with its daemon"])
def test_a_fresh_codex_gets_its_own_prompts_and_the_old_one_gets_the_rest(lab, telegram, install):
    agent = lab.start(install, size=(100, 60))
    watch(lab, telegram)
    held_prompt(lab, agent, "heron")
    (rollout,) = lab.home.glob(".codex-*/sessions/*/*/*/*.jsonl")
    agent.launch()
    sent_to(telegram, "app", "another conversation has taken its pane")
    for text in ("remember the otter", "feed the otter"):
        run(lab, "send", "app", text)
    assert "heron" not in str(agent.api.wait_for("feed the otter").body)

    assert "42 tests" in run(lab, "send", "app", "good", "--wait")
    agent.say("/exit")
    until(lambda: status_of(lab, agent) is None)
    agent.launch("resume", rollout.stem[-36:])
    body = str(agent.api.wait_for("feed the heron").body)
    assert "remember the heron" in body and "otter" not in body
