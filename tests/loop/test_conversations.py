"""A queue, a stop and a pause follow their conversation."""

import pytest

from tests.records.files import ClaudeFiles, limit, prompt
from watcher.policy.asks import Ask
from watcher.store import agents


def texts(agent):
    return [text for _, text in agent.prompts]


def with_queues(sim, *ids):
    """An agent for each, in one session and folder, whose draft holds a prompt back."""
    started = [sim.agent(conversation=id) for id in ids]
    for agent in started:
        agent.draft = "hold on"
    sim.start().wait(2)
    for number, agent in enumerate(started):
        sim.queue(agent, f"for {agent.conversation or number}")
    sim.wait(2)
    return started


@pytest.mark.parametrize("known_late", [False, True])
@pytest.mark.parametrize("new_server", [False, True])
def test_swapped_panes_swap_their_queues(sim, new_server, known_late):
    with_queues(sim, "a", "b")
    first, second = sim.restart_agents(*([None] * 2 if known_late else "ba"), new_server=new_server)
    sim.wait(5 * known_late)
    first.conversation, second.conversation = "b", "a"
    first.print(), second.print()
    sim.wait(30)
    assert (texts(first), texts(second)) == (["for b"], ["for a"])
    assert len(agents.load(sim.db)) == 2 and not sim.alerts("is held")[2:]


@pytest.mark.parametrize("new_server", [False, True])
def test_a_fresh_conversation_gets_nothing_and_the_old_one_gets_all_wherever_it_is_reopened(sim, new_server):
    (old,) = with_queues(sim, "a")
    sim.ask(old, Ask.PAUSE)
    (fresh,) = sim.restart_agents("new", new_server=new_server)
    sim.wait(30)
    assert not fresh.prompts and sim.stored(fresh).memory.paused and sim.alerts("1 queued prompt")
    reopened = sim.agent("elsewhere", conversation="a")
    assert sim.wait(30).stored(reopened).memory.paused
    sim.ask(reopened, Ask.RESUME).wait(5)
    assert (texts(fresh), texts(reopened)) == ([], ["for a"])


def test_a_stop_follows_its_conversation(sim):
    limited, _ = sim.agent(conversation="a"), sim.agent(conversation="b")
    limited.hit_limit(600)
    sim.start().wait(5)
    banner, (other, reopened) = limited.rows, sim.restart_agents("b", "a", new_server=True)
    reopened.print(*banner)
    sim.wait(700)
    assert (texts(other), texts(reopened)) == ([], ["continue"]) and len(sim.alerts("hit a usage limit")) == 1


def test_with_no_records_two_agents_alike_are_held(sim):
    with_queues(sim, None, None)
    both = sim.restart_agents(None, None, new_server=True)
    sim.wait(60)
    assert [texts(agent) for agent in both] == [[], []] and sim.alerts("may be in another conversation")
    sim.ask(both[0], Ask.RESUME).wait(5)
    assert len(both[0].prompts) == 1


def test_with_no_records_the_only_agent_keeps_its_queue(sim):
    with_queues(sim, None)
    (agent,) = sim.restart_agents(None, new_server=True)
    assert sim.wait(30) and texts(agent) == ["for 0"]


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize(("age", "stays"), [(0, True), (3600, False)], ids=["/clear", "/resume"])
def test_within_one_process_only_a_cleared_conversation_keeps_the_queue(sim, age, stays, watched):
    (agent,) = with_queues(sim, "a")
    sim.ask(agent, Ask.PAUSE)
    watched or sim.stop()
    agent.conversation, agent.began, agent.draft = "b", sim.now - age, ""
    agent.print()
    watched or sim.start()
    assert sim.wait(5).stored(agent).memory.paused
    sim.ask(agent, Ask.RESUME).wait(5)
    assert texts(agent) == ["for a"] * stays


def test_a_conversation_that_is_opened_twice_keeps_its_queue_where_it_runs(sim):
    (first,) = with_queues(sim, "a")
    second = sim.agent(conversation="a")
    sim.wait(10)
    first.draft = ""
    first.print()
    sim.wait(10)
    assert (texts(first), texts(second)) == (["for a"], [])


@pytest.mark.parametrize("rewound", [False, True])
def test_a_recorded_stop_that_is_out_of_view_is_resumed_unless_the_user_went_back_from_it(sim, monkeypatch, rewound):
    agent = sim.agent()
    records = ClaudeFiles().holds(prompt("go", sim.now), limit(sim.now + 600, at=sim.now))
    monkeypatch.setattr(sim.host, "read", lambda *_: records.read())
    agent.hit_limit(600)
    sim.start().wait(5)
    for shown in [["● An earlier answer."]] * rewound + [["  ⎿  Context usage: 3%"]]:
        agent.rows = shown
        agent.print()
        sim.wait(10)
    sim.wait(700)
    assert texts(agent) == ([] if rewound else ["continue"])
