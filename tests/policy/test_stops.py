from dataclasses import replace
from itertools import pairwise

import pytest

from detectors import Blocker, Escape, Newest, OwnWait, State
from tests.policy.bench import (
    CLEARED,
    GONE,
    HOUR,
    INTERRUPTED,
    START,
    UNREADABLE,
    Bench,
    dialog,
    failed,
    idle,
    limit_menu,
    limited,
    login_needed,
    working,
)
from watcher.policy.actions import Resolve
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle


def gaps(bench):
    return [later - earlier for (earlier, _), (later, _) in pairwise(bench.keys)]


def test_continue_goes_at_reset_plus_margin_and_resumed_needs_new_work():
    bench = Bench().see(limited()).wait(HOUR + 61)
    assert bench.keys == [(HOUR + 60, "continue")]
    assert bench.see(working()).wait(60).events == ["limit"]
    assert bench.see(working("Reading the parser.")).events == ["limit", "resumed"]
    assert bench.wait(HOUR / 4).typed == ["continue"]


def test_a_reset_that_has_passed_is_due_now():
    assert Bench().see(limited(START - 600)).keys == [(0, "continue")]


def test_the_limit_menu_is_left_open_until_the_resume_is_due():
    bench = Bench().see(limit_menu()).wait(HOUR + 60)
    assert bench.keys == [(HOUR + 60, "escape")]
    assert bench.see(limited()).typed == ["escape", "continue"]


def test_a_menu_that_will_not_close_gets_three_spaced_escapes_and_an_alert():
    bench = Bench().see(limit_menu(START - 100)).wait(HOUR)
    assert bench.typed == ["escape"] * 3 and min(gaps(bench)) >= 3
    assert "Escape does not close" in bench.last_alert


def test_a_menu_that_only_the_user_can_close_is_told_at_the_reset():
    bench = Bench().see(limit_menu(escape=Escape.UNSAFE))
    assert "only you can close" in bench.last_alert
    assert bench.wait(HOUR - 1).events == ["limit"]
    assert "quota should be back" in bench.wait(HOUR).last_alert
    assert bench.keys == []


def test_a_panel_over_the_limit_is_closed_when_due_and_not_alerted():
    panel = dialog("Usage", blocker=Blocker.PANEL, escape=Escape.CLOSES, permission=False)
    bench = Bench().see(limited()).see(panel).wait(HOUR + 60)
    assert (bench.keys, bench.events) == ([(HOUR + 60, "escape")], ["limit"])


def test_a_limit_that_stays_backs_off_gives_up_and_says_so():
    bench = Bench(max_attempts=8).see(limited()).wait(72 * HOUR)
    assert gaps(bench) == [180, 360, 720, 1440, 2880, 3600, 3600]
    assert bench.events == ["limit", "held"] and "after 8 attempts" in bench.last_alert
    bench.ask(Ask.RESUME)
    assert len(bench.keys) == 9


def test_with_no_reset_time_it_probes_at_the_fallback_wait_growing_to_hourly():
    bench = Bench().see(limited(None)).wait(5 * HOUR)
    assert [bench.keys[0][0], *gaps(bench)] == [300, 600, 1200, 2400, 3600, 3600, 3600]
    assert bench.events == ["limit"]


def test_a_stale_banner_does_not_slide_the_deadline():
    bench = Bench().see(limited(evidence="resets in 1h")).wait(1800)
    bench.see(limited(bench.now + HOUR, evidence="resets\nin 1h")).wait(1860)
    assert (bench.keys, bench.events) == ([(HOUR + 60, "continue")], ["limit"])


def test_a_reset_that_moves_on_is_a_new_stop():
    bench = Bench().see(limited()).wait(HOUR + 61).see(working()).see(limited(START + 6 * HOUR)).wait(5 * HOUR)
    assert [at for at, _ in bench.keys] == [HOUR + 60, 6 * HOUR + 60]
    assert bench.events == ["limit", "limit"]


def test_it_never_resumes_within_the_cooldown():
    bench = Bench().see(limited(START - 100)).wait(2).see(working("One step.")).see(limited(START - 90)).wait(200)
    assert bench.keys == [(0, "continue"), (180, "continue")]


