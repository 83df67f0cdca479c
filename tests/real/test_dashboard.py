"""The dashboard in headless Chromium, over the real watcher and real tmux."""

import json
import signal
import urllib.error
import urllib.request

import pytest

from tests.support.receiver import Receiver
from tests.support.waiting import PATIENCE, until
from tests.support.world import limit
from tests.watching.test_names import beside
from tests.web.visitor import free_port

pytestmark = pytest.mark.real

MARKUP = "<img src=x onerror=alert(1)>"


def serve(world, **tables):
    """The watcher, and its sign-in link."""
    watcher = world.watch(web={"enabled": True, "port": free_port()}, **tables)
    watcher.wait_for("serving the dashboard")
    printed = world.run("web")
    assert printed.stderr == ""
    return watcher, printed.stdout.strip()


def test_a_pane_goes_from_limited_to_resumed_and_then_takes_a_prompt(world, page, expect):
    agent = world.agent("work")
    _, link = serve(world)
    assert page.goto(link.partition("?")[0]).status == 401
    expect(page.get_by_role("heading")).to_have_text("Sign in to panesitter")
    page.goto(link)
    assert page.url == link.partition("?")[0] and page.evaluate("document.cookie") == ""
    loads = []
    page.on("load", loads.append)
    expect(page.locator("#state")).to_have_text("Idle")

    agent.script({"answer": "Back at work."})
    agent.turn(limit(6))
    expect(page.get_by_role("link", name="work")).to_contain_text("Limitedresets in")
    expect(page.locator("#why")).to_contain_text("Will resume after the reset.")
    expect(page.locator("#screen").get_by_text("usage limit reached")).to_have_css("color", "rgb(255, 135, 175)")
    expect(page.locator("#screen")).to_contain_text("Back at work.")
    expect(page.locator("#events")).to_contain_text("Resumed")
    expect(page.locator("#state")).to_have_text("Idle")
    expect(page.locator('.bar [data-state="limited"]').first).to_be_visible()

    page.get_by_role("textbox", name="Prompt").fill("now add tests")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("status")).to_have_text("Submitted to work.")
    expect(page.get_by_role("textbox")).to_have_value("")
    expect(page.locator("#screen")).to_contain_text("❯ now add tests")
    assert (agent.prompts, loads) == (["continue", "now add tests"], [])


def test_the_toggle_holds_a_resume_and_the_button_forces_one(world, page, expect):
    agent = world.agent("work")
    page.goto(serve(world, resume={"cooldown": "0s"})[1])
    toggle = page.get_by_role("switch", name="Auto-resume")
    toggle.click()
    expect(toggle).not_to_be_checked()
    agent.turn(limit(-5))
    expect(page.locator("#why")).to_contain_text("Held: it is paused.")
    assert agent.keys == []
    toggle.click()
    expect(toggle).to_be_checked()
    expect(page.locator("#events")).to_contain_text("Resumed")
    agent.turn(limit(7200))
    page.get_by_role("button", name="Continue now").click()
    assert agent.wait_for_prompts(2) == ["continue", "continue"]


def test_text_is_held_back_from_a_dialog(world, page, expect):
    world.agent("alpha")
    agent = world.agent("work")
    agent.turn({"permission": "rm -rf build/", "work": 0})
    page.goto(serve(world)[1])
    expect(page).to_have_title("(1) panesitter")
    expect(page.locator(".agent-name")).to_have_text(["work", "alpha"])
    expect(page.locator("#screen")).to_contain_text("Do you want to proceed?")
    for text in ("yes", "then lint"):
        page.get_by_role("textbox").fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("asks for permission, which text cannot give")
        expect(page.get_by_role("textbox")).to_have_value(text)
        page.get_by_role("button", name="Queue it instead").click()
        expect(page.get_by_role("status")).to_contain_text("Queued for work")
    page.get_by_role("button", name="Remove from the queue: yes").click()
    expect(page.locator("#queue .prompt span")).to_have_text(["then lint"])
    assert agent.keys == []
    agent.show({"answer": "You answered in person."})
    assert agent.wait_for_prompts(1) == ["then lint"]
    expect(page).to_have_title("panesitter")
    expect(page.locator("#name")).to_have_text("work")
    assert agent.keys_in_dialogs == []


