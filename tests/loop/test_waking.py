"""When the loop asks tmux anything, and how soon it knows of a change."""

from pathlib import Path

import pytest

from detectors import State
from detectors.records import Activity, Status
from tests.loop.simulation import START, FakeAgent
from watcher.observe.records.conversation import Conversation

LIMITS = {"with wakers": 0.25, "with none": 1.05, "with no watch left for its terminal": 1.05}


def settled(sim, *names):
    agents = [sim.agent(name) for name in names]
    sim.start().wait(15.5)
    sim.host.listings, sim.host.captured = 0, []
    return agents


def spin(sim, agent, seconds, a_second):
    for _ in range(round(seconds * a_second)):
        agent.print(working=True)
        sim.wait(1 / a_second)


def state(sim, agent):
    return sim.stored(agent).memory.state


def test_resting_panes_are_listed_once_a_minute_and_not_captured(sim):
    settled(sim, "a", "b")
    sim.wait(60).host.listings = 0
    sim.wait(180)
    assert (sim.host.listings, sim.host.captured) == (3, [])


@pytest.mark.parametrize(
    ("activity", "heard", "polls"), [(Activity.IDLE, True, 0), (Activity.IDLE, False, 10), (Activity.BUSY, True, 10)]
)
def test_records_are_polled_only_while_they_may_change_unheard(sim, activity, heard, polls):
    file, asked = Path("session.json"), []
    sim.kernel.unwatchable = set() if heard else {file}
    sim.host.read = lambda *_: Conversation("abc", file, status=Status(activity, START))
    sim.host.have_changed = lambda known, **_: asked.append(known)
    (agent,) = settled(sim, "a")
    asked.clear()
    sim.wait(10)
    assert len(asked) == polls

    # With its terminal unheard too, only a poll can follow the session file up.
    sim.kernel.unwatchable.add(agent.tty)
    agent.print("● Done.")
    sim.wait(15).host.captured.clear()
    sim.host.have_changed = lambda known, **_: True
    sim.kernel.change(file)
    assert agent.pane_id in sim.wait(1.05).host.captured


def test_without_wakers_they_are_listed_at_the_interval(sim):
    sim.kernel.wakers = False
    sim.configure(watch={"interval": 2})
    settled(sim, "a", "b")
    sim.wait(20)
    assert (sim.host.listings, sim.host.captured) == (10, [])


@pytest.mark.parametrize("machine", LIMITS)
def test_a_change_on_a_still_screen_is_stored_soon_and_no_other_pane_is_captured(sim, machine):
    sim.kernel.wakers = machine != "with none"
    sim.kernel.unwatchable = {"tty1000"} if "no watch" in machine else set()
    agent, _ = settled(sim, "a", "b")
    agent.hit_limit(600)
    assert state(sim.wait(LIMITS[machine]), agent) is State.LIMITED
    assert set(sim.host.captured) == {agent.pane_id}


@pytest.mark.parametrize("a_second", [7, 12, 98])
def test_a_spinner_is_read_every_few_seconds_and_at_once_when_it_stops(sim, a_second):
    [agent] = settled(sim, "a")
    spin(sim, agent, 6, a_second)
    sim.host.captured.clear()
    spin(sim, agent, 17, a_second)
    assert 2 <= len(sim.host.captured) <= 3
    agent.print(sim.limit(600))
    assert state(sim.wait(1), agent) is State.LIMITED


@pytest.mark.parametrize("a_second", [1, 2])
def test_a_program_that_prints_slowly_for_ever_is_looked_at_less_and_less(sim, a_second):
    other = sim.agent("top")
    other.in_front = False
    settled(sim)
    spin(sim, other, 10, a_second)
    sim.host.listings = 0
    spin(sim, other, 20, a_second)
    assert sim.host.listings <= 7


