"""Questions, plans and a full context, settled from the phone and the command line, on a real Claude Code."""

import json
import re
import threading

import pytest

from tests.real.installs import CLAUDE, CODEX, GEMINI, OLD_CLAUDE
from tests.real.watching import prompts, run, sent_to, watch
from tests.support.waiting import until

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]
both_releases = pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)

AT_ONCE = {"delay": "0s"}
FULL = {"status": 400, "type": "invalid_request_error", "message": "prompt is too long: 250000 tokens > 200000"}
SUMMARY = {"text": "<summary>The work so far.</summary>"}


def question(text, *labels, multiple=False):
    options = [{"label": label, "description": f"About {label}"} for label in labels]
    return {"question": text, "header": "Choice", "multiSelect": multiple, "options": options}


def asks(*questions):
    return {"tools": [("AskUserQuestion", {"questions": questions})]}


@both_releases
def test_a_two_part_question_is_answered_by_buttons_and_the_queue_goes_on(lab, telegram, install):
    agent = lab.start(install)
    (agent.folder / "notes.txt").write_text("what the file holds")
    watch(lab, telegram, alerts=AT_ONCE)
    first, second = question("What first?", "Tests", "!touch made"), question("Read what?", "@notes.txt", "Nothing")
    agent.api.script(asks(first, second), {"text": "Both noted."}, {"text": "The second is done."})
    telegram.ask("set it up")
    alert = sent_to(telegram, "app", "asks 2 questions")
    telegram.ask("/queue app the second task")
    assert all(words in alert["plain"] for words in ("What first?", "2. !touch made", "Read what?", "1. @notes.txt"))

    assert "Nothing is sent yet" in telegram.choose(alert, "!touch made")["plain"]
    agent.wait_for("What first?")
    assert len(agent.api.requests) == 1
    assert "Your answer was sent" in telegram.choose(alert, "@notes.txt")["plain"]
    assert "Prompt: set it up" in sent_to(telegram, "app", "Both noted.")["plain"]
    sent_to(telegram, "app", "The second is done.")

    _, answer, following = prompts(agent)
    assert '"What first?": option 2, "!touch made"' in answer and '"Read what?": option 1, "(at)notes.txt"' in answer
    assert following == "the second task" and not (agent.folder / "made").exists()
    assert "what the file holds" not in json.dumps(agent.api.requests[-1].body)


@both_releases
def test_promise_1_a_stale_button_meets_a_permission_dialog_and_sends_no_key(lab, telegram, install):
    agent = lab.start(install)
    watch(lab, telegram, alerts=AT_ONCE)
    agent.api.script(asks(question("Go on?", "Yes", "No")), {"command": "touch made"}, {"text": "Left alone."})
    agent.say("start")
    alert = sent_to(telegram, "app", "asks a question")
    stale = dict(alert)  # as a phone shows it before the edit arrives
    agent.choose("About No")
    sent_to(telegram, "app", "asks for permission")
    agent.wait_for("Do you want to proceed?")  # the records can tell of a dialog before it is drawn

    assert "that has passed" in telegram.choose(stale, "Yes")["plain"]
    assert telegram.ask("Yes", reply_to=stale)["plain"].startswith("Refused")
    assert "has no open question" in run(lab, "answer", "app", "1")
    assert "Do you want to proceed?" in agent.screen() and len(agent.api.requests) == 2
    assert not (agent.folder / "made").exists() and "Escape" not in run(lab, "history")


@both_releases
def test_an_answer_outlasts_the_turn_of_a_subagent_that_was_running(lab, telegram, install):
    agent, finish = lab.start(install), threading.Event()
    watch(lab, telegram, alerts=AT_ONCE)
    agent.api.branch("Look around").script({"text": "Looked.", "after": finish})
    task = {"description": "look", "prompt": "Look around", "run_in_background": True}
    agent.api.script({"tools": [("Agent", task)]}, asks(question("Which?", "This", "That")), {"text": "I will wait."})
    telegram.ask("start")
    assert "Not sent yet" in telegram.choose(sent_to(telegram, "app", "Which?"), "That")["plain"]
    finish.set()
    agent.api.wait_for('option 2, "That"', 60)


