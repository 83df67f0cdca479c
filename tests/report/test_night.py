"""The real loop on a made-up machine writes history that adds up to what happened."""

import json
import time
from contextlib import closing

import pytest

from tests.loop.night import SLACK, TOTALS, TURNS, Night
from tests.loop.test_quota import reserved
from watcher.common.times import DAY, HOUR, MINUTE
from watcher.frontends.cli.client import perform
from watcher.operations import report
from watcher.policy.asks import Ask
from watcher.tmux.client import TmuxError


@pytest.fixture
def night():
    with closing(Night()) as simulation:
        yield simulation.run()


def totals(sim, slack=3):
    """Of the one lane, to compare with those that are not 0."""
    [lane] = perform(report.timeline(sim.now - DAY, sim.now))
    return pytest.approx({state: seconds for state, seconds in lane.totals.items() if seconds > slack}, abs=slack)


def test_a_night_with_a_sleep_a_quit_and_a_paused_reset(night, world):
    made = json.loads(world.run("report", "--json").stdout)
    lanes = {lane.name: lane for lane in perform(report.timeline(time.time() - DAY, time.time()))}
    assert {agent["name"]: len(agent["turns"]) for agent in made["agents"]} == TURNS
    for agent in made["agents"]:
        right = pytest.approx(dict.fromkeys(agent["seconds"], 0) | TOTALS[agent["name"]], abs=SLACK)
        assert agent["seconds"] == right and lanes[agent["name"]].totals == right
    assert [agent["name"] for agent in made["agents"] if agent["gone"]] == ["docs"]
    took = [turn["seconds"] for turn in made["agents"][0]["turns"]]
    assert took == pytest.approx([20 * MINUTE, 10 * MINUTE, 10 * MINUTE], abs=SLACK)

    text = world.run("report").stdout
    assert text.index("web, for 7h: held: it is paused\n  `panesitter resume web`") < text.index("api: 3 turns")
    assert "waiting for you 5h, unwatched 2h" in text
    assert "DO NOT MERGE" in text and "docs: 1 turn, left" in text
    assert "web, for 7h" in world.run("report", "--since", "5m").stdout
    assert "1 stop, 0 resumes, 5h 40m spent waiting." in world.run("history", "web").stdout


@pytest.mark.parametrize("sleep", [5, 43, HOUR])
def test_a_sleep_in_a_turn_is_not_work(sim, sleep):
    agent = sim.agent()
    agent.print("❯ go", working=True)
    sim.start().wait(10)
    sim.slept += sleep
    agent.print("", "● Done.", "")
    sim.wait(20)
    assert totals(sim) == {"working": 10, "unwatched": sleep, "idle": 20}


def test_the_alert_does_not_count_a_sleep_after_the_answer_either(sim):
    sim.configure(alerts={"finished_after": 0})
    agent = sim.agent()
    agent.print("❯ go", working=True)
    sim.start().wait(5)
    agent.print("", "● Done.", "")
    sim.slept += 43
    assert sim.wait(10).alerts("finished after 6s")


def test_the_time_in_which_tmux_hung_is_not_work(sim):
    sim.agent().print("❯ go", working=True)
    sim.start().wait(10)
    sim.host.fault = TmuxError("tmux did not answer in 5s")
    sim.wait(40)
    sim.host.fault = None
    sim.wait(10)
    assert totals(sim) == {"working": 20, "unwatched": 40}


def test_a_long_interval_and_a_restart_of_the_watcher(sim):
    sim.configure(watch={"interval": "2m"})
    sim.agent().print("❯ go", working=True)
    sim.start().wait(600).stop().wait(300).start().wait(600)
    assert totals(sim) == {"working": 1200, "unwatched": 300}


def test_a_clock_that_is_set_back_counts_no_time_twice(sim):
    sim.agent().print("❯ go", working=True)
    sim.start().wait(600)
    sim.slept -= 200
    sim.wait(100)
    assert totals(sim) == {"working": 500}


@pytest.mark.parametrize("hold", ["paused", "declined", "draft", "copy mode"])
def test_after_the_reset_any_hold_is_waiting_for_the_user(sim, hold):
    agent = sim.agent()
    agent.hit_limit(100)
    agent.draft, agent.in_mode = "half a thought" if hold == "draft" else "", hold == "copy mode"
    sim.start().wait(2)
    if ask := {"paused": Ask.PAUSE, "declined": Ask.DECLINE}.get(hold):
        sim.ask(agent, ask)
    sim.wait(597)
    assert totals(sim) == {"limited": 100, "waiting": 500}


def test_a_limit_that_is_resumed_waits_for_nobody(sim):
    sim.agent().hit_limit(100)
    sim.start().wait(600)
    assert totals(sim, 5) == {"limited": 160, "idle": 438}


def test_a_new_conversation_goes_on_in_the_same_lane(sim):
    agent = sim.agent(conversation="first")
    sim.start().wait(100)
    agent.conversation = "second"
    agent.print("❯ go", working=True)
    sim.wait(50)
    assert totals(sim) == {"idle": 100, "working": 50}


def test_a_renamed_agent_that_has_quit_keeps_its_last_name(sim):
    agent = sim.agent("old")
    sim.start().wait(10)
    agent.session = "new"
    sim.wait(10)
    sim.host.agents.clear()
    sim.wait(10)
    assert [lane.title for lane in perform(report.timeline(0, sim.now))] == ["new"]
    assert totals(sim) == {"idle": 20}


def test_a_queue_that_the_reserve_holds_is_limited_and_needs_nobody(sim):
    reserved(sim, "one")
    sim.wait(300)
    [lane] = perform(report.timeline(0, sim.now))
    assert lane.totals["limited"] >= 295 and lane.totals["waiting"] == 0