def test_a_stop_outlives_its_banner():
    bench = Bench().see(limited(answer="Half done.")).wait(HOUR).see(idle("Half\ndone.")).wait(61)
    assert (bench.keys, bench.events) == ([(HOUR + 60, "continue")], ["limit"])


def test_a_continue_that_shows_no_work_is_alerted_and_not_repeated():
    bench = Bench().see(limited(START - 100)).see(idle("", newest=Newest.PROMPT)).wait(5 * HOUR)
    assert bench.typed == ["continue"] and "no new work was seen" in bench.last_alert


@pytest.mark.parametrize("ending", [CLEARED, INTERRUPTED, idle("New work."), login_needed()])
def test_the_user_or_new_work_ends_a_stop_and_that_is_told(ending):
    bench = Bench().see(limited()).wait(60).see(ending).wait(2 * HOUR)
    assert bench.keys == [] and bench.memory.stop is None
    assert len(bench.events) == 2 and bench.of(Resolve)


def test_a_half_drawn_frame_ends_nothing():
    bench = Bench().see(limited()).wait(60).see(CLEARED).wait(1).see(UNREADABLE).wait(1).see(limited()).wait(HOUR)
    assert (bench.typed, bench.events) == (["continue"], ["limit"])


def test_an_armed_own_wait_gets_two_minutes():
    assert Bench().see(limited(own_wait=OwnWait.ARMED)).wait(HOUR + 121).keys == [(HOUR + 120, "continue")]


def test_work_that_the_own_wait_resumed_is_not_resumed_again():
    bench = Bench().see(limited(own_wait=OwnWait.ARMED)).wait(HOUR + 99).see(idle()).wait(HOUR)
    assert bench.keys == [] and "its own auto-continue" in bench.last_alert


def test_a_cancelled_own_wait_holds_until_resume():
    bench = Bench().see(limited(own_wait=OwnWait.ARMED)).see(limited(own_wait=OwnWait.CANCELLED))
    assert "you cancelled" in bench.last_alert.lower()
    assert bench.wait(2 * HOUR).keys == []
    bench.ask(Ask.RESUME)
    assert bench.typed == ["continue"]


def test_a_wait_lost_with_the_process_is_not_the_users_no():
    bench = Bench().see(limited(own_wait=OwnWait.ARMED)).see(GONE).wait(60)
    assert bench.see(limited(), new_process=True).wait(HOUR).keys == [(HOUR + 60, "continue")]


def test_pausing_says_that_the_own_wait_goes_on():
    assert "still armed" in Bench().see(limited(own_wait=OwnWait.ARMED)).ask(Ask.PAUSE).text


@pytest.mark.parametrize("reading", [limited(START - 25 * HOUR), limited(None), failed()])
def test_a_pane_found_abandoned_is_told_not_woken(reading):
    bench = Bench().see(reading, last_output_at=START - 25 * HOUR).wait(HOUR)
    assert (bench.keys, bench.events) == ([], ["held"])


def test_a_stop_that_we_saw_begin_is_resumed_however_long_the_machine_slept():
    bench = Bench().see(limited())
    bench.now += 50 * HOUR
    assert bench.see(limited()).typed == ["continue"]


def test_setting_the_clock_back_does_not_stretch_a_back_off():
    bench = Bench().see(failed()).wait(20)
    bench.now -= 10 * HOUR
    assert bench.see(failed()).wait(181).typed == ["continue", "continue"]


def test_agents_that_share_a_reset_take_turns():
    assert Bench().see(limited(START - 60), others_resumed_at=START - 5).wait(11).keys == [(10, "continue")]


def test_an_error_is_retried_with_growing_waits_and_then_held():
    bench = Bench(max_attempts=4).see(failed()).wait(24 * HOUR)
    assert [bench.keys[0][0], *gaps(bench)] == [15, 180, 360, 720]
    assert bench.events == ["held"]


def test_an_error_that_cuts_off_every_answer_runs_out_of_attempts_too():
    bench = Bench(max_attempts=3)
    for attempt in range(10):
        bench.see(failed())
        if bench.memory.due_at:
            bench.wait(bench.memory.due_at - bench.now + 1).see(working(f"Part {attempt}"))
    assert len(bench.keys) == 3 and bench.events[-1] == "held"


