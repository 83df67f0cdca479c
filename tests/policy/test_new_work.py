"""What counts as work going on after a stop, and what only looks like it."""

from dataclasses import replace

import pytest

from detectors import Blocker, Newest
from tests.policy.bench import (
    HIDDEN,
    HOUR,
    PAST,
    START,
    UNREADABLE,
    Bench,
    dialog,
    failed,
    idle,
    limited,
    login_needed,
    working,
)
from watcher.policy.inputs import Outcome

OLD = "The answer before the stop."
UNSEEN_WORK = working(newest=Newest.HIDDEN)


def waiting(*screens):
    """It has stopped below an answer, and shows each of these screens for a second."""
    bench = Bench().see(limited(answer=OLD))
    for screen in screens:
        bench.see(screen).wait(1)
    return bench


def told_to_continue():
    return Bench().see(limited(PAST, answer=OLD))


@pytest.mark.parametrize(
    ("reading", "after"),
    [
        (working("New."), 0),
        (dialog(), 0),
        (working(OLD), 1.5),
        (idle(OLD), 1.5),
        (idle("New.", blocker=Blocker.DRAFT), 1.5),
        (UNSEEN_WORK, 15),
        (working(newest=Newest.OUTPUT), 15),
    ],
)
def test_after_our_continue_the_weaker_a_sign_of_work_the_longer_it_must_last(reading, after):
    bench = told_to_continue().see(reading)
    if after:
        assert "resumed" not in bench.wait(after - 0.5).events
    assert "resumed" in bench.wait(0.5).events


@pytest.mark.parametrize(
    "reading",
    [
        working("New.", retrying=True),
        working("New.", newest=Newest.PROMPT),
        replace(UNREADABLE, newest=Newest.OUTPUT, answer="New."),
        *(idle(OLD, blocker=blocker) for blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT, Blocker.PANEL)),
    ],
)
def test_after_our_continue_these_are_still_no_sign_of_work(reading):
    assert "resumed" not in told_to_continue().see(reading).wait(30).events


def test_a_short_turn_out_of_sight_counts_once_it_is_over():
    bench = told_to_continue().see(UNSEEN_WORK).see(dialog(permission=False)).wait(20).see(HIDDEN).wait(1)
    assert "resumed" not in bench.events
    assert "resumed" in bench.wait(1).events


def test_a_long_wait_for_the_first_output_is_not_a_failed_resume():
    bench = told_to_continue().see(working()).wait(120).see(working("New."))
    assert bench.notes[-1] == "resumed: panesitter told it to continue"


def test_work_that_shows_before_our_continue_is_confirmed_is_credited_to_it():
    bench = Bench().moves_end(Outcome.UNSURE).see(limited(PAST)).see(working("New."))
    assert bench.notes[-1] == "resumed: panesitter told it to continue"


def test_work_after_a_prompt_of_the_owners_is_not_credited_to_a_continue():
    bench = Bench().moves_end(Outcome.UNSURE).see(failed()).having("try this", rush_until=START + 5).wait(2)
    assert bench.see(working("New.")).notes[-1] == "resumed: it went on without panesitter's help"


@pytest.mark.parametrize(
    ("screens", "kind"),
    [
        ([working(), idle(OLD)], "resumed"),
        ([working(), HIDDEN, idle("New.")], "resumed"),
        ([working(blocker=Blocker.BACKGROUND_AGENT), idle("New.")], "ended"),
        ([working(OLD)], "limit"),
        ([idle("New.", blocker=Blocker.DRAFT)], "limit"),
        ([limited(answer="Reflowed."), idle("Reflowed.")], "limit"),
        ([limited(answer="", newest=Newest.HIDDEN), idle(OLD)], "limit"),
        ([working(newest=Newest.INTERRUPTION)], "limit"),
        ([dialog()], "limit"),
    ],
)
def test_before_the_reset_a_resume_needs_both_work_and_output(screens, kind):
    history = waiting(*screens).wait(3).history
    assert [each for each in history if each != "finished"][-1] == kind


def test_a_lasting_login_error_ends_the_wait():
    assert "ended" not in waiting(login_needed()).history
    assert "ended: waiting cannot fix what stops it now" in waiting(login_needed()).wait(1).notes


@pytest.mark.parametrize(
    "reading",
    [
        *(replace(login_needed(), blocker=blocker) for blocker in (Blocker.DIALOG, Blocker.PANEL, Blocker.LIMIT_MENU)),
        replace(login_needed(), newest=Newest.HIDDEN),
        idle("", newest=Newest.STOP),
    ],
)
def test_what_merely_lies_over_a_limit_does_not_end_the_wait(reading):
    assert waiting(reading).wait(10).see(limited()).settled.count("waiting cannot fix what stops it now") == 0


def test_promise_1_no_continue_goes_to_an_agent_that_needs_the_user():
    assert waiting(replace(login_needed(), newest=Newest.HIDDEN)).wait(2 * HOUR).keys == []
