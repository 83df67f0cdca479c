"""What the owner asks for, and the replies."""

from dataclasses import replace

import pytest

from detectors import Blocker
from tests.policy.bench import (
    GONE,
    HIDDEN,
    HOUR,
    PAST,
    START,
    Bench,
    crash,
    dialog,
    failed,
    idle,
    limit_menu,
    limited,
    until_restart,
    working,
)
from watcher.policy.actions import Reply
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle, Outcome


def test_a_pause_holds_a_resume_until_it_ends():
    bench = Bench().see(limited()).after(Ask.PAUSE).wait(2 * HOUR)
    assert (bench.keys, bench.why) == ([], "held: it is paused")
    assert bench.after(Ask.UNPAUSE).keys == [(2 * HOUR, "continue")]


def test_a_pause_holds_the_queue_without_an_alert():
    bench = Bench().see(idle()).after(Ask.PAUSE).having("a").wait(HOUR)
    assert (bench.keys, bench.events) == ([], [])
    assert bench.after(Ask.UNPAUSE).typed == ["a"]


def test_a_pause_holds_a_restart():
    bench = crash(Bench().see(idle()).after(Ask.PAUSE), 1).wait(HOUR)
    assert bench.restarts == [] and "It is paused" in bench.last_alert
    assert bench.after(Ask.UNPAUSE).restarts == [HOUR]


def test_a_pause_does_not_claim_that_an_own_wait_is_armed():
    assert "This does not cancel the agent's own auto-continue." in Bench().see(limited()).reply_to(Ask.PAUSE)


def test_a_pause_takes_back_a_resume_now_that_has_not_gone_yet():
    bench = Bench().see(limited(), last_key_at=START).after(Ask.RESUME_NOW).after(Ask.PAUSE)
    assert bench.wait(60).keys == []


def test_resume_now_passes_a_pause_once():
    bench = Bench().see(limited()).after(Ask.PAUSE).after(Ask.RESUME_NOW)
    assert bench.wait(2 * HOUR).keys == [(0, "continue")]


def test_resume_now_lapses_if_it_cannot_go_within_a_minute():
    bench = Bench().see(limited(blocker=Blocker.BUSY)).after(Ask.RESUME_NOW).wait(61)
    assert bench.see(limited()).wait(HOUR).keys == [(HOUR + 60, "continue")]


def test_resume_now_lifts_a_no_for_good():
    bench = Bench().see(limited()).after(Ask.DECLINE).after(Ask.RESUME_NOW)
    assert bench.wait(HOUR + 60).keys == [(0, "continue"), (HOUR + 60, "continue")]


def test_resume_now_after_giving_up_is_one_more_try():
    bench = Bench(max_attempts=1).see(failed()).wait(HOUR).after(Ask.RESUME_NOW).wait(HOUR)
    assert len(bench.keys) == 2 and bench.why == "held: it is still stopped after 2 attempts"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Bench().see(limited(PAST)),
        lambda: Bench().moves_end(Outcome.STRANDED).see(limited(PAST)),
        lambda: Bench().see(limited()).see(working()),
    ],
    ids=["just sent", "being typed", "working"],
)
def test_resume_now_is_refused_while_a_resume_is_under_way(make):
    assert make().reply_to(Ask.RESUME_NOW).startswith("Nothing was done: it is being resumed already.")


@pytest.mark.parametrize(("ask", "words"), [(Ask.RESUME_NOW, "not stopped"), (Ask.DECLINE, "no resume is pending")])
def test_with_no_stop_there_is_nothing_to_resume_or_decline(ask, words):
    assert words in Bench().see(idle()).reply_to(ask)


def test_an_old_request_counts_unless_it_would_press_keys():
    bench = Bench().see(limited())
    assert (bench.ask(Ask.PAUSE, age=HOUR).done, bench.ask(Ask.RESUME_NOW, age=HOUR).done) == (True, False)


def test_resume_says_what_is_still_in_the_way():
    assert "but there is a draft" in Bench().see(limited(blocker=Blocker.DRAFT)).reply_to(Ask.RESUME)


def test_resume_gives_fresh_attempts_only_to_a_stop_that_had_been_given_up():
    assert "attempt 2 of" in Bench().see(failed()).wait(30).after(Ask.RESUME).why
    assert "attempt 1 of" in Bench().see(failed()).wait(15).see(HIDDEN).wait(70).after(Ask.RESUME).why


def test_resume_does_not_shorten_the_wait_for_a_restart():
    bench = crash(until_restart(crash(Bench().see(idle()), 1)), 2).after(Ask.RESUME)
    assert bench.wait(60).restarts == [5, 15]


def test_resuming_an_agent_that_is_away_does_not_send_a_prompt_in_doubt_again():
    bench = Bench().moves_end(None).see(idle()).having("a").wait(10).see(GONE)
    assert "stays held until you decide" in bench.reply_to(Ask.RESUME)


@pytest.mark.parametrize(
    ("reading", "ask"), [(working(), Ask.INTERRUPT), (dialog(), Ask.DISMISS), (limit_menu(), Ask.DISMISS)]
)
def test_an_escape_gets_one_reply_after_the_key(reading, ask):
    bench = Bench().see(reading)
    assert (bench.reply_to(ask), bench.typed, len(bench.of(Reply))) == ("Escape was pressed.", ["escape"], 1)


def test_an_escape_of_our_own_gets_no_reply():
    bench = Bench().see(limit_menu(PAST))
    assert (bench.typed, bench.of(Reply)) == (["escape"], [])


def test_a_refused_escape_says_why():
    assert "copy mode" in Bench().see(dialog(), obstacle=Obstacle.COPY_MODE).reply_to(Ask.DISMISS)
    assert "other keys were just sent" in Bench().see(dialog()).after(Ask.DISMISS).reply_to(Ask.DISMISS)


def test_an_escape_waits_its_turn_behind_a_take_back():
    bench = Bench().moves_end(Outcome.STRANDED).see(idle()).having("a").wait(2)
    bench.now += 1
    bench.observation = replace(bench.observation, reading=working(draft="a"), holds_our_text=True)
    assert not bench.ask(Ask.INTERRUPT).done and bench.typed == ["a", "take_back"]


def test_resume_names_no_obstacle_where_there_is_none():
    reply = Bench().see(limited()).after(Ask.PAUSE).reply_to(Ask.RESUME)
    assert reply.startswith("Automatic resuming is on. Status: will resume after the reset")


def test_an_escape_that_the_guard_refused_is_reported_as_not_done():
    reply = Bench().moves_end(Outcome.REFUSED).see(working()).reply_to(Ask.INTERRUPT)
    assert reply.startswith("Nothing was done: the screen had changed.")
