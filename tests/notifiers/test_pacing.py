"""The outbox keeps to DingTalk's 20 messages a minute."""

import pytest

from notifiers.registry import notifier_for
from tests.support.waiting import eventually
from watcher.alerts.destinations import Destination
from watcher.alerts.outbox import Outbox
from watcher.alerts.pacing import Pacer
from watcher.config.model import Config
from watcher.policy.actions import Alert, Event
from watcher.store import deliveries
from watcher.store.database import Journal
from watcher.store.opening import open_database


async def test_a_burst_is_spread_out_over_a_restart_and_holds_up_no_other_destination(receiver, monkeypatch):
    receiver.answer(200, {"errcode": 0})
    urls = {"ding": "dingtalk://token", "other": "https://hooks.example/in"}
    destinations = [Destination(name, notifier_for(url)) for name, url in urls.items()]
    outbox = Outbox(journal := Journal(open_database(None)), "socket", Config)

    def texts(path):
        return [str(request.json) for request in receiver.requests if request.path == path]

    async def restart(undelivered):
        await eventually(lambda: len(deliveries.live(journal.db, "socket")) == undelivered)
        await outbox.close()
        fresh = Outbox(journal, "socket", Config)
        await fresh.open(destinations)
        return fresh

    await outbox.open(destinations)
    for number in range(25):
        outbox.post(Alert(Event.RESUMED, f"number {number}."))
    journal.flush()
    outbox = await restart(undelivered=7)
    outbox.post(Alert(Event.RESUMED, "number 25."))
    journal.flush()
    await eventually(lambda: len(texts("/in")) == 26)
    assert len(texts("/robot/send")) == 18

    monkeypatch.setattr("watcher.alerts.pacing.MINUTE", 0.1)
    outbox = await restart(undelivered=8)
    await eventually(lambda: len(texts("/robot/send")) >= 26)
    await outbox.close()
    assert [f"number {number}." in text for number, text in enumerate(texts("/robot/send"))] == [True] * 26


@pytest.mark.parametrize("writable", [True, False])
def test_a_turn_comes_when_the_oldest_message_is_a_minute_old(writable):
    db = open_database(None)
    db.execute(f"PRAGMA query_only = {not writable}")
    pacer = Pacer(db)

    assert [pacer.take_turn("ding", 2, now) for now in (1000, 1010, 1020, 1060, 1061)] == [0, 0, 40, 0, 9]
    assert [pacer.take_turn("ding", 2, now) for now in (100, 160)] == [60, 0]  # the clock was set back
