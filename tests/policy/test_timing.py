"""When a resume goes, and how its attempts are counted."""

import pytest

from detectors import Blocker, Newest, State
from tests.policy.bench import (
    GONE,
    HIDDEN,
    HOUR,
    PAST,
    START,
    UNREADABLE,
    Bench,
    failed,
    idle,
    limit_menu,
    limited,
    working,
)
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle
from watcher.policy.memory import Keys, Keystroke, Memory, Move
from watcher.policy.stops.phases import Stop
from watcher.policy.stops.resuming import last_resume_among

DAY = 24 * HOUR


def test_the_log_says_why_each_resume_went():
    assert Bench().see(limited(PAST)).reasons == ["the limit has reset"]
    assert Bench().see(limited(None)).wait(300).reasons == ["trying whether the limit has reset"]
    assert Bench().see(failed()).wait(15).reasons == ["retrying after an error"]
    assert Bench().see(limited()).after(Ask.RESUME_NOW).reasons == ["you asked to resume now"]


def test_only_a_limits_own_resume_takes_turns_with_other_agents():
    assert Bench().see(failed(), others_resumed_at=START + 10).wait(15).keys == [(15, "continue")]
    assert Bench().see(limited(), others_resumed_at=START).after(Ask.RESUME_NOW).keys == [(0, "continue")]


def typing(move, stop=None):
    return Memory(stop=stop, keys=Keys(Keystroke(START, move)))


@pytest.mark.parametrize(
    ("other", "reset", "at"),
    [
        (lambda: Bench().see(limited(PAST)).memory, PAST + 30, START),
        (lambda: Bench().see(limited(PAST)).memory, PAST + HOUR, None),
        (lambda: Bench().see(limited(PAST)).memory, None, None),
        (lambda: Bench().see(limited(None)).after(Ask.RESUME_NOW).memory, None, START),
        (lambda: Bench().see(limited(None)).memory, None, None),
        (lambda: Bench().see(idle()).having("a").memory, None, None),
        (lambda: typing(Move.SUBMIT, Stop(State.LIMITED, 1, 0, reset_at=PAST)), PAST, START),
        (lambda: typing(Move.TAKE_BACK, Stop(State.LIMITED, 1, 0, reset_at=PAST)), PAST, None),
        (lambda: typing(Move.SUBMIT), PAST, None),
    ],
)
def test_turns_are_taken_with_agents_that_share_the_reset_even_while_their_keys_are_under_way(other, reset, at):
    assert last_resume_among([other()], Stop(State.LIMITED, 1, 0, reset_at=reset)) == at


def test_a_turn_that_seems_to_lie_in_the_future_is_not_waited_for():
    assert Bench().see(limited(PAST), others_resumed_at=START + HOUR).keys == [(0, "continue")]


def test_probing_outlasts_max_attempts():
    assert len(Bench(max_attempts=2).see(limited(None)).wait(2 * HOUR).keys) > 2


def test_promise_2_a_menu_is_not_closed_while_the_user_is_pressing_keys():
    assert Bench().see(limit_menu(PAST), last_key_at=START).wait(4).keys == [(3, "escape")]


def test_a_second_continue_waits_for_the_verdict_on_the_first():
    bench = Bench(cooldown=0, error_wait=1).see(failed()).wait(1).see(HIDDEN)
    assert bench.wait(HOUR).typed == ["continue"]


def test_a_new_stop_owes_no_back_off_to_the_last():
    bench = Bench(cooldown=0).see(failed()).wait(15).see(working("On it.")).see(limited(None))
    assert bench.due == 15 + 300
    bench = Bench(cooldown=0).see(failed()).wait(15).see(working("On it.")).see(limited(PAST))
    assert bench.keys == [(15, "continue")] * 2


def test_a_prompt_of_the_users_starts_no_cooldown():
    bench = Bench().see(idle()).having("a").wait(2).see(failed())
    assert bench.due == 2 + 15


@pytest.mark.parametrize(
    ("worked", "then", "why"),
    [
        (60, failed(), "will retry after an error, attempt 2 of 8"),
        (HOUR, failed(), "will retry after an error, attempt 1 of 8"),
        (60, limited(PAST), "will resume after the reset"),
    ],
)
def test_attempts_carry_over_only_to_the_same_trouble_soon_after(worked, then, why):
    assert Bench().see(failed()).wait(15).see(working("On it.")).wait(worked).see(then).why == why


