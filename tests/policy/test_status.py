"""What `status` says of an agent."""

import pytest

from detectors import Blocker, OwnWait
from tests.policy.bench import (
    GONE,
    PAST,
    UNREADABLE,
    Bench,
    crash,
    dialog,
    failed,
    idle,
    limit_menu,
    limited,
    login_needed,
    working,
)
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle
from watcher.policy.whys import tells_of_pause, tells_of_queue


@pytest.mark.parametrize(
    ("reading", "why"),
    [
        (working(), "busy with its turn"),
        (working(retrying=True), "retrying by itself"),
        (idle(), "waiting for a prompt"),
        (idle(blocker=Blocker.DRAFT), "waiting for a prompt; there is a draft in the input box"),
        (dialog(), "asks for permission, which only you can give"),
        (dialog(permission=False), "waits for your answer"),
        (login_needed(), "needs you; waiting cannot fix it"),
        (GONE, "the agent left its pane"),
        (UNREADABLE, "its screen is not recognised, so nothing is typed"),
        (failed(), "will retry after an error, attempt 1 of 8"),
        (limited(), "will resume after the reset"),
        (limited(None), "no reset time is shown; will try at growing intervals"),
        (limited(own_wait=OwnWait.ARMED), "will resume after the reset, if its own auto-continue does not"),
        (limited(blocker=Blocker.DRAFT), "held: there is a draft in the input box"),
        (limited(blocker=Blocker.BUSY), "will resume after the reset"),
        (limited(PAST), "told to continue; waiting to see new work"),
    ],
)
def test_each_screen_has_its_sentence(reading, why):
    assert Bench().see(reading).why == why


def test_a_limit_that_did_not_lift_shows_its_attempts_and_the_next_one():
    bench = Bench().see(limited(PAST)).wait(10)
    assert (bench.why, bench.due) == ("still limited after 1 attempt; will try again", 180)


@pytest.mark.parametrize(("reading", "why"), [(working(), "busy with its turn"), (GONE, "the agent left its pane")])
def test_no_resume_is_promised_while_the_agent_works_or_is_away(reading, why):
    bench = Bench().see(limited()).see(reading)
    assert (bench.why, bench.due) == (why, None)


def test_copy_mode_holds_even_a_menu_that_escape_would_close():
    assert Bench().see(limit_menu(), obstacle=Obstacle.COPY_MODE).why == "held: the pane is in copy mode"


def test_a_held_queue_is_shown_only_between_turns():
    bench = Bench().see(working()).after(Ask.PAUSE).having("a", "b")
    assert bench.why == "busy with its turn"
    assert bench.see(idle()).why == "2 queued prompts held: it is paused"


def test_a_prompt_in_doubt_is_named():
    bench = Bench().moves_end(None).see(idle()).having("a").wait(10)
    assert bench.why == "1 queued prompt held: prompt 1 may have been sent already"


def test_a_dialog_and_a_crash_need_the_user_at_once():
    assert Bench().see(dialog()).needs_user
    assert crash(Bench().see(idle()), 1).needs_user
    assert not Bench().see(idle()).needs_user


def test_a_blocked_resume_needs_the_user_once_it_is_alerted():
    bench = Bench().see(limited(blocker=Blocker.DRAFT))
    assert (bench.needs_user, bench.wait(5).needs_user) == (False, True)


def test_a_screen_that_is_unreadable_from_the_first_has_been_so_since_then():
    assert Bench().wait(10).see(UNREADABLE).wait(10).see(UNREADABLE).since == 10


def test_a_pause_or_a_held_queue_is_known_to_be_told_already():
    paused_stop = Bench().see(limited()).after(Ask.PAUSE).memory.why
    paused_queue = Bench().see(idle()).after(Ask.PAUSE).having("a").memory.why
    whys = [paused_stop, paused_queue, Bench().see(idle()).memory.why, "it is paused"]
    assert [tells_of_pause(why) for why in whys] == [True, True, False, False]
    assert [tells_of_queue(why) for why in whys] == [False, True, False, False]
