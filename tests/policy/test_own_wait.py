"""The agent's own auto-continue, and when its cancelling is the user's no."""

from dataclasses import replace

import pytest

from detectors import Blocker, Newest, OwnWait
from tests.policy.bench import (
    HOUR,
    START,
    Bench,
    limited,
    panel,
    working,
)
from watcher.policy.actions import Alert, Choice
from watcher.policy.asks import Ask
from watcher.policy.inputs import Outcome

ARMED, CANCELLED = limited(own_wait=OwnWait.ARMED), limited(own_wait=OwnWait.CANCELLED)
SAID_NO = "held: you cancelled the agent's own auto-continue"


@pytest.mark.parametrize(
    ("then", "grace"),
    [
        (limited(newest=Newest.HIDDEN), 120),
        (panel(limited()), 120),
        (limited(), 60),
    ],
    ids=["scrolled away", "under a panel", "given up"],
)
def test_it_keeps_its_first_try_while_it_is_only_out_of_sight(then, grace):
    assert Bench().see(ARMED).see(then).due == HOUR + grace


def test_a_cancelling_is_read_though_the_banner_is_out_of_sight():
    assert Bench().see(ARMED).see(replace(CANCELLED, newest=Newest.HIDDEN)).why == SAID_NO


def test_only_arming_it_again_takes_the_no_back():
    bench = Bench().see(CANCELLED).see(limited())
    assert bench.why == SAID_NO
    assert bench.see(ARMED).due == HOUR + 120


def test_cancelling_and_arming_it_do_not_undo_a_decline():
    assert Bench().see(ARMED).after(Ask.DECLINE).see(CANCELLED).see(ARMED).why == "held: you said not to resume it"


def test_after_resume_it_can_be_armed_and_cancelled_again():
    bench = Bench().see(CANCELLED).after(Ask.RESUME).see(CANCELLED)
    assert bench.due == HOUR + 60
    assert bench.see(ARMED).see(CANCELLED).why == SAID_NO


@pytest.mark.parametrize("outcome", [Outcome.DONE, Outcome.UNSURE])
def test_a_wait_that_our_own_continue_cancels_is_not_the_users_no(outcome):
    bench = Bench().moves_end(outcome).see(ARMED).wait(HOUR + 120).see(CANCELLED).wait(200)
    assert bench.typed == ["continue"] * 2


def test_a_wait_that_is_cancelled_on_the_way_to_a_resume_now_is_not_the_users_no():
    bench = Bench().see(ARMED, last_key_at=START).after(Ask.RESUME_NOW).see(ARMED, last_key_at=START)
    assert bench.see(CANCELLED).wait(HOUR + 60).typed == ["continue"] * 2


def test_work_before_the_reset_is_not_credited_to_it():
    assert Bench().see(ARMED).see(working("On it.")).notes[-1] == "resumed: it went on without panesitter's help"


def test_with_no_reset_time_any_work_is_credited_to_it():
    bench = Bench().see(limited(None, own_wait=OwnWait.ARMED)).see(working("On it."))
    assert bench.notes[-1] == "resumed: its own auto-continue did it"


@pytest.mark.parametrize(("newest", "resumed"), [(Newest.HIDDEN, True), (Newest.OUTPUT, False)])
def test_its_work_counts_behind_a_scrolled_view(newest, resumed):
    bench = Bench().see(ARMED).wait(HOUR + 10).see(working(newest=newest)).wait(20)
    assert ("resumed" in bench.events) is resumed


IN_TURN = replace(ARMED, blocker=Blocker.BUSY)


@pytest.mark.parametrize("reading", [IN_TURN, replace(IN_TURN, reset_at=None)], ids=["reset", "no reset"])
def test_a_wait_inside_the_turn_promises_no_key(reading):
    bench = Bench().see(reading)
    (alert,) = bench.of(Alert)
    assert (alert.choices, alert.due_at) == ((Choice.SCREEN,), None)
    assert alert.detail == "It waits, and then retries by itself. To stop that, press Escape twice in its pane."
    assert bench.why == "waits out the limit, and then retries by itself"
    assert "nothing can be typed until then" in bench.reply_to(Ask.RESUME_NOW)
    assert "press Escape twice" in bench.reply_to(Ask.PAUSE)
    assert (bench.wait(2 * HOUR).typed, len(bench.alerts)) == ([], 1)