def test_a_reply_and_the_command_line_answer_too(lab, telegram):
    agent = lab.start(CLAUDE)
    watch(lab, telegram, alerts=AT_ONCE)
    extras = question("Which extras?", "Docs", "Lint", "Types", multiple=True)
    agent.api.script(asks(question("Which port?", "80", "443")), asks(extras), {"text": "Noted."})
    agent.say("start")
    assert "was sent" in telegram.ask("use 8080", reply_to=sent_to(telegram, "app", "Which port?"))["plain"]
    sent_to(telegram, "app", "Which extras?")
    assert "3. Types" in run(lab, "answer", "app")
    until(lambda: run(lab, "answer", "app", "1,3") == "app: Your answer was sent.\n", 30)
    assert "Prompt: start" in sent_to(telegram, "app", "Noted.")["plain"]
    _, port, chosen = prompts(agent)
    assert port.endswith('"Which port?": use 8080.') and chosen.endswith('option 1, "Docs"; option 3, "Types".')


@both_releases
def test_a_plan_takes_feedback_and_words_never_start_it(lab, telegram, install):
    agent = lab.start(install, arguments=("--permission-mode", "plan"))
    watch(lab, telegram, alerts=AT_ONCE | {"finished_after": "0s"})
    agent.api.script({"text": "Thinking."})
    telegram.ask("think first")
    sent_to(telegram, "app", "Thinking.")
    file = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(agent.api.requests[-1].body))[0]
    plan = "\n".join(["# The plan", *(f"{number}. Take step number {number}" for number in range(1, 80))])
    present = {"tools": [("ExitPlanMode", {})]}
    agent.api.script({"tools": [("Write", {"file_path": file, "content": plan})]}, present, present, {"text": "Hm."})
    telegram.ask("make a plan")
    alert = sent_to(telegram, "app", "asks for permission to start its plan")
    assert "# The plan" in alert["plain"] and "step number 79" in alert["plain"] and alert["plain"].count("…") == 2

    assert "stays in plan mode" in telegram.ask("go ahead", reply_to=alert)["plain"]
    assert agent.api.wait_for("go ahead").text.startswith("I have not approved your plan")
    again = until(lambda: [m for m in telegram.sent if "start its plan" in m["plain"] and m is not alert], 30)[0]
    until(lambda: "try again" not in telegram.choose(again, "Dismiss")["plain"])  # two Escapes need a gap
    assert "It is in plan mode" in telegram.ask("just do it")["plain"]
    sent_to(telegram, "app", "Hm.")
    assert sum("finished after" in message["plain"] for message in telegram.sent) == 2
    assert "plan mode on" in agent.screen()


@both_releases
@pytest.mark.parametrize("how", ["button", "setting", "command"])
def test_a_full_context_is_compacted_and_the_queue_goes_on(lab, telegram, install, how):
    agent = lab.start(install, env={"DISABLE_AUTO_COMPACT": "1"})
    watch(lab, telegram, alerts=AT_ONCE, resume={"compact": how == "setting"})
    telegram.ask("start the work")
    sent_to(telegram, "app", "finished after")
    agent.api.by_prompt |= {"read everything": FULL | {"delay": 3}, "continue": {"text": "Read it all."}}
    agent.api.by_prompt["the next task"] = {"text": "The next is done."}
    agent.api.script(SUMMARY)
    telegram.ask("read everything")
    agent.api.wait_for("read everything")
    telegram.ask("/queue app the next task")

    if how == "button":
        alert = sent_to(telegram, "app", "its context is full", 60)
        assert "Compacting" in telegram.choose(alert, "Compact and continue")["plain"]
    elif how == "command":
        telegram.ask("/compact", reply_to=sent_to(telegram, "app", "its context is full", 60))
    sent_to(telegram, "app", "The next is done.", 60)
    assert "The work so far." in str(agent.api.requests[-1].body["messages"])
    if how != "command":
        assert prompts(agent)[-2:] == ["continue", "the next task"]
        assert "Prompt: read everything" in sent_to(telegram, "app", "Read it all.")["plain"]
    assert how != "setting" or not any("needs you" in message["plain"] for message in telegram.sent)


@pytest.mark.parametrize("install", [CODEX, GEMINI], ids=str)
def test_the_other_agents_are_compacted_too(lab, telegram, install):
    agent = lab.start(install)
    watch(lab, telegram, alerts=AT_ONCE)
    telegram.ask("start the work")
    sent_to(telegram, "app", "finished after")
    agent.api.script({"status": 400, "message": "Your input exceeds the context window of this model."})
    telegram.ask("read everything")
    alert = dict(sent_to(telegram, "app", "its context is full", 60))
    agent.api.script({"text": "Read it all.", "delay": 4})
    assert run(lab, "compact", "app").startswith("app: Compacting.")
    assert "Prompt: read everything" in sent_to(telegram, "app", "Read it all.", 60)["plain"]
    assert (
        prompts(agent)[-1] == "continue"
        and "Nothing was done" in telegram.choose(alert, "Compact and continue")["plain"]
    )
