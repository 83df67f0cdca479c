"""Commands and text, through the real watcher, tmux and python-telegram-bot."""

import pytest

from tests.support.waiting import until
from tests.support.world import limit


@pytest.mark.slow
def test_one_agent_is_shown_prompted_and_stopped(world, telegram):
    agent = world.agent("work")
    watcher = world.watch(telegram)
    world.wait_for_status("work", state="idle")
    menu = [
        "status",
        "screen",
        "resume",
        "pause",
        "mute",
        "send",
        "queue",
        "stop",
        "last",
        "plan",
        "report",
        "quota",
        "help",
    ]
    assert [entry["command"] for entry in until(lambda: telegram.commands)] == menu
    assert all(f"/{name}" in telegram.ask("/start")["plain"] for name in menu)
    assert "work (claude): idle for" in telegram.ask("/status")["plain"]

    for text in ("!touch x", "/send work !touch x", "/clear", "/send work /model", "exit", "read @.env", "/send work"):
        assert telegram.ask(text)["plain"].startswith("Refused: "), text
    assert agent.keys == []

    text = "Prüfe <b>das</b> & 字 🙂\n\n  - second; line $(x)\nEnter"
    agent.script({"answer": "a <i>tag</i> & sk-abcdefghijklmnop0123456789"})
    assert telegram.ask(text)["plain"] == "Submitted to work."
    assert "a <i>tag</i> & [masked]" in telegram.wait_for("finished after")["plain"]
    screen = telegram.ask("/screen")["plain"]
    assert screen.startswith("work: idle") and "a <i>tag</i> & [masked]" in screen

    agent.script({"work": 60})
    assert telegram.ask("/compact@sitter_test_bot keep the plan")["plain"] == "Submitted to work."
    assert telegram.ask("/send work next")["plain"] == "Queued for work with id 3: the agent is working."
    assert "behind 1 prompt" in telegram.ask("and then")["plain"]
    assert telegram.ask("/stop")["plain"].startswith("work: Escape was pressed.")
    assert "no turn is running" in telegram.ask("/stop work")["plain"]
    assert "a turn was interrupted" in telegram.ask("/status work")["plain"]
    assert agent.prompts == [text, "/compact keep the plan"]
    assert agent.keys.count("\x1b") == 1
    assert telegram.token not in watcher.output
    assert not any(telegram.token.encode() in file.read_bytes() for file in world.home.glob("state/*/*.*"))


@pytest.mark.slow
def test_several_agents_are_told_apart(world, telegram):
    api, web = world.agent("api"), world.agent("web app")
    world.watch(telegram)
    world.wait_for_status("web app", state="idle")

    question = telegram.ask("fix the build")
    assert set(question["buttons"]) == {"api", "web app"}
    assert telegram.choose(question, "web app")["plain"] == "Submitted to web app."
    assert "used already" in telegram.choose(question, "api")["plain"]
    assert telegram.wait_for("Which agent", among=telegram.edits)["buttons"] == {}
    assert len(telegram.answers) == 2

    screen = telegram.choose(telegram.ask("/screen"), "api")
    assert telegram.ask("about that screen", reply_to=screen)["plain"] == "Submitted to api."

    mistyped = telegram.ask("/send apii deploy")
    assert "nothing was sent" in mistyped["plain"] and list(mistyped["buttons"]) == ["api"]
    unnamed = telegram.ask("/send tidy the docs")
    assert "tidy the docs" in unnamed["plain"] and len(unnamed["buttons"]) == 2
    assert "no watched agent is called 'apii'" in telegram.ask("/stop apii")["plain"]
    assert "no watched agent is called 'apii'" in telegram.ask("/resume apii now")["plain"]
    telegram.choose(mistyped, "api")
    telegram.ask("/send web app one more")
    assert api.wait_for_prompts(2) == ["about that screen", "deploy"]
    assert web.wait_for_prompts(2) == ["fix the build", "one more"]

    telegram.choose(telegram.ask("/pause"), "All of them")
    assert [status.paused for status in world.statuses()] == [True, True]
    assert telegram.ask("/resume web app")["plain"].startswith("web app: Automatic resuming is on.")
    assert {status.name: status.paused for status in world.statuses()} == {"api": True, "web app": False}


