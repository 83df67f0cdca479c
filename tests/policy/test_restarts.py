"""Crashes, restarts, and sessions that are started again."""

import pytest

from detectors import Blocker
from tests.policy.bench import (
    CLEARED,
    GONE,
    HIDDEN,
    HOUR,
    INTERRUPTED,
    PAST,
    START,
    UNREADABLE,
    Bench,
    crash,
    dialog,
    failed,
    idle,
    limited,
    until_restart,
    working,
)
from watcher.policy.actions import PromptStatus, Restart
from watcher.policy.inputs import Departure, Gone, Outcome

DAY = 24 * HOUR


def restarted(bench, reading):
    return until_restart(crash(bench, 1)).see(reading, new_process=True)


@pytest.mark.parametrize(
    ("make", "reopened"),
    [
        (lambda bench: bench.see(working()), True),
        (lambda bench: crash(bench.see(working()), 1, restartable=False), True),
        (lambda bench: bench.see(limited(START + 2 * DAY)).see(GONE).wait(2 * DAY), True),
        (lambda bench: bench.see(idle()), False),
        (lambda bench: bench.see(working()).see(GONE), False),
        (lambda bench: crash(bench.see(idle()), 1, restartable=False), False),
        (lambda bench: bench.see(working()).wait(2 * DAY), False),
        (lambda bench: bench.see(limited()).see(GONE).wait(2 * DAY), False),
    ],
    ids=[
        "working",
        "crashed at work",
        "a long limit",
        "at rest",
        "quit",
        "crashed at rest",
        "old work",
        "an old limit",
    ],
)
def test_a_missing_session_reopens_its_conversation_only_for_recent_work(make, reopened):
    bench = make(Bench())
    assert bench.relaunch() is reopened
    if reopened:
        assert bench.see(INTERRUPTED, new_process=True).wait(70).typed == ["continue"]


def test_a_crash_while_it_bounces_off_a_limit_keeps_the_wait_for_the_reset():
    bench = restarted(Bench().see(limited()).see(working()), HIDDEN)
    assert bench.wait(HOUR + 60).keys == [(HOUR + 60, "continue")]


@pytest.mark.parametrize(
    ("screens", "typed"),
    [
        ([working(), dialog()], ["continue"]),
        ([idle(), dialog()], []),
        ([working(), idle()], []),
    ],
    ids=["a dialog in a turn", "a dialog at rest", "a turn just over"],
)
def test_a_restarted_agent_is_told_to_continue_only_if_work_was_cut_off(screens, typed):
    bench = Bench().see(screens[0]).see(screens[1])
    assert restarted(bench, INTERRUPTED).wait(30).typed == typed


def test_a_crash_that_is_not_ours_to_restart_is_told_once_and_owes_no_resume():
    bench = crash(Bench().see(working()), 1, restartable=False).wait(60)
    assert bench.alerts == ["the agent crashed with exit status 1. It is not restarted: start it again yourself."]
    assert bench.see(HIDDEN, new_process=True).wait(60).keys == []


def test_the_first_restart_reopens_even_an_agent_that_never_came_up():
    assert until_restart(crash(Bench(), 1)).of(Restart) == [Restart(afresh=False)]


def test_an_unreadable_frame_before_a_crash_does_not_cost_the_conversation():
    bench = restarted(Bench().see(idle()), idle()).see(UNREADABLE)
    assert until_restart(crash(bench, 2)).of(Restart)[-1] == Restart(afresh=False)


def test_an_agent_that_never_showed_a_readable_screen_is_started_afresh():
    bench = restarted(Bench().see(idle()), UNREADABLE)
    assert until_restart(crash(bench, 2)).of(Restart)[-1] == Restart(afresh=True)


@pytest.mark.parametrize(("reading", "ran", "wait"), [(idle(), HOUR, 5), (idle(), 60, 10), (UNREADABLE, HOUR, 10)])
def test_only_a_long_healthy_run_clears_the_count_of_restarts(reading, ran, wait):
    bench = restarted(Bench().see(idle()), reading).wait(ran)
    assert until_restart(crash(bench, 2)).restarts == [5, 5 + ran + wait]


def test_a_new_process_after_a_long_rest_gets_the_queue():
    bench = Bench().see(idle(blocker=Blocker.DRAFT)).having("a").wait(2 * DAY)
    assert bench.see(idle(), new_process=True).wait(5).typed == ["a"]


def test_an_agent_that_comes_back_days_after_its_reset_is_told_not_woken():
    bench = Bench().see(limited()).see(GONE).wait(2 * DAY).see(limited(), new_process=True).wait(60)
    assert bench.keys == [] and "over a day" in bench.last_alert


@pytest.mark.parametrize(
    ("leave", "status"),
    [
        (lambda bench: bench.see(GONE).wait(2), PromptStatus.INTERRUPTED),
        (lambda bench: bench.see(GONE).wait(1), PromptStatus.SUBMITTED),
        (lambda bench: bench.see(GONE, departure=Departure(Gone.SUSPENDED)).wait(60), PromptStatus.SUBMITTED),
        (lambda bench: bench.see(limited()).see(GONE).wait(60), PromptStatus.SUBMITTED),
    ],
    ids=["quit", "for a moment", "suspended", "at a limit"],
)
def test_a_prompt_is_interrupted_only_when_its_agent_has_left_for_good(leave, status):
    assert leave(Bench().see(idle()).having("a").wait(2).see(working())).statuses == {1: status}


def test_a_boot_prompt_is_held_from_another_project():
    bench = Bench().see(GONE).having("boot", boots=True)
    assert bench.see(CLEARED, new_process=True, other_project=True).wait(60).keys == []


def test_a_boot_prompt_in_doubt_is_not_sent_again_as_the_resume():
    bench = Bench().moves_end(None).see(CLEARED).having("boot", boots=True).wait(10).moves_end(Outcome.DONE)
    assert bench.see(limited(PAST)).typed == ["boot", "continue"]


@pytest.mark.parametrize("first", [(UNREADABLE, 5), (CLEARED, 1)], ids=["loading", "half drawn"])
def test_a_reopened_conversation_is_judged_only_once_it_has_loaded(first):
    bench = restarted(Bench().see(limited()), first[0]).wait(first[1]).see(idle("An old answer."))
    assert bench.wait(HOUR + 60).typed == ["continue"]


def test_an_interruption_that_the_crash_left_does_not_hold_the_queue_when_it_is_redrawn():
    bench = restarted(Bench().see(working()).having("next"), INTERRUPTED).wait(2).see(HIDDEN).see(INTERRUPTED)
    assert bench.wait(20).see(idle("All done.")).wait(5).typed == ["continue", "next"]


def test_another_conversation_in_a_new_process_is_not_called_resumed():
    bench = Bench().see(failed()).see(GONE).see(idle("Something else."), new_process=True).wait(5)
    assert bench.notes[-1] == "ended: the conversation has moved on"