def test_an_error_during_a_limit_does_not_bring_the_resume_forward():
    assert Bench().see(limited()).see(failed()).wait(HOUR + 61).keys == [(HOUR + 60, "continue")]


@pytest.mark.parametrize(
    ("observation", "words"),
    [
        ({"reading": limited(blocker=Blocker.DRAFT)}, "draft"),
        ({"reading": limited(blocker=Blocker.BACKGROUND_AGENT)}, "background agent"),
        ({"reading": limited(), "obstacle": Obstacle.COPY_MODE}, "copy mode"),
        ({"reading": UNREADABLE}, "cannot be read"),
        ({"reading": GONE}, "shell"),
        ({"reading": dialog()}, "resume is held"),
    ],
)
def test_promise_2_what_blocks_a_resume_is_told_when_seen_and_gets_no_key(observation, words):
    bench = Bench().see(limited()).see(**observation).wait(10)
    assert words in bench.last_alert
    assert bench.wait(2 * HOUR).keys == []
    assert bench.see(limited()).typed == ["continue"]


def test_promise_2_nothing_is_typed_while_the_user_is_pressing_keys():
    assert Bench().see(limited(START - 100), last_key_at=START).wait(4).keys == [(3, "continue")]


def test_dont_resume_holds_this_stop_and_resume_now_skips_the_wait():
    bench = Bench().see(limited())
    assert bench.ask(Ask.DECLINE, bench.memory.stop.incident).done
    assert bench.wait(2 * HOUR).keys == []
    early = Bench().see(limited())
    assert early.ask(Ask.RESUME_NOW).done
    assert early.wait(HOUR + 61).keys == [(0, "continue"), (HOUR + 60, "continue")]


def test_resume_now_is_refused_over_a_draft():
    bench = Bench().see(limited(blocker=Blocker.DRAFT))
    reply = bench.ask(Ask.RESUME_NOW)
    assert not reply.done and "draft" in reply.text
    assert bench.see(limited()).keys == [] and bench.memory.state is State.LIMITED


@pytest.mark.parametrize(
    "screens",
    [
        pytest.param([working(), idle("", newest=Newest.HIDDEN)], id="a command's output pushes the banner away"),
        pytest.param([working(), idle("")], id="compacted"),
        pytest.param([idle("An older answer.", blocker=Blocker.DRAFT), limited()], id="completions cover the banner"),
    ],
)
def test_what_only_looks_like_work_does_not_end_a_stop(screens):
    bench = Bench().see(limited())
    for screen in screens:
        bench.see(screen).wait(4)
    assert bench.wait(HOUR + 60).typed == ["continue"] and bench.events == ["limit"]


def test_opening_another_conversation_is_not_called_resumed():
    bench = Bench().see(limited()).see(idle("An answer from last week.")).wait(2 * HOUR)
    assert bench.keys == [] and "moved on" in bench.last_alert


def test_a_limit_that_returns_after_a_little_work_backs_off_and_is_alerted_once():
    bench = Bench(max_attempts=8).see(limited(START - 100))
    for attempt in range(20):
        if bench.memory.stop.verifying:
            bench.see(working(f"Line {attempt}")).see(limited(START - 100))
        bench.wait((bench.memory.due_at or bench.now) - bench.now + 1)
    assert gaps(bench) == [180, 360, 720, 1440, 2880, 3600, 3600]
    assert bench.events.count("limit") == 1 and bench.events[-1] == "held"


def test_a_limit_that_is_late_to_lift_does_not_slide_to_tomorrow():
    bench = Bench().see(limited(START - 100, evidence="resets 3pm"))
    bench.see(limited(START - 100 + 24 * HOUR, evidence="resets 3pm")).wait(200)
    assert (bench.typed, bench.events) == (["continue"] * 2, ["limit"])


def test_a_pane_that_stopped_days_ago_while_no_watcher_ran_is_told_not_woken():
    bench = Bench().see(working())
    bench.now += 150 * HOUR
    assert bench.see(limited(), last_output_at=START).wait(HOUR).keys == [] and bench.events == ["held"]


def test_probes_do_not_count_against_a_reset_that_shows_later():
    bench = Bench().see(limited(None)).wait(12 * HOUR)
    probes = len(bench.keys)
    assert bench.see(limited(bench.now + 600)).wait(661).keys[probes:] == [(12 * HOUR + 660, "continue")]


