"""From the screen to the keys and the phone, with the default waits."""

from watcher.policy.asks import Ask


def test_promise_3_a_limit_is_alerted_resumed_after_its_margin_and_confirmed(sim):
    agent = sim.agent()
    agent.hit_limit(300)
    sim.start().wait(600)
    assert agent.prompts == [(360, "continue")]
    assert "(in 4m 5" in sim.alerts("hit a usage limit")[0]
    assert len(sim.alerts("resumed after the usage limit")) == 1


def test_agents_that_share_a_reset_share_an_alert_and_take_turns(sim):
    sim.configure(resume={"stagger": "20s"})
    agents = [sim.agent(name) for name in ("a", "b", "c")]
    for agent in agents:
        agent.hit_limit(60)
    sim.start().wait(300)
    first, second, third = sorted(at for agent in agents for at, _ in agent.prompts)
    assert 20 <= second - first <= 22 and 20 <= third - second <= 22
    [alert] = sim.alerts("hit a usage limit")
    assert alert.startswith("a, b, c on")


def test_a_resume_that_bounces_is_tried_again_later_and_is_not_called_a_success(sim):
    agent = sim.agent()
    agent.hit_limit(-120)
    agent.replies = [agent.rows[-1]]
    sim.start().wait(30)
    assert (sim.why(agent), sim.alerts("resumed")) == ("still limited after 1 attempt; will try again", [])
    sim.wait(300)
    assert len(agent.prompts) == 2 and sim.alerts("resumed")


def test_a_restart_keeps_the_deadline_the_queue_and_what_was_alerted(sim):
    agent = sim.agent()
    agent.hit_limit(100)
    sim.start().wait(10).queue(agent, "then this")
    sim.stop().wait(10).start().wait(200)
    assert [text for _, text in agent.prompts] == ["continue", "then this"] and agent.prompts[0][0] == 160
    assert len(sim.alerts("hit a usage limit")) == len(sim.alerts("watching 1 agent")) == 1


def test_promise_4_a_watcher_that_is_stopped_in_a_move_stores_what_became_of_it(sim):
    agent = sim.agent()
    agent.hit_limit(-120)
    sim.start().stop()
    assert sim.why(agent) == "busy with its turn" and sim.stored(agent).memory.stop.verifying


def test_a_pause_holds_a_resume_until_it_is_lifted(sim):
    agent = sim.agent()
    sim.start().ask(agent, Ask.PAUSE)
    agent.hit_limit(10)
    sim.wait(200)
    assert (agent.prompts, sim.why(agent)) == ([], "held: it is paused")
    assert sim.alerts("the limit has reset, but the resume is held")
    assert sim.ask(agent, Ask.RESUME).wait(2) and len(agent.prompts) == 1


def test_promise_2_copy_mode_holds_a_resume_until_it_is_left(sim):
    agent = sim.agent()
    agent.hit_limit(-120)
    agent.in_mode = True
    sim.start().wait(60)
    assert (agent.prompts, sim.why(agent)) == ([], "held: the pane is in copy mode")
    agent.in_mode = False
    assert sim.wait(2) and len(agent.prompts) == 1


def test_a_changed_margin_moves_a_resume_that_is_waiting(sim):
    agent = sim.agent()
    agent.hit_limit(100)
    sim.start().wait(10).configure(resume={"margin": "5s"})
    assert sim.wait(100) and agent.prompts == [(105, "continue")]