@pytest.mark.slow
def test_the_queue_and_mutes_are_run_from_the_phone(world, telegram):
    agent = world.agent("work")
    world.watch(telegram)
    assert "work is muted until" in telegram.ask("/mute work 1h 30m")["plain"]
    for wrong in ("/mute wrok 2h", "/mute work", "/mute 2"):
        assert telegram.ask(wrong)["plain"].startswith("Refused: ")
    agent.turn(limit(7200))
    world.wait_for_status("work", state="limited")
    status = telegram.ask("/status")["plain"]
    assert "work (claude): limited" in status and "reset at" in status and "work is muted" in status

    said = [telegram.say(f"/queue work task {number}") for number in range(1, 5)]
    receipts = [telegram.answer_to(message)["plain"] for message in said]
    assert all("a limit cut off is resumed first" in receipt for receipt in receipts)
    listing = telegram.ask("/queue")
    assert "1. task 1\n2. task 2\n3. task 3\n4. task 4" in listing["plain"]
    listing = telegram.choose(listing, "Remove 2")
    assert "1. task 1\n3. task 3" in listing["plain"]
    telegram.ask("/queue work came later")
    assert telegram.choose(listing, "Clear work")["plain"].endswith("1 prompt waiting\n5. came later")

    assert not any("hit a usage limit" in message["plain"] for message in telegram.sent)
    assert telegram.ask("/mute off")["plain"] == "The mute is over."
    telegram.wait_for("hit a usage limit")
    assert agent.keys == []
    assert "continue now" in telegram.ask("/resume now")["plain"]
    assert agent.wait_for_prompts(2) == ["continue", "came later"]


@pytest.mark.slow
def test_text_that_a_client_split_arrives_whole(world, telegram):
    agent = world.agent("work")
    world.agent("other")
    world.watch(telegram)
    world.wait_for_status("work", state="idle")
    text = "".join(f"wörd{number}/" for number in range(1000))
    whole = f"/send work {text}"
    first, *_ = [telegram.say(whole[start : start + 4096]) for start in range(0, len(whole), 4096)]
    assert telegram.answer_to(first)["plain"] == "Submitted to work."
    assert agent.prompts == [text]


def test_each_command_answers_with_no_watcher(bot_alone, telegram, stored_agent):
    stored_agent("api", "%1"), stored_agent("web", "%2")
    with bot_alone():
        assert "api (claude): " in telegram.ask("/status")["plain"]
        assert telegram.ask("/screen api")["plain"] == "The pane of api has gone."
        queued = telegram.choose(telegram.ask("later"), "web")
        assert queued["plain"].startswith("Queued for web with id 1: no watcher is running.")
        assert telegram.choose(telegram.ask("/queue"), "Remove 1")["plain"].startswith("Removed 1 prompt.\n\nNothing")
        for command in ("/pause api", "/resume api"):
            assert telegram.ask(command)["plain"].startswith(
                "api: No watcher is running; this takes effect when one starts."
            )
        assert telegram.ask("/stop api")["plain"].startswith("api: Nothing was done: no watcher is running.")
        assert "api is muted until" in telegram.ask("/mute api 2h")["plain"]


@pytest.mark.slow
def test_the_menu_and_help_gain_a_features_commands_once_it_is_set_up(world, telegram):
    world.watch(telegram)
    assert not any(name in telegram.ask("/help")["plain"] for name in ("/new", "/restart", "/backlog"))
    assert "[[projects]]" in telegram.ask("/new")["plain"]
    world.configure(telegram, projects=[{"name": "api", "cwd": str(world.home)}])
    until(lambda: "restart" in [entry["command"] for entry in telegram.commands])
    assert "/new" in telegram.ask("/help")["plain"]