def work_through_a_limit(bench, **fields):
    """Hit a limit that resets in five hours, and go on if told to or if the agent's own wait is armed."""
    told = len(bench.typed)
    bench.see(limited(bench.now + 5 * HOUR, **fields)).wait(5 * HOUR + 61)
    if len(bench.typed) > told or fields:
        bench.see(working(f"Going on at {bench.now}.")).wait(600)


@pytest.mark.parametrize("first", [{}, {"own_wait": OwnWait.ARMED}], ids=["ours", "its own"])
def test_the_daily_cap_holds_the_next_limit_until_the_user_lifts_it(first):
    bench = Bench(max_per_day=1)
    work_through_a_limit(bench, **first)
    before = len(bench.typed)
    work_through_a_limit(bench)
    assert (len(bench.typed), bench.events) == (before, ["limit", "resumed", "limit", "held"])
    assert "the limit has reset" in bench.last_alert and "max_per_day" in bench.last_alert
    bench.ask(Ask.RESUME)
    assert bench.typed[before:] == ["continue"]


def test_the_daily_cap_counts_back_from_the_reset_and_leaves_errors_alone():
    bench = Bench(max_per_day=1)
    work_through_a_limit(bench)
    bench.see(failed()).wait(20).see(working("Past the error.")).wait(600)
    bench.see(limited(bench.now + 30 * HOUR)).wait(30 * HOUR + 61)
    assert bench.typed == ["continue"] * 3


def test_promise_3_a_capped_limit_is_told_though_it_came_straight_back():
    bench = Bench(max_per_day=1).see(limited(None)).wait(301).see(working("A bit of work.")).wait(60)
    bench.see(limited(None)).wait(48 * HOUR)
    assert bench.typed == ["continue"] and "max_per_day" in bench.last_alert


def test_raising_the_cap_lets_a_held_limit_go_on():
    bench = Bench(max_per_day=0).see(limited())
    bench.settings = replace(bench.settings, max_per_day=1)
    assert bench.see(limited()).wait(2 * HOUR).keys[0] == (HOUR + 60, "continue")


def test_with_no_cap_every_limit_of_a_weekend_is_resumed():
    bench = Bench()
    for _ in range(14):
        work_through_a_limit(bench)
    assert bench.typed == ["continue"] * 14


def test_a_held_limit_says_that_the_agents_own_wait_goes_on():
    bench = Bench(max_per_day=0).see(limited(own_wait=OwnWait.ARMED))
    assert "will not be resumed" in bench.last_alert and "own auto-continue is still armed" in bench.last_alert


def undated(reset):
    return limited(reset, evidence="weekly limit · resets 3pm", reset_undated=True)


def test_an_undated_reset_that_may_just_have_passed_is_tried_now():
    bench = Bench().see(undated(START + 24 * HOUR - 40 * 60), conversation_since=START - 5 * HOUR)
    assert bench.keys == [(0, "continue")]


def test_if_that_try_bounces_it_waits_for_the_day_that_is_printed_then():
    tomorrow = 24 * HOUR - 40 * 60
    bench = Bench().see(undated(START + tomorrow)).wait(tomorrow + 61)
    assert bench.keys == [(0, "continue"), (tomorrow + 60, "continue")]


@pytest.mark.parametrize(
    ("seen_before", "since", "ahead"),
    [(True, None, 23), (False, START - 60, 23), (False, None, 5)],
    ids=["seen as it was printed", "in a younger conversation", "nearer ahead"],
)
def test_an_undated_reset_is_not_taken_for_yesterdays(seen_before, since, ahead):
    bench = Bench().see(working()) if seen_before else Bench()
    assert bench.see(undated(START + ahead * HOUR), conversation_since=since).wait(4 * HOUR).keys == []


def test_work_that_our_escape_lets_in_is_a_resume():
    bench = Bench().see(limit_menu())
    bench.ask(Ask.RESUME_NOW)
    bench.see(limited(blocker=Blocker.BACKGROUND_AGENT)).wait(2).see(idle("The subagent is done.")).wait(1.6)
    assert (bench.typed, bench.events) == (["escape"], ["limit", "resumed"])
