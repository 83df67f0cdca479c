"""What takes minutes or hours, and a clock that jumps."""

from detectors import State
from watcher.common.times import DAY, HOUR
from watcher.store import problems, prompts
from watcher.tmux.client import NoServerError, TmuxError
from watcher.wording import say


def test_a_reset_that_passed_while_the_machine_slept_is_resumed_on_waking(sim):
    agent = sim.agent()
    agent.hit_limit(4 * HOUR)
    sim.start().wait(5).slept += 5 * HOUR
    assert sim.wait(2) and len(agent.prompts) == 1


def test_an_agent_that_makes_no_progress_is_alerted_but_sleep_does_not_count(sim):
    sim.configure(alerts={"stalled_after": "2m"})
    sim.agent().print("❯ do the task", working=True)
    sim.start().wait(5).slept += HOUR
    assert not sim.wait(110).alerts("no progress")
    assert sim.wait(20).alerts("has shown no progress for 2m")


def test_a_still_pane_is_captured_only_by_the_full_look_which_finds_what_no_listing_shows(sim):
    agent = sim.agent()
    sim.start().wait(5).host.captured.clear()
    agent.in_front = False
    assert sim.wait(280).host.captured == []
    assert sim.wait(20).why(agent) == "the agent is suspended, or a shell is in front of it"


def test_tmux_is_alerted_as_silent_only_once_that_has_lasted_and_no_agent_counts_as_gone(sim):
    agent = sim.agent()
    agent.hit_limit(-50)
    sim.start().host.fault = TmuxError("it does not answer")
    assert not sim.wait(25).alerts("cannot look at tmux")
    assert len(sim.wait(60).alerts("cannot look at tmux")) == 1
    assert (sim.stored(agent).memory.state, agent.prompts) == (State.LIMITED, [])
    sim.host.fault = None
    assert sim.wait(2) and len(agent.prompts) == 1


def test_a_socket_that_goes_between_a_listing_and_its_capture_is_told_from_a_server_that_ended(sim):
    agent = sim.agent()
    sim.host.server = f"{agent.pid}/1"
    sim.start().wait(5).host.capture_takes = 3
    agent.print("❯ do the task", working=True)
    sim.wait(2).host.fault = NoServerError("no such file")
    assert "the server runs, but" in say(problems.standing(sim.wait(5).db, "socket")["tmux"])


def test_an_agent_that_has_gone_is_forgotten_after_an_hour_or_with_a_queue_after_a_month(sim):
    idle, queued = sim.agent("idle"), sim.agent("queued")
    queued.draft = "not yet"
    sim.start().queue(queued, "later")
    sim.host.agents.clear()
    sim.wait(5).stop().slept += 2 * HOUR
    assert sim.start().stored(idle) is None and sim.stored(queued)
    sim.stop().slept += 30 * DAY
    assert sim.start().stored(queued) is None and prompts.waiting(sim.db) == []


def test_an_alert_that_is_on_its_way_when_the_watcher_stops_is_not_sent_again(sim):
    sim.phone.reply_takes = 1.5
    sim.agent().hit_limit(HOUR)
    sim.start()
    while not sim.alerts("hit a usage limit"):
        sim.wait(0.1)
    assert len(sim.stop().start().wait(60).alerts("hit a usage limit")) == 1