def test_a_limit_in_a_new_window_starts_afresh_and_is_alerted():
    bench = Bench().see(limited(PAST)).see(working("On it.")).wait(60).see(limited())
    assert (bench.events, bench.why) == (["limit", "resumed", "limit"], "will resume after the reset")


@pytest.mark.parametrize(
    ("first", "reset", "why"),
    [
        (limited(PAST), START + 600, "still limited after 1 attempt; will try again"),
        (failed(), START + 600, "still limited after 1 attempt; will try again"),
        (limited(PAST), START + 5 * HOUR, "will resume after the reset"),
    ],
)
def test_a_stop_that_takes_anothers_place_keeps_its_attempts_unless_the_reset_is_far(first, reset, why):
    bench = Bench().see(first).wait(15).see(limited(reset))
    assert (bench.why, bench.settled, bench.events[-1]) == (why, ["a newer limit or error took its place"], "limit")


def test_an_error_takes_a_limits_place_only_after_a_try_past_the_reset():
    assert Bench().see(limited(PAST)).see(failed()).history == ["limit", "error"]
    assert "error" not in Bench().see(limited()).after(Ask.RESUME_NOW).see(failed()).history


def test_a_limit_with_no_reset_takes_an_errors_place():
    assert Bench().see(failed()).see(limited(None)).due == 300


def test_a_reset_that_is_reworded_by_seconds_is_the_same_stop():
    assert Bench().see(limited()).see(limited(START + HOUR + 30)).events == ["limit"]


@pytest.mark.parametrize("cover", [{"newest": Newest.HIDDEN}, {"blocker": Blocker.PANEL}])
def test_a_reset_that_is_read_off_anything_but_the_banner_moves_nothing(cover):
    assert Bench().see(limited()).see(limited(START + 2 * HOUR, **cover)).due == HOUR + 60


@pytest.mark.parametrize(("reset", "limits"), [(START + 2 * HOUR, 2), (START - 10, 1)])
def test_the_same_words_after_a_bounce_are_a_new_limit_only_if_they_name_a_time_to_come(reset, limits):
    bench = Bench().see(limited(PAST, evidence="in 2h")).see(limited(reset, evidence="in 2h")).wait(10)
    assert bench.history.count("limit") == limits


@pytest.mark.parametrize(
    ("first", "then", "quote"),
    [
        (failed(), failed(evidence="API Error: 529"), "API Error: 529"),
        (failed(), failed(evidence="a menu", newest=Newest.HIDDEN), "API Error: 500"),
        (limited(evidence="limit"), failed(), "limit"),
    ],
)
def test_an_alert_quotes_the_newest_wording_of_its_own_stop(first, then, quote):
    assert Bench().see(first).see(then, obstacle=Obstacle.COPY_MODE).wait(5).last_quote == quote


@pytest.mark.parametrize(
    ("before", "reading", "output_at", "woken"),
    [
        (UNREADABLE, limited(START - 2 * DAY), START, False),
        (GONE, limited(START - 2 * DAY), START, False),
        (working(), limited(START - 2 * DAY), START, True),
        (UNREADABLE, limited(PAST), START - 2 * DAY, True),
    ],
    ids=["found", "reopened", "witnessed", "a long limit"],
)
def test_a_stop_is_abandoned_only_if_nobody_saw_it_begin_and_its_reset_is_old(before, reading, output_at, woken):
    assert bool(Bench().see(before).see(reading, last_output_at=output_at).keys) is woken


def test_after_a_gap_an_undated_reset_may_be_yesterdays_unless_it_replaces_a_known_one():
    undated = limited(START + 23 * HOUR, reset_undated=True)
    assert Bench().see(working()).see(undated, after_gap=True).typed == ["continue"]
    assert Bench().see(limited()).see(undated, after_gap=True).typed == []


@pytest.mark.parametrize(
    "resume",
    [
        lambda bench: bench.see(failed()).wait(15).see(working("On it.")),
        lambda bench: bench.see(limited()).see(working("On it.")),
    ],
    ids=["after an error", "by the user"],
)
def test_the_daily_cap_counts_only_automatic_resumes_after_limits(resume):
    assert resume(Bench(max_per_day=1)).see(limited()).why == "will resume after the reset"
