"""What each destination is sent, and when. Real python-telegram-bot; the clock is passed in."""

import time
from datetime import UTC, datetime
from functools import partial

import pytest

from notifiers.registry import notifier_for
from notifiers.telegram import TelegramNotifier
from tests.support.receiver import PROXY_PAGE, Receiver
from tests.support.waiting import eventually
from watcher.alerts.destinations import Destination, destinations_for
from watcher.alerts.outbox import Outbox
from watcher.alerts.sender import Sender
from watcher.config.model import Alerts, Config, Telegram
from watcher.policy.actions import Alert, Choice, Event
from watcher.store import deliveries
from watcher.store.database import Journal
from watcher.store.deliveries import Delivery
from watcher.store.opening import open_database

NIGHT = datetime(2027, 1, 5, 23, 30, tzinfo=UTC).timestamp()
HOUR = 3600


class DeliveryKeeper:
    def __init__(self):
        self.mutes, self.problem = {}, ""

    def store(self, deliveries, new_receipt=None):
        pass

    def report(self, destination, problem):
        self.problem = problem

    def take_turn(self, destination, now):
        return 0


class Post:
    def __init__(self, destination, **settings):
        self.outbox = DeliveryKeeper()
        self.sender = Sender(destination, self.outbox, lambda: Alerts.read(settings), time.time)

    def add(self, event, name, at=NIGHT, **fields):
        delivery = Delivery(
            "test", Alert(event, event.value, at=at, name=name, session=name, agent_id=hash(name), **fields)
        )
        self.sender.deliveries.append(delivery)
        return delivery

    async def deliver(self, now):
        """Returns the pause that a failure asked for."""
        while (pause := await self.sender.work(now)) == 0:
            pass
        return pause


@pytest.fixture
async def chat(telegram):
    notifier = TelegramNotifier(telegram.token, telegram.chat_id, api_url=telegram.url)
    yield Destination("telegram", notifier, has_buttons=True, can_be_silent=True)
    await notifier.close()


def texts(messages):
    return [message["plain"] for message in messages]


async def test_after_hours_down_the_user_gets_what_still_matters_and_one_summary(telegram, chat):
    post = Post(chat)
    telegram.down()
    for number in range(30):
        post.add(Event.FINISHED, f"agent{number % 2}")
        post.add(Event.INPUT, "answered", cause=f"dialog {number}").outcome = "passed"
    post.add(Event.INPUT, "waiting", cause="open dialog", quote="rm -rf build")
    post.add(Event.LIMIT, "limited", cause="limit", reset_at=NIGHT + 5 * HOUR)
    assert [await post.deliver(NIGHT + 5) for _ in range(8)] == [1, 2, 4, 8, 16, 32, 60, 60]
    assert "Cannot reach Telegram" in post.outbox.problem
    telegram.up()
    await post.deliver(NIGHT + 3 * HOUR)
    summary, dialog, limit = texts(telegram.sent)
    assert "30 alerts waited" in summary and "agent1: finished (and 14 like it before)" in summary
    assert "rm -rf build" in dialog and "This was at" in dialog and "(in 2h)" in limit
    assert not post.outbox.problem


@pytest.mark.parametrize("outage", ["down", "proxy"])
async def test_after_an_outage_each_answer_arrives_whole_and_in_order(telegram, chat, outage):
    post = Post(chat)
    telegram.down() if outage == "down" else telegram.intercept(400, PROXY_PAGE)
    for number in range(4):
        post.add(Event.FINISHED, "work", quote=f"answer {number}", asked_for=True)
        post.add(Event.JOB, "review", quote=f"result {number}")
        post.add(Event.FINISHED, "unasked", quote="the last lines")
        await post.deliver(NIGHT + 5 * number)
    telegram.up()
    telegram.recover()
    await post.deliver(NIGHT + 60)
    summary, *answers = texts(telegram.sent)
    assert "4 alerts waited" in summary and "unasked" in summary
    expected = [f"{kind} {number}" for number in range(4) for kind in ("answer", "result")]
    assert [text.splitlines()[-1] for text in answers] == expected