def test_a_stop_under_output_that_never_slows_is_still_found(sim):
    [agent] = settled(sim, "a")
    spin(sim, agent, 10, 10)
    agent.print(sim.limit(600))
    for _ in range(82):
        agent.print()
        sim.wait(0.1)
    assert state(sim, agent) is State.LIMITED


def test_a_pane_that_cannot_be_heard_is_polled_while_another_spins(sim):
    sim.kernel.unwatchable = {"tty1001"}
    spinning, unheard = settled(sim, "a", "b")
    spin(sim, spinning, 11, 10)
    unheard.hit_limit(600)
    spin(sim, spinning, 1.2, 10)
    assert state(sim, unheard) is State.LIMITED


@pytest.mark.parametrize("fault", ["it writes to /dev/tty", "no inotify instance is left"])
def test_a_spinner_that_cannot_be_listened_to_costs_no_more_than_polling(sim, fault):
    [agent] = settled(sim, "a")
    if "inotify" in fault:
        sim.kernel.passive_watches = False
    else:
        agent.writes_to = "/dev/tty"
    spin(sim, agent, 10, 10)
    sim.host.captured.clear()
    spin(sim, agent, 20, 10)
    assert len(sim.host.captured) <= 21
    agent.print(sim.limit(600))
    assert state(sim.wait(1.1), agent) is State.LIMITED


def beside_a_log(sim):
    agent, log = sim.agent("a"), sim.agent("log")
    log.in_front = False
    log.split_from(agent)
    settled(sim)
    spin(sim, log, 10, 10)
    return agent, log


def test_a_still_pane_is_read_no_more_often_than_the_one_that_prints_in_its_window(sim):
    agent, log = beside_a_log(sim)
    sim.host.listings = 0
    spin(sim, log, 20, 10)
    assert sim.host.listings <= 5
    agent.hit_limit(600)
    spin(sim, log, 0.3, 10)
    assert state(sim, agent) is State.LIMITED


@pytest.mark.parametrize("goes_on_for", [0, 6])
def test_output_that_is_not_heard_is_found_behind_another_pane_s_in_its_window(sim, goes_on_for):
    agent, log = beside_a_log(sim)
    agent.writes_to, listings = "/dev/tty", sim.host.listings
    while sim.host.listings == listings:
        spin(sim, log, 0.1, 10)
    agent.hit_limit(600)
    spin(sim, log, goes_on_for, 10)
    assert state(sim.wait(0 if goes_on_for else 3), agent) is State.LIMITED


def test_a_new_pane_is_found_within_the_interval_while_another_spins(sim):
    [spinning] = settled(sim, "a")
    spin(sim, spinning, 11, 10)
    new = sim.agent("b")
    spin(sim, spinning, 1.2, 10)
    assert state(sim, new) is State.IDLE


def test_a_change_that_hides_behind_our_own_call_is_found_soon_after_another(sim, monkeypatch):
    [agent] = settled(sim, "a")
    found_nothing = sim.kernel.found_nothing

    async def renamed_meanwhile(pid):
        agent.session = "c"
        await found_nothing(pid)

    monkeypatch.setattr(sim.kernel, "found_nothing", renamed_meanwhile)
    agent.session = "b"
    assert sim.wait(6).stored(agent).session == "c"


def test_a_change_that_nothing_tells_of_is_caught_by_the_full_look(sim, monkeypatch):
    [agent] = settled(sim, "a")
    monkeypatch.setattr(FakeAgent, "pane", agent.pane)
    agent.rows += ["❯ do the task", sim.limit(3600)]
    assert state(sim.wait(60), agent) is State.IDLE
    assert state(sim.wait(300), agent) is State.LIMITED


def test_a_resting_watcher_still_resumes_on_time(sim):
    [agent] = settled(sim, "a")
    sim.configure(resume={"margin": 0})
    agent.hit_limit(47)
    assert [at for at, _ in sim.wait(60) and agent.prompts] == [pytest.approx(63, abs=1.5)]
