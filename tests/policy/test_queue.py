import pytest

from detectors import Blocker, Newest
from tests.policy.bench import (
    CLEARED,
    HOUR,
    INTERRUPTED,
    START,
    Bench,
    dialog,
    failed,
    idle,
    limited,
    login_needed,
    working,
)
from watcher.policy.actions import PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.inputs import Outcome


def with_queue(reading, *texts):
    bench = Bench().see(reading).wait(5)
    for text in texts:
        bench.queue(text)
    return bench


def test_prompts_go_in_order_one_to_a_finished_turn():
    bench = with_queue(working(), "first", "second").wait(100)
    assert bench.typed == []
    assert bench.see(idle()).wait(2).see(working()).wait(100).typed == ["first"]
    assert bench.see(idle("One done.")).wait(2).typed == ["first", "second"]
    assert list(bench.statuses.values()) == [PromptStatus.FINISHED, PromptStatus.SUBMITTED]


@pytest.mark.parametrize("reading", [dialog(), idle(blocker=Blocker.DRAFT), login_needed()])
def test_prompts_wait_through_dialogs_and_drafts_and_that_is_told(reading):
    bench = with_queue(reading, "next").wait(HOUR)
    assert bench.typed == [] and len(bench.events) == 1
    assert bench.see(idle()).wait(2).typed == ["next"]


def test_after_a_limit_the_interrupted_work_goes_first():
    bench = with_queue(limited(), "next").wait(HOUR + 56).see(working("Going on.")).wait(30)
    assert bench.typed == ["continue"]
    assert bench.see(idle()).wait(2).typed == ["continue", "next"]


@pytest.mark.parametrize("interruption", [INTERRUPTED, idle("Earlier.", blocker=Blocker.DRAFT)])
def test_the_queue_does_not_run_on_after_the_user_interrupts(interruption):
    bench = Bench().see(idle("Earlier.")).wait(5).see(working())
    bench.queue("old")
    bench.see(interruption).wait(10).see(idle("Earlier.")).wait(HOUR)
    assert bench.typed == [] and "interrupted" in bench.last_alert
    bench.queue("do this instead")
    assert bench.see(idle("Did that.")).wait(HOUR).typed == ["do this instead"]
    bench.ask(Ask.RESUME)
    assert bench.typed == ["do this instead", "old"]


def test_the_owners_command_passes_the_queue_on_a_full_context():
    bench = with_queue(login_needed(), "stored")
    bench.queue("/compact", rush_until=bench.now + 5)
    assert bench.typed == ["/compact"]


def test_a_prompt_from_the_phone_has_its_answer_told_however_short_the_turn():
    bench = Bench().see(idle()).wait(5)
    bench.queue("status?", wants_answer=True)
    assert bench.see(idle("All good.")).wait(5).events == ["finished"]


def test_a_jobs_turn_is_left_to_the_job_to_report_however_long():
    bench = Bench().see(idle()).wait(5)
    bench.queue("heartbeat", wants_answer=False)
    assert bench.see(working()).wait(600).see(idle("OK")).wait(5).events == []


def test_stranded_text_is_taken_back_and_tried_again():
    bench = Bench().see(idle()).wait(5)
    bench.outcome = Outcome.STRANDED
    bench.queue("next")
    bench.outcome = Outcome.DONE
    assert bench.see(dialog()).wait(60).typed == ["next"]
    bench.see(idle(blocker=Blocker.DRAFT), holds_our_text=True).see(idle()).wait(3)
    assert bench.typed == ["next", "take_back", "next"]


def test_a_dialog_can_be_dismissed_over_stranded_text():
    bench = Bench().see(idle()).wait(5)
    bench.outcome = Outcome.STRANDED
    bench.queue("next")
    bench.outcome = Outcome.DONE
    assert bench.see(dialog()).ask(Ask.DISMISS).done


def test_promise_4_a_prompt_in_doubt_after_a_crash_is_told_and_not_sent_twice():
    bench = Bench().see(idle()).wait(5)
    bench.outcome = None
    number = bench.queue("deploy")
    assert bench.wait(HOUR).typed == ["deploy"]
    assert bench.statuses[number] is PromptStatus.UNSURE and "may not have been submitted" in bench.last_alert


def test_promise_4_a_continue_in_doubt_after_a_crash_counts_as_sent():
    bench = Bench()
    bench.outcome = None
    assert bench.see(limited(START - 100)).wait(170).typed == ["continue"]


def test_a_guard_that_keeps_refusing_is_told_and_tried_ever_more_rarely():
    bench = Bench()
    bench.outcome = Outcome.REFUSED
    bench.see(limited(START - 100)).wait(HOUR)
    assert len(bench.keys) < 20 and "could not be submitted" in bench.last_alert


def test_the_queue_does_not_run_on_work_that_an_error_left_unfinished():
    assert with_queue(failed(), "next").wait(HOUR).typed.count("next") == 0


def test_the_queue_does_not_run_into_a_conversation_that_was_cleared_during_a_limit():
    bench = with_queue(idle(), "migrate", "drop the old tables").see(limited()).see(CLEARED).wait(2 * HOUR)
    assert bench.typed == ["migrate"] and bench.statuses[1] is PromptStatus.INTERRUPTED
    assert "finished" not in bench.events


def test_a_turn_that_ends_behind_a_scrolled_view_is_told_and_not_taken_for_finished():
    bench = with_queue(working(), "next").wait(600).see(idle("", newest=Newest.HIDDEN, scrolled=True)).wait(HOUR)
    assert (bench.typed, bench.events) == ([], ["held"])
    assert bench.see(failed()).wait(16).typed == ["continue"]


def test_promise_4_stranded_text_that_the_user_sends_is_not_sent_again():
    bench = Bench().see(idle()).wait(5)
    bench.outcome = Outcome.STRANDED
    bench.queue("deploy")
    bench.see(dialog()).wait(5).see(working()).wait(5).see(idle()).wait(HOUR)
    assert bench.typed == ["deploy"] and "may not have been submitted" in bench.last_alert


@pytest.mark.parametrize("outcome", [Outcome.REFUSED, Outcome.STRANDED])
def test_a_lone_prompt_that_keeps_failing_is_alerted_once(outcome):
    bench = Bench().moves_end(outcome).see(idle()).having("a").wait(HOUR)
    assert len(bench.typed) > 8 and (len(bench.alerts), bench.settled) == (1, [])


def test_a_lone_prompt_that_cannot_be_taken_back_is_not_called_passed_at_each_try():
    bench = Bench().moves_end(Outcome.STRANDED).see(idle()).having("a").wait(1.6).moves_end(Outcome.REFUSED)
    bench.see(idle(blocker=Blocker.DRAFT), holds_our_text=True).wait(HOUR)
    assert bench.typed.count("take_back") > 8 and len(bench.alerts) <= 2