@pytest.mark.parametrize(
    ("status", "description", "parameters", "pause"),
    [
        (429, "Too Many Requests: retry after 37", {"retry_after": 37}, 37),
        (401, "Unauthorized", {}, 300),
        (403, "Forbidden: bot was blocked by the user", {}, 300),
        (400, "Bad Request: chat not found", {}, 300),
    ],
)
async def test_a_refusal_that_may_pass_is_waited_out_and_nothing_is_lost(
    telegram, chat, status, description, parameters, pause
):
    post = Post(chat)
    post.add(Event.RESUMED, "work")
    telegram.fail("sendMessage", status, description, **parameters)
    assert await post.deliver(NIGHT) == pause and post.outbox.problem
    await post.deliver(NIGHT + pause)
    assert len(telegram.sent) == 1


def names(messages):
    return [text.split()[0] for text in texts(messages)]


async def test_a_refused_alert_is_retried_and_blocks_no_other(telegram, chat):
    post = Post(chat)
    post.add(Event.FINISHED, "bad")
    post.add(Event.FINISHED, "good")
    telegram.fail("sendMessage", 400, "Bad Request: something about this message", times=2)
    await post.deliver(NIGHT)
    assert names(telegram.sent) == ["good"] and "something about" in post.outbox.problem.lower()
    await post.deliver(NIGHT + 1)
    assert names(telegram.sent) == ["good", "bad"] and not post.outbox.problem


async def test_an_alert_that_is_always_refused_backs_off_and_is_given_up_after_a_month(telegram, chat):
    post, tried_at = Post(chat), []
    post.add(Event.FINISHED, "bad")
    telegram.intercept(403, PROXY_PAGE, "bad on")
    for second in range(200):
        await post.deliver(NIGHT + second)
        if telegram.intercepted:
            tried_at.append(second)
            telegram.intercepted.clear()
    assert tried_at == [0, 1, 3, 7, 15, 31, 63, 123, 183]
    await post.deliver(NIGHT + 31 * 24 * HOUR)
    assert post.sender.deliveries == []


async def test_a_proxy_that_refuses_everything_is_like_any_outage(telegram, chat):
    post = Post(chat)
    telegram.intercept(400, PROXY_PAGE)
    for number in range(14):
        post.add(Event.FINISHED, f"agent{number}")
    post.add(Event.INPUT, "waiting", cause="dialog")
    await post.deliver(NIGHT)
    telegram.intercepted.clear()
    await post.deliver(NIGHT + 60)
    assert len(telegram.intercepted) == 2 * 10  # each also as plain text
    telegram.recover()
    await post.deliver(NIGHT + 120)
    summary, dialog = texts(telegram.sent)
    assert "14 alerts waited" in summary and dialog.startswith("waiting") and not post.outbox.problem


async def test_a_refused_summary_holds_up_none_of_its_alerts(telegram, chat):
    post = Post(chat)
    for name in ("one", "poison", "two", "three"):
        post.add(Event.FINISHED, name).delayed = True
    telegram.intercept(400, PROXY_PAGE, "poison")
    await post.deliver(NIGHT)
    assert names(telegram.sent) == ["one", "two", "three"]


async def test_an_agent_that_cannot_join_a_limits_alert_gets_its_own(telegram, chat):
    post = Post(chat)
    telegram.fail("editMessageText", 400, "Bad Request: something odd", times=None)
    for name in ("one", "two"):
        post.add(Event.LIMIT, name, cause=name, reset_at=NIGHT + HOUR)
        await post.deliver(NIGHT + 2)
    assert names(telegram.sent) == ["one", "two"]
    telegram.recover()
    await post.deliver(NIGHT + 3)
    assert not post.outbox.problem


async def test_an_agent_that_meets_the_same_limit_later_joins_its_alert(telegram, chat):
    post, shared = Post(chat), {"reset_at": NIGHT + HOUR, "choices": (Choice.RESUME_NOW,)}
    first = post.add(Event.LIMIT, "one", cause="1", **shared)
    await post.deliver(NIGHT + 2)
    second = post.add(Event.LIMIT, "two", NIGHT + 600, cause="2", **shared)
    await post.deliver(NIGHT + 602)
    for delivery in (first, second):
        delivery.outcome, delivery.needs_edit = "work went on", True
        await post.deliver(NIGHT + HOUR)
    assert len(telegram.sent) == 1 and texts(telegram.edits)[0].startswith("one, two on")
    assert [bool(edit["buttons"]) for edit in telegram.edits] == [True, True, False]
    assert post.sender.deliveries == []


