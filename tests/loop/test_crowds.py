"""More panes than one sweep has time for."""

import pytest

from watcher.loop import sweep
from watcher.policy.asks import Ask


@pytest.fixture(autouse=True)
def one_pane_to_a_sweep(sim, monkeypatch):
    monkeypatch.setattr(sweep, "_BATCH", 1)
    sim.host.capture_takes = 0.6


def test_every_pane_gets_its_turn_though_the_first_keeps_changing(sim):
    first, *_ = [sim.agent(name) for name in "abc"]
    sim.start()
    for row in "xyz":
        assert not sim.alerts("watching")
        first.print(f"● {row}")
        sim.wait(0.6)
    sim.wait(2)
    assert sim.host.captured[:3] == ["%0", "%1", "%2"]
    assert sim.alerts("watching 3 agents")


def test_an_agent_that_is_due_goes_ahead_of_new_panes(sim):
    known = sim.agent("known")
    sim.start().wait(10.5).host.captured.clear()
    newcomers = [sim.agent(name).pane_id for name in "ab"]
    assert sim.ask(known, Ask.PAUSE).wait(3).host.captured[:3] == [known.pane_id, *newcomers]


def test_agents_of_one_session_are_told_apart_though_found_in_different_sweeps(sim):
    agents = [sim.agent("work"), sim.agent("work")]
    sim.start().wait(3)
    assert [sim.stored(agent).name for agent in agents] == ["work-1", "work-2"]
