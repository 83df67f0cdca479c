"""Alerts' buttons, and replies to alerts. Nothing from the phone approves anything."""

import signal

import pytest

from tests.support.world import limit


def test_promise_1_a_reply_to_a_dialog_is_refused_and_dismiss_only_declines(world, telegram):
    agent = world.agent("work")
    agent.show({"permission": "rm -rf build"})
    world.watch(telegram)
    refusal = telegram.ask("1", reply_to=telegram.wait_for("asks for permission"))
    assert refusal["plain"].startswith("Refused: work asks for permission") and agent.keys == []
    assert "Dismissed" in telegram.choose(refusal, "Dismiss")["plain"]
    assert agent.keys == ["\x1b"]


@pytest.mark.slow
def test_the_phone_never_approves_and_dismiss_then_words_works(world, telegram):
    agent = world.agent("work")
    world.agent("other")
    world.watch(telegram)
    agent.turn({"permission": "rm -rf build", "work": 0})
    alert = telegram.wait_for("asks for permission")
    attach = f"tmux -S {world.socket} attach -t work"
    assert list(alert["buttons"]) == ["Show screen", "Dismiss"] and attach in alert["plain"]

    for text in ("1", "y", "yes", "/send work yes", "/compact"):
        refusal = telegram.ask(text, reply_to=alert)
        assert refusal["plain"].startswith("Refused: work asks for permission"), text
    assert all(part in refusal["plain"] for part in ("Press Dismiss", "/queue work TEXT", "rm -rf build", attach))
    assert list(refusal["buttons"]) == ["Show screen", "Dismiss"]
    assert "no turn is running" in telegram.ask("/stop work")["plain"]
    assert "Nothing is queued" in telegram.ask("/queue")["plain"]
    screen = telegram.choose(alert, "Show screen")
    assert "Do you want to proceed?" in screen["plain"] and list(screen["buttons"]) == ["Dismiss"]
    assert "a dialog is open" in telegram.ask("/queue work afterwards")["plain"]
    undirected = telegram.ask("yes")
    assert agent.keys == []

    agent.script({"work": 60})
    telegram.press(refusal, "Dismiss")
    assert telegram.ask("use make clean", reply_to=alert)["plain"] == "Submitted to work."
    assert (agent.prompts, agent.keys_in_dialogs) == (["use make clean"], ["\x1b"])
    assert "Dismissed" in telegram.answer_to(refusal)["plain"]
    assert telegram.wait_for("This has passed", among=telegram.edits)["buttons"] == {}

    for shown in (alert, refusal, screen):
        assert telegram.ask("yes", reply_to=shown)["plain"].startswith("Refused: it cannot be submitted now")
    assert telegram.choose(undirected, "work")["plain"].startswith("Refused: it cannot be submitted now")
    assert world.wait_for_status("work").queued == 1


def test_a_stale_button_does_nothing_to_a_later_dialog(world, telegram):
    agent = world.agent("work")
    watcher = world.watch(telegram)
    agent.turn({"permission": "touch first", "work": 0})
    alert, screen, question = telegram.wait_for("touch first"), telegram.ask("/screen"), telegram.ask("/send go on")
    agent.show({"permission": "touch second"})
    later = telegram.wait_for("touch second")
    for shown in (alert, screen):
        assert "that has passed" in telegram.choose(shown, "Dismiss")["plain"]

    watcher.stop(signal.SIGKILL)
    agent.show({"permission": "touch third"})
    telegram.press(later, "Dismiss")
    world.start_watcher()
    assert "Nothing was done" in telegram.answer_to(later)["plain"]
    assert "that has passed" in telegram.choose(screen, "Dismiss")["plain"]
    assert "expired" in telegram.choose(question, "work")["plain"]
    assert agent.keys == []
    assert "Dismissed" in telegram.choose(telegram.wait_for("touch third"), "Dismiss")["plain"]
    assert agent.keys == ["\x1b"]


@pytest.mark.slow
def test_the_buttons_of_a_shared_limit_ask_which_agent(world, telegram):
    one, two = world.agent("one"), world.agent("two")
    world.watch(telegram)
    step = limit(7200)
    one.turn(step)
    two.turn(step)
    alert = telegram.wait_for("hit a usage limit")
    assert list(alert["buttons"]) == ["Show screen", "Resume now", "Don't resume"]

    assert "Queued for two" in telegram.choose(telegram.ask("then the docs", reply_to=alert), "two")["plain"]
    assert "will not be resumed" in telegram.choose(telegram.choose(alert, "Don't resume"), "two")["plain"]
    assert "continue now" in telegram.choose(telegram.choose(alert, "Resume now"), "one")["plain"]
    assert one.wait_for_prompts(1) == ["continue"]
    resumed = telegram.wait_for("resumed after the usage limit")
    assert telegram.ask("now test it", reply_to=resumed)["plain"] == "Submitted to one."
    assert two.keys == []

    elsewhere = {"message_id": 999, "date": 1, "chat": {"id": 4242, "type": "private"}}
    elsewhere["from"] = {"id": 123456789, "is_bot": True, "first_name": "Sitter"}
    assert "on this machine" in telegram.ask("yes", fields={"reply_to_message": elsewhere})["plain"]
    assert "another machine" in telegram.choose(alert | {"message_id": 999}, "Resume now")["plain"]
