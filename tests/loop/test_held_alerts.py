"""An alert that a mute holds costs few wake-ups, and goes as soon as it may."""

import pytest

from watcher.alerts.sender import Sender
from watcher.store import deliveries


@pytest.fixture
def held(sim):
    agent = sim.agent()
    sim.start().wait(3)
    deliveries.mute(sim.db, "work", until := sim.now + 63)
    agent.hit_limit(7200)
    sim.wait(10)
    assert not sim.alerts("limit")
    return until


def test_it_goes_when_the_mute_ends_and_is_seldom_looked_at_before(sim, held, monkeypatch):
    looks, work = [], Sender.work
    monkeypatch.setattr(Sender, "work", lambda sender, now: looks.append(now) or work(sender, now))
    sim.wait(held - sim.now - 0.1)
    assert len(looks) <= 11 and not sim.alerts("limit")
    assert sim.wait(0.2).alerts("limit")


def test_it_goes_once_the_mute_is_lifted(sim, held):
    deliveries.unmute_all(sim.db)
    assert sim.wait(1.1).alerts("limit")
