"""The bot outlasts a bad network, a rival and its own faults."""

import asyncio
import json
import threading
import time

import pytest

from tests.support.receiver import PROXY_PAGE
from tests.support.waiting import until
from watcher.context import open_context
from watcher.frontends.telegram import commands, dispatcher, polling, replier
from watcher.store import problems as stored_problems
from watcher.store import watchers
from watcher.wording import say


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    waits = {"_FIRST_WAIT": 0.02, "_LONGEST_WAIT": 0.05, "_SHORT_POLL": 1, "_CONFLICT_OVER_AFTER": 1}
    for name, seconds in waits.items():
        monkeypatch.setattr(polling, name, seconds)


def problems(world):
    with open_context() as context:
        return " ".join(map(say, stored_problems.standing(context.db, world.socket).values()))


def test_polling_recovers_from_network_loss_at_start_and_later(world, telegram, bot_alone):
    telegram.down()
    with bot_alone():
        for _ in range(2):
            until(lambda: "Cannot reach Telegram" in problems(world))
            assert telegram.token not in problems(world)
            said = telegram.say("/help")
            telegram.up()
            assert "/status" in telegram.answer_to(said)["plain"]
            assert problems(world) == ""
            telegram.down()


@pytest.mark.parametrize(
    ("description", "fix"),
    [
        ("Conflict: terminated by other getUpdates request", "send_only = true"),
        ("Conflict: can't use getUpdates method while webhook is active", "A webhook"),
    ],
)
def test_a_conflict_shows_only_while_it_lasts(world, telegram, bot_alone, description, fix):
    with bot_alone():
        telegram.fail("getUpdates", 409, description)
        telegram.ask("/help")
        assert problems(world) == ""
        telegram.fail("getUpdates", 409, description, times=None)
        until(lambda: fix in problems(world))
        telegram.recover()
        telegram.ask("/help")
        until(lambda: not problems(world))
    assert "deleteWebhook" not in {method for method, _ in telegram.calls}


@pytest.mark.filterwarnings("ignore:.*`retry_after` will be")
def test_answers_are_retried_in_order_and_a_refused_one_holds_up_no_other(telegram, bot_alone, monkeypatch):
    monkeypatch.setattr(replier, "_FIRST_WAIT_IF_REFUSED", 0.1)
    telegram.fail("setMyCommands", 502, "Bad Gateway")
    telegram.intercept(400, PROXY_PAGE, "/stop")
    telegram.fail("sendMessage", 429, "Too Many Requests", retry_after=1)
    with bot_alone():
        refused, *rest = [telegram.say(text) for text in ("/help", "/status", "/mute")]
        answers = [telegram.answer_to(message) for message in rest]
        assert answers == telegram.sent
        telegram.recover()
        assert "/status" in telegram.answer_to(refused)["plain"]
        assert until(lambda: telegram.commands)


def test_a_command_that_hangs_or_fails_stops_no_later_one(telegram, bot_alone, monkeypatch):
    async def misbehave(_, argument):
        await asyncio.sleep(int(argument))

    monkeypatch.setitem(commands.COMMANDS, "odd", misbehave)
    monkeypatch.setattr(dispatcher, "_COMMAND_TIMEOUT", 0.3)
    with bot_alone():
        said = [telegram.say(text) for text in ("/odd 600", "/odd x", "/mute")]
        starts = [telegram.answer_to(message)["plain"][:11] for message in said]
    assert starts == ["That took t", "That failed", "Nothing is "]


def test_only_commands_that_read_pass_a_slow_one(telegram, bot_alone, monkeypatch):
    is_up = threading.Event()

    async def start_slowly(*_):
        await asyncio.to_thread(is_up.wait, 20)
        return [replier.BotMessage("Started")]

    monkeypatch.setitem(commands.COMMANDS, "new", start_slowly)
    monkeypatch.setattr(dispatcher, "_SLOW_AFTER", 0.05)
    with bot_alone():
        new, prompt, status, stop = [telegram.say(text) for text in ("/new api", "fix it", "/status", "/stop")]
        passed = [telegram.answer_to(status), telegram.ask("/help")]
        assert telegram.sent == passed
        is_up.set()
        assert [telegram.answer_to(message) for message in (new, prompt, stop)] == telegram.sent[2:]


def test_an_offset_from_before_telegram_renumbered_hides_nothing(telegram, bot_alone):
    with open_context() as context:
        kept = {"offset": 10**9, "taken_at": time.time() - 8 * 24 * 3600}
        watchers.write_note(context.db, "telegram updates 123456789", json.dumps(kept))
    said = telegram.say("/help")
    with bot_alone():
        assert "/status" in telegram.answer_to(said)["plain"]


def test_a_press_that_may_have_waited_for_long_is_not_run(telegram, bot_alone):
    alert = {"message_id": 50, "time": time.time() - 3600, "chat_id": telegram.chat_id, "plain": "an alert"}
    alert["buttons"] = {"Dismiss": "dismiss"}
    telegram.press(alert, "Dismiss")
    with bot_alone():
        assert telegram.answer_to(alert)["plain"].startswith("Not run")
        assert "that button is too old" in telegram.choose(alert, "Dismiss")["plain"]
