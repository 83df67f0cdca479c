"""In Chromium, over a real Claude Code: questions, a plan, a permission and a full context, settled from the page."""

import json
import re

import pytest

from tests.real.installs import CLAUDE
from tests.real.test_dashboard import MARKUP
from tests.real.test_questions import FULL, SUMMARY, asks, question
from tests.real.watching import prompts, run, watch
from tests.support.waiting import until
from tests.web.visitor import free_port

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]

KEY = "sk-abcdefghijklmnopqr"


@pytest.fixture
def start(lab, telegram, page):
    def start(**options):
        agent = lab.start(CLAUDE, **options)
        watcher = watch(lab, telegram, web={"enabled": True, "port": free_port()})
        until(lambda: "serving the dashboard" in watcher.log.read_text())
        page.goto(run(lab, "web").strip())
        return agent

    return start


def send(page, text):
    page.locator("#prompt").fill(text)
    page.locator("#send").click()


def test_a_two_part_question_is_gathered_and_the_model_gets_every_choice(start, page, expect):
    agent, reply = start(), page.get_by_role("status")
    extras = question("Which extras?", "Docs", MARKUP, f"Use {KEY}", multiple=True)
    agent.api.script(asks(question("What first?", "Tests", "!touch made"), extras), {"text": "Both noted."})
    send(page, "set it up")
    first, second = page.get_by_role("group", name="What first?"), page.get_by_role("group", name="Which extras?")
    expect(second.locator("strong")).to_have_text(["Docs", MARKUP, "Use [masked]"])
    send(page, "1")
    expect(reply).to_contain_text("Use the form above")

    first.get_by_role("button", name="Tests").click()
    first.get_by_role("button", name="!touch made").press("Space")
    expect(first.get_by_role("button", pressed=True)).to_have_count(1)
    expect(page.get_by_role("button", name="Send answers")).to_be_disabled()
    for label in ("Docs", MARKUP):
        second.get_by_role("button", name=label).click()
    second.get_by_role("textbox").fill("and a changelog")
    assert len(agent.api.requests) == 1
    page.get_by_role("button", name="Send answers").press("Enter")
    expect(reply).to_have_text("Your answer was sent.")
    expect(page.locator("#screen")).to_contain_text("Both noted.")
    expect(first).to_be_hidden()
    _, answer = prompts(agent)
    assert '"What first?": option 2, "!touch made"' in answer
    assert f'option 1, "Docs"; option 2, "{MARKUP}"; and a changelog' in answer
    assert not (agent.folder / "made").exists()


def test_one_press_answers_one_question_and_promise_1_a_stale_call_sends_no_key(lab, start, page, expect):
    agent = start()
    agent.api.script(asks(question("Go on?", "Yes", "No")), {"command": "touch made"})
    send(page, "start")
    with page.expect_request("**/answer") as sent:
        page.get_by_role("button", name="Yes").click()
    expect(page.locator("#why")).to_contain_text("Asks for permission")
    expect(page.get_by_role("button", name="Dismiss")).to_be_visible()
    expect(page.locator("#asking")).to_be_hidden()
    assert prompts(agent)[-1].endswith('option 1, "Yes".')

    url, headers = sent.value.url, sent.value.all_headers()
    for name in ("answer", "dismiss", "compact"):
        stale = page.request.post(url.replace("answer", name), data=sent.value.post_data, headers=headers).json()
        assert not stale["done"] and "has passed" in stale["text"]
    assert "Do you want to proceed?" in agent.screen()

    def dismiss():
        with page.expect_response("**/dismiss") as reply:
            page.get_by_role("button", name="Dismiss").press("Enter")
        return "try again" not in reply.value.json()["text"]  # two Escapes need a gap

    until(dismiss)
    expect(page.get_by_role("status")).to_contain_text("Dismissed")
    agent.wait_for("Do you want to proceed?", gone=True)
    assert not (agent.folder / "made").exists()


def test_a_plan_is_read_whole_and_takes_feedback(start, page, expect):
    agent = start(arguments=("--permission-mode", "plan"))
    agent.api.script({"text": "Thinking."})
    send(page, "think first")
    agent.wait_for("Thinking.")
    expect(page.locator("#prompt")).to_have_value("")
    file = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(agent.api.requests[-1].body))[0]
    plan = "\n".join([f"# Use {KEY} and {MARKUP}", *(f"{number}. Take step {number}" for number in range(1, 300))])
    write, present = ("Write", {"file_path": file, "content": plan}), ("ExitPlanMode", {})
    agent.api.script({"tools": [write]}, {"tools": [present]}, {"text": "Hm."})
    send(page, "make a plan")
    expect(page.locator(".plan")).to_have_text(plan.replace(KEY, "[masked]"))
    expect(page.locator("#asking")).to_contain_text("To start the plan, attach.")
    page.get_by_role("textbox", name="What should change?").fill("go ahead")
    page.reload()
    page.get_by_role("button", name="Send feedback").click()
    expect(page.get_by_role("status")).to_contain_text("It stays in plan mode")
    assert agent.api.wait_for("go ahead").text.startswith("I have not approved your plan")


def test_a_full_context_is_compacted_and_the_next_answer_is_read_whole(start, page, expect):
    agent, long = start(), "\n".join(f"Point {number} of the review." for number in range(800))
    agent.api.script({"text": "Begun."}, FULL)
    send(page, "start the work")
    agent.wait_for("Begun.")
    expect(page.locator("#prompt")).to_have_value("")
    send(page, "read everything")
    compact = page.get_by_role("button", name="Compact and continue")
    compact.wait_for(timeout=60_000)
    agent.api.script(SUMMARY, {"text": f"DO NOT MERGE\n{long}"})
    compact.click()
    expect(page.get_by_role("status")).to_contain_text("Compacting")
    agent.wait_for("Point 799", 60)
    expect(page.locator("#state")).to_have_text("Idle")
    page.get_by_role("button", name="Last answer").click()
    expect(page.locator(".whole")).to_have_text(f"DO NOT MERGE\n{long}")
