"""Input that is queued in the agent itself, on recorded screens."""

import pytest

from detectors import Newest
from tests.detectors.samples import read
from tests.policy.bench import START, Bench, dialog, idle, limited, working
from watcher.policy.actions import Alert
from watcher.policy.asks import Ask

AGENTS = ["claude", "claude_v2_1_240", "codex", "gemini"]


@pytest.mark.parametrize("agent", AGENTS)
def test_promise_3_an_error_that_the_agents_own_queue_runs_past_is_told_once_and_holds_our_queue(agent):
    bench = Bench().see(read(f"{agent}_own_queue_waits"))
    bench.queue("deploy it")
    bench.wait(5).see(read(f"{agent}_own_queue_ran")).wait(600)
    [told] = [alert for alert in bench.of(Alert) if "queued in the agent itself" in alert.headline]
    assert "rror" in told.quote and told.quote.endswith("\n> now commit it")
    assert bench.typed == []
    bench.ask(Ask.RESUME)
    assert bench.typed == ["deploy it"]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_prompt_that_was_typed_after_an_error_is_no_news(agent):
    assert Bench().see(working()).wait(5).see(read(f"{agent}_own_queue_ran")).wait(600).events == []


def test_an_old_error_above_a_turn_with_queued_input_is_no_news():
    old = {"earlier_stop": "API Error: 500\n> continue"}
    bench = Bench().see(working("a", **old)).see(working("a", own_queue=1)).see(working("b", **old))
    assert bench.see(idle("c", **old)).wait(600).events == []


def test_an_old_error_that_a_resize_rewraps_or_uncovers_is_no_news():
    bench = Bench().see(working("a", own_queue=2))
    for queued, shown in [(2, "error\n> a long prompt"), (2, "error\n> a"), (1, "error\n> a"), (1, "error\n> a long")]:
        bench.see(working("a", own_queue=queued, earlier_stop=shown)).wait(5)
    assert bench.events == []


def test_queued_input_that_opens_with_a_dialog_is_told_after_it():
    bench = Bench().see(working(own_queue=1)).see(dialog(newest=Newest.OUTPUT)).wait(2)
    assert "queued in the agent itself" in bench.see(working("a", earlier_stop="error\n> now commit it")).last_alert


def test_queued_input_that_meets_the_same_limit_is_only_a_limit():
    bounced = {"earlier_stop": "limit\n> now commit it"}
    bench = Bench().see(working(own_queue=1)).see(working(**bounced)).see(limited(START - 100, **bounced))
    bench.wait(5).see(working("Committed.", earlier_stop="limit\n> continue")).wait(5)
    assert (bench.typed, bench.events) == (["continue"], ["limit", "resumed"])


def test_codex_is_resumed_though_unsent_messages_stand_below_its_limit():
    stopped = read("codex_limit_above_unsent_prompts_100")
    bench = Bench()
    bench.now = stopped.reset_at.timestamp() - 600
    bench.see(read("codex_steer_waits")).see(stopped).wait(662).see(read("codex_steer_resumed")).wait(5)
    assert (bench.typed, bench.events[:2]) == (["continue"], ["limit", "resumed"])
    assert "held" not in bench.events
