"""One agent's fault costs no other agent anything."""

import json

import pytest

from watcher.loop import decider
from watcher.policy.asks import Ask
from watcher.store import prompts


@pytest.mark.parametrize("garbage", ["{", '{"socket": 1}', b"\xff\xfe"])
def test_a_record_that_cannot_be_read_costs_that_record_alone(sim, garbage):
    hurt, other = sim.agent("hurt"), sim.agent("other")
    sim.start().ask(other, Ask.PAUSE).queue(other, "still here")
    sim.stop().db.execute("UPDATE agents SET record = CAST(? AS TEXT) WHERE id = ?", (garbage, sim.stored(hurt).id))
    sim.db.execute("UPDATE deliveries SET record = CAST(? AS TEXT), live = 1", (garbage,))
    sim.db.execute("INSERT INTO requests (agent_id, ask, at) VALUES (?, 'nonsense', 0)", (sim.stored(other).id,))
    assert sim.stored(hurt) is None and sim.stored(other)
    hurt.hit_limit(-120)
    sim.start().wait(10).stop().start().wait(1)
    assert len(hurt.prompts) == len(sim.alerts("could not read 2 stored records")) == 1
    assert sim.stored(other).memory.paused and [prompt.text for prompt in prompts.waiting(sim.db)] == ["still here"]
    assert sim.db.execute("SELECT source FROM unreadable").fetchall() == [("agents",), ("deliveries",)]


def test_the_alerts_of_an_agent_whose_record_is_lost_are_closed(sim):
    agent = sim.agent("hurt")
    agent.hit_limit(3600)
    sim.start().wait(30).stop().db.execute("UPDATE agents SET record = '{'")
    sim.db.execute("UPDATE deliveries SET live = 1")  # as where messages can be edited
    sim.start().wait(30)
    stored = [json.loads(record) for (record,) in sim.db.execute("SELECT record FROM deliveries ORDER BY rowid")]
    outcomes = [each["outcome"] for each in stored if each["alert"]["event"] == "limit"]
    assert outcomes[0]["code"] == "outcome.unreadable" and not outcomes[1]


def test_a_decision_that_raises_is_alerted_and_holds_up_no_other_agent(sim, monkeypatch):
    def decide(memory, observation, *rest):
        assert not observation.reading.draft, "a bug"
        return real_decide(memory, observation, *rest)

    real_decide, unlucky, other = decider.decide, sim.agent("unlucky"), sim.agent("other")
    monkeypatch.setattr(decider, "decide", decide)
    unlucky.draft = "anything"
    other.hit_limit(-120)
    sim.start().wait(15)
    assert len(other.prompts) == len(sim.alerts("cannot finish checking the panes")) == 1
