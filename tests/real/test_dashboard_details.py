"""In Chromium: nothing on the page is cut with no way on, and what it says stays true."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.real.test_dashboard import MARKUP, calls_of, serve, with_queue
from tests.support.world import limit
from watcher.context import open_context
from watcher.jobs import store as jobs
from watcher.policy.asks import Ask
from watcher.store import events, requests
from watcher.store.database import transaction

pytestmark = pytest.mark.real


def test_every_run_of_a_job_can_be_read_whole(world, page, expect):
    _, link = serve(world, jobs=[{"name": "review", "when": "0 0 29 2 *", "prompt": "x", "command": "false"}])
    with open_context() as context:
        for number in range(8):
            run = jobs.Run("review", time.time() - 99 + number, status=jobs.RunStatus.OK)
            jobs.add_run(context.db, run)
            jobs.save_run(context.db, run, f"Review {number}\n{'fine ' * 4000}{MARKUP} the end of {number}")
    page.goto(link)
    expect(page.locator(".run")).to_have_count(5)
    page.get_by_role("button", name="Show earlier runs").click()
    expect(page.locator(".run-gist")).to_have_text([f"Review {number}" for number in reversed(range(8))])
    expect(page.get_by_role("button", name="Show earlier runs")).to_be_hidden()
    page.get_by_role("button", name="Review 0").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(f"{MARKUP} the end of 0")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Review 0")).to_be_focused()

    with open_context() as context, transaction(context.db):
        for _ in range(6):
            jobs.add_run(context.db, jobs.Run("review", time.time(), status=jobs.RunStatus.OK))
    page.get_by_role("button", name="Show earlier runs").press("Enter")
    expect(page.locator(".run")).to_have_count(14)


def test_a_long_prompt_all_the_activity_and_the_last_answer_can_be_read(world, page, expect):
    agent = with_queue(world, page, expect, "word " * 400 + "\nthe last line")
    sheet = page.get_by_role("dialog")
    page.locator("#queue .open").click()
    expect(sheet).to_contain_text("the last line")
    sheet.get_by_role("button", name="Close").click()

    with open_context() as context:
        for number in range(30):
            entry = events.Entry(time.time() - 200_000, world.statuses()[0].id, "work", "claude", "error", f"#{number}")
            events.add(context.db, entry)
    page.get_by_role("button", name="Show all").click()
    expect(sheet.get_by_text("Stopped by an error")).to_have_count(30)
    page.keyboard.press("Escape")

    agent.turn({"answer": f"Done with {MARKUP}"})
    agent.wait_for("Done with")
    page.get_by_role("button", name="Last answer").click()
    expect(sheet).to_contain_text(f"Done with {MARKUP}")


@pytest.mark.parametrize("width", [1280, 390])
def test_no_name_is_cut_short(world, page, expect, width):
    for end in "12":
        world.agent(f"payments-service-migration-worktree-number-{end}")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(serve(world)[1])
    names = page.locator(".agent-name, .lane-name")
    expect(names).to_have_count(4)
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
    for name in names.all():
        name.hover()  # nothing lies over it
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_lifting_a_hold_leaves_auto_resume_off(world, page, expect):
    agent = world.agent("work")
    page.goto(serve(world)[1])
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).not_to_be_checked()
    agent.turn(limit(7200))
    stopped = world.wait_for_status("work", stopped=True)
    with open_context() as context:
        requests.add(context.db, stopped.id, Ask.DECLINE, time.time(), None)
    page.get_by_role("button", name="Lift the hold").click()
    expect(page.get_by_role("status")).to_contain_text("The hold is lifted")
    expect(page.get_by_role("button", name="Lift the hold")).to_be_hidden()
    expect(page.get_by_role("switch")).not_to_be_checked()


def test_a_receipt_is_in_the_browsers_zone(world, page, expect):
    world.agent("work").turn(limit(7200))
    page.goto(serve(world)[1])
    expect(page.locator("#why")).to_contain_text("Next try")
    page.get_by_role("textbox").fill("later")
    page.get_by_role("button", name="Queue", exact=True).click()
    due = datetime.fromtimestamp(world.statuses()[0].due_at, ZoneInfo("Asia/Kolkata"))
    expect(page.get_by_role("status")).to_contain_text(f"{due.hour}:{due:%M} (in ")


def test_a_refusal_goes_with_its_cause(world, page, expect):
    agent = world.agent("work")
    agent.turn({"permission": "ls", "work": 0})
    page.goto(serve(world)[1])
    box, reply = page.get_by_role("textbox"), page.get_by_role("status")
    box.fill("!ls")
    box.press("Enter")
    expect(reply).to_contain_text("Refused")
    box.fill("yes")
    expect(reply).to_be_empty()
    box.press("Enter")
    expect(reply).to_contain_text("asks for permission")
    agent.show({"answer": "You answered in person."})
    expect(reply).to_be_empty()
    expect(box).to_have_value("yes")


def test_offline_every_control_says_why_it_does_nothing(world, page, expect):
    world.agent("work").turn(limit(7200))
    watcher, link = serve(world)
    world.wait_for_status("work", state="limited")
    assert world.run("send", "work", "later").returncode == 0
    page.goto(link)
    expect(page.locator(".prompt")).to_have_count(1)
    watcher.stop()
    expect(page.locator("#connection")).to_have_text("Offline")
    calls, box, reply = calls_of(page), page.get_by_role("textbox"), page.get_by_role("status")
    for number, control in enumerate((box, page.locator(".remove"), page.get_by_role("switch"), page.locator("#send"))):
        box.fill(f"draft {number}")
        expect(reply).to_be_empty()
        control.press("Enter")
        expect(reply).to_contain_text("Nothing was done: this page has lost the watcher")
    world.start_watcher()
    expect(reply).to_be_empty()
    expect(box).to_have_value("draft 3")
    assert calls == []