async def test_a_shared_alert_does_not_grow_as_an_agent_comes_and_goes(chat):
    post = Post(chat)
    post.add(Event.LIMIT, "waiting", cause="stands", reset_at=NIGHT + HOUR)
    for number in range(10):
        delivery = post.add(Event.LIMIT, "flapping", cause=str(number), reset_at=NIGHT + HOUR)
        await post.deliver(NIGHT + 2)
        delivery.outcome, delivery.needs_edit = "work went on", True
        await post.deliver(NIGHT + 2)
    assert [delivery.alert.cause for delivery in post.sender.deliveries] == ["stands", "9"]


async def test_quiet_hours_deliver_silently(telegram, chat):
    post = Post(chat, quiet_hours="23:00-07:00")
    for now in (NIGHT, NIGHT + 8 * HOUR):
        post.add(Event.FINISHED, "work", now)
        await post.deliver(now)
    assert [message["disable_notification"] for message in telegram.sent] == [True, False]


@pytest.mark.parametrize("mode", ["summary", "silent"])
async def test_a_service_that_cannot_be_silent_gets_one_summary_after_quiet_hours(mode):
    with Receiver() as receiver:
        post = Post(Destination("hook", notifier_for(receiver.url)), quiet_hours="11pm-7am", quiet_mode=mode)
        post.add(Event.FINISHED, "one")
        post.add(Event.RESUMED, "two")
        await post.deliver(NIGHT + 7 * HOUR)
        assert receiver.requests == []
        await post.deliver(NIGHT + 8 * HOUR)
        [request] = receiver.requests
        assert "one: finished" in request.json["body"] and "two: resumed" in request.json["body"]


async def test_a_mute_holds_only_its_session_and_ends_by_itself(telegram, chat):
    post = Post(chat)
    post.outbox.mutes = {"noisy": NIGHT + HOUR}
    post.add(Event.INPUT, "noisy", cause="dialog")
    post.add(Event.FINISHED, "other")
    await post.deliver(NIGHT)
    assert len(telegram.sent) == 1
    await post.deliver(NIGHT + HOUR)
    assert [text.split()[0] for text in texts(telegram.sent)] == ["other", "noisy"]


@pytest.mark.parametrize(("events", "wanted"), [(["finished", "held"], "finished"), (["held"], "held")])
async def test_an_alert_that_repeats_another_goes_only_where_that_one_does_not(telegram, events, wanted):
    chat = {"token": telegram.token, "chat_id": telegram.chat_id, "api_url": telegram.url, "events": events}
    config = Config.read({"telegram": chat})
    outbox = Outbox(Journal(open_database(None)), "socket", lambda: config)
    await outbox.open(destinations_for(config))
    outbox.post(Alert(Event.FINISHED, "finished"))
    outbox.post(Alert(Event.HELD, "held", repeats=Event.FINISHED))
    outbox.post(Alert(Event.HELD, "last"))
    await eventually(lambda: any("last" in text for text in texts(telegram.sent)))
    await outbox.close()
    assert [text.split()[-1] for text in texts(telegram.sent)] == [wanted, "last"]


async def test_a_chat_migration_is_followed_told_and_remembered(telegram):
    config = Config(telegram=Telegram(telegram.token, str(telegram.chat_id), api_url=telegram.url))
    journal = Journal(open_database(None))
    telegram.fail("sendMessage", 400, "Bad Request: group chat was upgraded", migrate_to_chat_id=-100777)

    def all_delivered(count):
        journal.flush()  # as each tick does; else a delivery on its way is not yet among the live ones
        return len(telegram.sent) == count and not deliveries.live(journal.db, "socket")

    for expected in (2, 3):
        outbox = Outbox(journal, "socket", lambda: config)
        await outbox.open(destinations_for(config))
        outbox.post(Alert(Event.RESUMED, "resumed"))
        await eventually(partial(all_delivered, expected))
        await outbox.close()
    assert {message["chat_id"] for message in telegram.sent} == {"-100777"}
    assert "Set the chat id to -100777" in telegram.sent[1]["plain"]
