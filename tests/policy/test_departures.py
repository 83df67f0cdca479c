import pytest

from detectors import Newest
from tests.policy.bench import (
    CLEARED,
    GONE,
    HOUR,
    INTERRUPTED,
    START,
    Bench,
    crash,
    idle,
    limited,
    until_restart,
    working,
)
from watcher.policy.actions import Restart
from watcher.policy.asks import Ask
from watcher.policy.inputs import Departure, Gone, Observation


def test_an_agent_that_was_quit_at_rest_stays_quit_and_nobody_is_told():
    bench = Bench().see(idle()).wait(5).see(GONE, departure=Departure(Gone.QUIT)).wait(HOUR)
    assert (bench.events, bench.of(Restart)) == ([], [])


def test_an_agent_that_leaves_work_unfinished_is_alerted():
    assert Bench().see(working()).see(GONE).wait(HOUR).events == ["gone"]


def test_a_crash_in_a_session_that_is_not_ours_is_alerted_and_left():
    bench = crash(Bench().see(idle()), 1, restartable=False).wait(HOUR)
    assert (bench.events, bench.of(Restart)) == (["gone"], [])


def test_restarts_back_off_fall_back_to_a_fresh_start_and_end_with_an_alert():
    bench = Bench(max_restarts=3).see(idle())
    for run in range(1, 5):
        until_restart(crash(bench, run))
    times = [at - START for at, action in bench.log if isinstance(action, Restart)]
    assert times == [5, 15, 35]
    assert [restart.afresh for restart in bench.of(Restart)] == [False, True, True]
    assert bench.events == ["gone", "gone"] and "after 3 restarts" in bench.last_alert
    crash(bench, 4).ask(Ask.RESUME)
    assert len(bench.wait(10).of(Restart)) == 4


def test_an_agent_that_came_up_is_reopened_again_after_its_next_crash():
    bench = until_restart(crash(Bench().see(idle()), 1)).see(idle(), new_process=True).wait(10)
    assert until_restart(crash(bench, 2)).of(Restart) == [Restart(afresh=False)] * 2


def test_a_pending_resume_carries_over_even_into_a_fresh_conversation():
    bench = until_restart(crash(Bench().see(limited()), 1)).see(CLEARED, new_process=True).wait(HOUR + 60)
    assert bench.keys == [(HOUR + 60, "continue")]


def test_a_turn_that_a_crash_cut_off_is_continued_and_its_queue_goes_on():
    bench = Bench().see(working("Half way."))
    bench.queue("next")
    until_restart(crash(bench, 1)).see(INTERRUPTED, new_process=True).wait(20)
    assert bench.see(idle("All done.")).wait(5).typed == ["continue", "next"]


def test_a_fresh_agent_that_the_user_starts_is_not_told_to_continue():
    bench = Bench().see(limited()).see(GONE).wait(60).see(CLEARED, new_process=True).wait(2 * HOUR)
    assert bench.keys == []


def test_prompts_queued_for_one_project_are_held_from_another_in_the_same_pane():
    bench = Bench().see(working())
    bench.queue("delete the old migrations")
    bench.see(GONE).see(CLEARED, new_process=True, other_project=True).wait(HOUR)
    assert bench.keys == [] and "queue is held" in bench.last_alert


def test_a_stop_does_not_pass_to_another_project():
    bench = Bench().see(limited()).see(GONE).see(idle("", newest=Newest.HIDDEN), new_process=True, other_project=True)
    assert bench.wait(2 * HOUR).keys == []


def test_in_a_fresh_conversation_the_boot_prompt_takes_the_place_of_continue():
    bench = until_restart(crash(Bench().see(limited()), 1))
    bench.queue("read TASK.md", boots=True)
    bench.see(CLEARED, new_process=True).wait(HOUR + 60).see(working("Reading.")).see(idle()).wait(HOUR)
    assert bench.keys == [(HOUR + 60, "read TASK.md")] and "resumed" in bench.events


def test_promise_3_a_started_session_in_which_no_agent_is_found_is_alerted():
    bench = Bench().see(GONE, departure=Departure(Gone.STARTING))
    assert (bench.wait(30).events, bench.wait(HOUR).events) == ([], ["gone"])


@pytest.mark.parametrize("last", [idle(), limited()], ids=["quit", "quit at a limit"])
def test_a_new_sessions_boot_prompt_goes_however_long_ago_the_last_one_ended(last):
    bench = Bench().see(last).see(GONE).wait(50 * HOUR)
    bench.queue("old")
    bench.queue("boot", boots=True)
    assert bench.see(CLEARED, new_process=True).wait(60).typed == ["boot"]


def test_an_agent_that_leaves_a_stop_and_a_queue_is_alerted_with_both():
    assert "2 queued prompts" in Bench().see(limited()).having("a", "b").see(GONE).wait(60).last_alert


def test_nothing_can_be_typed_to_an_agent_that_is_gone_because_it_is_gone():
    departure = Departure(Gone.SUSPENDED)
    assert Observation(GONE, departure=departure).blocker == departure.reason


def test_an_agent_that_leaves_only_a_queue_is_alerted_with_that():
    assert "2 queued prompts" in Bench().see(idle()).after(Ask.PAUSE).having("a", "b").see(GONE).wait(60).last_alert