def test_markup_stays_text_and_fits_a_phone(world, page, expect):
    agent = world.agent("work")
    agent.set(transcript=[f"\x1b[31m{MARKUP}\x1b]2;{MARKUP}\x07 \x1b]8;;javascript:alert(1)\x1b\\link\x1b]8;;\x1b\\"])
    agent.show({"stop": f"You've hit your 5-hour limit · resets in 2h 10m {MARKUP}"})
    name = MARKUP + "w" * 60
    world.tmux("rename-session", "-t", agent.target, name)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(serve(world, jobs=[{"name": MARKUP, "when": "0 0 29 2 *", "prompt": "x", "command": "false"}])[1])
    page.get_by_role("textbox").fill(MARKUP)
    page.get_by_role("button", name="Queue", exact=True).click()
    for part in ("#agents", "#name", "#screen", "#reply", "#queue", "#events", "#timeline", "#jobs"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator('img[src="x"], #screen a')).to_have_count(0)
    expect(page).to_have_title("panesitter")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_it_works_by_keyboard_and_a_draft_stays_with_its_agent(world, page, expect):
    first, second = world.agent("one"), world.agent("two")
    second.set(transcript=["the second screen"])
    page.goto(serve(world)[1])
    expect(page.locator("#name")).to_have_text("one")
    for key in ("Tab", "Enter", "a"):
        page.keyboard.press(key)
    page.get_by_role("link", name="one").focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#screen")).to_contain_text("the second screen")
    expect(page.get_by_role("link", name="two")).to_be_focused()
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="two")).to_contain_text("paused")
    expect(page.get_by_role("switch")).to_be_enabled()
    for key in ("Tab", "Tab", "Tab", "Tab", "Tab", "b", "Shift+Enter", "c", "Enter"):
        page.keyboard.press(key)
    assert second.wait_for_prompts(1) == ["b\nc"]
    page.get_by_role("link", name="one").click()
    expect(page.get_by_role("textbox")).to_have_value("a")
    assert first.keys == []


def test_it_shows_when_it_has_lost_the_watcher_and_comes_back_signed_in(world, page, expect):
    watcher, link = serve(world)
    page.goto(link)
    expect(page.get_by_role("heading", name="No agents yet")).to_be_visible()
    assert watcher.stop() == 0
    expect(page.get_by_role("alert")).to_contain_text("Lost the watcher")
    expect(page).to_have_title("(offline) panesitter")
    world.agent("work")
    watcher = world.start_watcher()
    expect(page.locator("#screen")).to_contain_text("? for shortcuts")
    expect(page.get_by_role("alert")).to_be_hidden()

    # As when a tunnel dies: the socket stays open, and nothing comes.
    watcher.process.send_signal(signal.SIGSTOP)
    expect(page.get_by_role("alert")).to_contain_text("Lost the watcher", timeout=30_000)
    watcher.process.send_signal(signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()

    new_link = world.run("web", "--new-token").stdout.strip()
    expect(page.get_by_role("alert")).to_contain_text("You are signed out")
    page.goto(new_link)
    expect(page.locator("#connection")).to_have_text("Live")


def test_the_link_works_when_it_is_clicked_on_another_site(world, page, expect):
    _, link = serve(world)
    page.route(
        "http://chat.test/", lambda route: route.fulfill(body=f'<a href="{link}">go</a>', content_type="text/html")
    )
    page.goto("http://chat.test/")
    page.get_by_role("link").click()
    expect(page.locator("#connection")).to_have_text("Live")
    until(lambda: "token" not in page.url)


def test_what_a_dev_server_learns_from_the_browser_cannot_type(world, page, expect):
    agent = world.agent("work")
    _, link = serve(world)
    origin = link.partition("/?")[0]
    page.goto(link)
    expect(page.locator("#connection")).to_have_text("Live")
    with Receiver() as dev_server:
        dev_server.answer(200, "my app")
        page.goto(dev_server.url)
        assert page.evaluate("localStorage.length + sessionStorage.length") == 0
        cookie = dev_server.wait_for().headers["Cookie"]
    headers = {"Cookie": cookie, "Origin": origin, "Content-Type": "application/json"}
    send = urllib.request.Request(f"{origin}/api/agents/{world.statuses()[0].id}/send", b'{"text": "hi"}', headers)
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(send, timeout=PATIENCE)
    assert cookie.startswith("panesitter-") and agent.keys == []

    for tab in (page, page.context.new_page()):
        tab.goto(origin)
        expect(tab.locator("#name")).to_have_text("work")


def test_a_browser_with_only_the_cookie_is_told_to_sign_in_and_every_tab_follows(world, page, expect):
    _, link = serve(world)
    page.goto(link)
    expect(page.locator("#connection")).to_have_text("Live")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Run panesitter web")
    page.context.new_page().goto(link)
    expect(page.locator("#connection")).to_have_text("Live")


def test_an_old_address_from_the_history_signs_nobody_out(world, page, expect):
    _, link = serve(world)
    old_address = page.request.get(link, max_redirects=0).headers["location"]
    page.goto(world.run("web", "--new-token").stdout.strip())
    expect(page.locator("#connection")).to_have_text("Live")
    tab = page.context.new_page()
    tab.goto(link.partition("/?")[0] + old_address)
    expect(tab.locator("#connection")).to_have_text("Live", timeout=5000)


def with_queue(world, page, expect, *texts):
    """A paused agent's page."""
    agent = world.agent("work")
    _, link = serve(world)
    world.wait_for_status("work", state="idle")
    assert world.run("pause", "work").returncode == 0
    for text in texts:
        assert world.run("send", "work", text).returncode == 0
    page.goto(link)
    expect(page.locator("#queue .prompt")).to_have_count(len(texts))
    return agent


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(page, count):
    """The first or the second half of a double click."""
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def calls_of(page):
    calls = []
    page.on("request", lambda request: request.method == "POST" and calls.append(request.url.rpartition("/")[2]))
    return calls


def test_a_click_never_meets_a_prompt_that_has_just_slid_under_it(world, page, expect):
    with_queue(world, page, expect, *"abcde")
    calls, prompts = calls_of(page), page.locator("#queue .prompt span")
    page.mouse.move(*centre(page.locator(".remove").first))

    def shrinks_to(number):
        page.wait_for_function("number => document.querySelectorAll('.prompt').length === number", arg=number)

    press(page, 1)
    shrinks_to(4)
    press(page, 2)
    press(page, 1)  # a touch screen may not count its taps
    page.wait_for_timeout(600)  # long enough to have seen what is there now
    expect(prompts).to_have_text([*"bcde"])

    assert world.run("queue", "remove", "2").returncode == 0
    shrinks_to(3)
    press(page, 1)
    page.wait_for_timeout(600)
    expect(prompts).to_have_text([*"cde"])
    press(page, 1)
    expect(prompts).to_have_text([*"de"])
    assert calls == ["unqueue"] * 2


def test_a_double_click_or_a_held_key_acts_once(world, page, expect):
    agent = world.agent("work")
    page.goto(serve(world)[1])
    calls, toggle, resume = calls_of(page), page.get_by_role("switch"), page.get_by_role("button", name="Continue")
    expect(page.locator("#state")).to_have_text("Idle")
    page.mouse.move(*centre(resume))
    press(page, 1)
    expect(page.get_by_role("status")).to_have_text("Submitted to work.")
    expect(resume).to_be_enabled()
    press(page, 2)

    toggle.focus()
    page.keyboard.down("Enter")
    expect(toggle).not_to_be_checked()
    expect(toggle).to_be_enabled()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.get_by_role("textbox").fill("later")
    page.get_by_role("button", name="Queue", exact=True).click()
    expect(page.locator("#queue .prompt")).to_have_count(1)
    assert (calls, agent.prompts) == (["continue", "auto-resume", "queue"], ["continue"])


def test_a_reload_keeps_each_agents_draft_until_it_is_sent(world, page, expect):
    first, second = world.agent("one"), world.agent("two")
    page.goto(serve(world)[1])
    box = page.get_by_role("textbox")
    box.fill("for one\n<b>字</b>")
    second.turn({"permission": "ls", "work": 0})
    expect(page.locator(".agent-name")).to_have_text(["two", "one"])
    page.reload()
    expect(box).to_have_value("for one\n<b>字</b>")
    page.get_by_role("link", name="two").click()
    expect(box).to_have_value("")
    box.fill("for two")
    page.reload()
    expect(box).to_have_value("for two")

    page.get_by_role("link", name="one").click()
    expect(page.locator("#name")).to_have_text("one")
    box.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Submitted to one.")
    page.reload()
    expect(page.locator("#name")).to_have_text("one")
    expect(box).to_have_value("")
    assert first.prompts == ["for one\n<b>字</b>"]

    page.route("**/send", lambda route: None)
    box.fill("on its way")
    box.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Waiting")
    page.reload()
    expect(box).to_have_value("on its way")
    expect(page.get_by_role("status")).to_contain_text("may have been sent")


def test_a_prompt_in_doubt_is_marked_and_can_be_sent_again(world, page, expect):
    def doubt_the_first(socket):
        def pass_on(text):
            message = json.loads(text)
            for agent in message["view"]["agents"] if message["kind"] == "overview" else ():
                for prompt in agent["queue"][:1]:
                    prompt["status"] = "unsure"
            socket.send(json.dumps(message))

        socket.connect_to_server().on_message(pass_on)

    page.route_web_socket("**/api/live", doubt_the_first)
    agent = with_queue(world, page, expect, "back up the database", "drop the old tables")
    first, second = page.locator("#queue .prompt").all()
    expect(first).to_contain_text("may have been sent")
    expect(first).to_contain_text("× drops it, and Resume sends it again")
    expect(first.get_by_role("button", name="Remove")).to_be_visible()
    expect(second).not_to_contain_text("may have been sent")
    page.set_viewport_size({"width": 390, "height": 1100})
    page.get_by_role("button", name="Resume", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("nothing is typed until you turn auto-resume on")
    page.get_by_role("switch").click()
    expect(page.locator("#queue .prompt")).to_have_count(0)
    assert agent.wait_for_prompts(2) == ["back up the database", "drop the old tables"]


def test_agents_of_one_session_go_by_their_names_which_stay_text(world, page, expect):
    world.agent("dev")
    beside(world, "api", "new-window"), beside(world, "x", "new-window", "-n", MARKUP)
    (world.home / "api/.git").mkdir()
    (world.home / "api/.git/HEAD").write_text("ref: refs/heads/fix-login\n")
    page.goto(serve(world)[1])
    expect(page.locator(".agent-name")).to_have_text(["dev-1", "api", MARKUP])
    expect(page.locator(".agent-note")).to_contain_text(["in dev"] * 3)
    expect(page.locator(".lane-name")).to_have_text([f"{MARKUP} (dev)", "api (dev)", "dev-1 (dev)"])
    page.locator(".agent-name", has_text="api").click()
    expect(page.locator("#where")).to_have_text("claude · session dev, pane %1 · ~/api · fix-login")
