"""How a turn ends, and which prompt may follow it."""

from dataclasses import replace

import pytest

from detectors import Blocker, Newest
from tests.policy.bench import (
    CLEARED,
    HIDDEN,
    INTERRUPTED,
    PAST,
    START,
    UNREADABLE,
    Bench,
    failed,
    idle,
    limited,
    working,
)
from watcher.policy.actions import MarkPrompt, PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.inputs import Outcome, Recorded


def running(**prompt):
    return Bench().see(idle("Earlier.")).having("first", **prompt).wait(2).see(working())


@pytest.mark.parametrize(
    ("wants_answer", "as_written", "answer"),
    [(False, "key abc", "key abc"), (False, "", "key ***"), (True, "key abc", "key ***"), (None, "key abc", "key ***")],
)
def test_promise_5_only_a_job_gets_the_answer_unmasked(wants_answer, as_written, answer):
    bench = running(wants_answer=wants_answer).see(idle("key ***", answer_as_written=as_written)).wait(2)
    assert bench.of(MarkPrompt)[-1] == MarkPrompt(1, PromptStatus.FINISHED, answer)


@pytest.mark.parametrize(("at", "kept"), [(START + 100, "The start. The end."), (START - 3600, "The end.")])
def test_a_job_gets_the_whole_answer_if_its_own_turn_is_recorded(at, kept):
    recorded = Recorded(Newest.OUTPUT, at, answer="The start. The end.")
    bench = running(wants_answer=False).wait(100).see(idle("The end."), recorded=recorded).wait(2)
    assert bench.of(MarkPrompt)[-1] == MarkPrompt(1, PromptStatus.FINISHED, kept)


@pytest.mark.parametrize(
    ("prompts", "ask", "follows"), [(["a"], Ask.UNPAUSE, True), (["a"], Ask.PAUSE, False), ([], Ask.UNPAUSE, False)]
)
def test_the_end_of_a_turn_says_whether_a_prompt_follows(prompts, ask, follows):
    bench = Bench().see(working()).having(*prompts).after(ask).wait(100).see(idle()).wait(2)
    assert ("The next queued prompt follows." in bench.last_alert) is follows


def test_a_turn_that_ends_under_the_users_hands_is_not_announced():
    assert Bench().see(working()).wait(100).see(idle(), last_key_at=START + 100).wait(60).events == []


def test_a_draft_below_a_new_answer_does_not_make_it_an_interruption():
    assert running().see(idle("New.", blocker=Blocker.DRAFT)).wait(2).statuses[1] is PromptStatus.FINISHED


def test_an_interruption_counts_though_the_spinner_outlasted_it():
    bench = running().see(working(newest=Newest.INTERRUPTION)).see(INTERRUPTED).wait(2)
    assert bench.statuses[1] is PromptStatus.INTERRUPTED


def test_an_interruption_holds_only_what_was_queued_before_it():
    bench = Bench().see(idle(blocker=Blocker.DRAFT)).having("before").see(INTERRUPTED).having("after")
    assert bench.wait(5).typed == ["after"]


def test_an_interruption_during_a_limit_holds_the_queue_however_briefly_it_shows():
    bench = Bench().see(limited()).having("a").see(INTERRUPTED).see(working("New.")).see(idle("New."))
    assert bench.wait(5).typed == []


def test_an_interruption_holds_a_prompt_that_was_being_typed():
    bench = Bench().moves_end(Outcome.STRANDED).see(idle()).having("a").wait(2).moves_end(Outcome.DONE)
    bench.see(replace(INTERRUPTED, blocker=Blocker.DRAFT), holds_our_text=True).wait(1).see(INTERRUPTED)
    assert bench.wait(60).typed == ["a", "take_back"]


def test_the_users_own_turns_leave_no_mark_in_the_queue():
    assert Bench().see(working()).see(INTERRUPTED).statuses == {}
    bench = Bench().see(working()).see(failed()).having("a", rush_until=START + 5).wait(2)
    assert bench.statuses == {1: PromptStatus.SUBMITTED}


def test_an_agent_that_is_slow_to_start_has_half_a_minute():
    bench = Bench().see(idle()).having("a", "b").wait(2).see(idle("", newest=Newest.PROMPT))
    assert bench.wait(31).keys == [(1.5, "a"), (32, "b")]


def test_a_prompt_waits_for_a_screen_that_has_stopped_changing():
    assert Bench().see(CLEARED).having("a").wait(1).see(idle()).wait(2).keys == [(2.5, "a")]


@pytest.mark.parametrize(
    ("make", "text", "goes"),
    [
        (lambda bench: bench.see(idle()).after(Ask.PAUSE), "a", True),
        (lambda bench: bench.see(failed()), "a", True),
        (lambda bench: bench.see(limited()), "a", False),
        (lambda bench: bench.see(limited()), "/model", True),
        (lambda bench: bench.see(limited()).after(Ask.DECLINE), "a", True),
        (lambda bench: bench.see(working(blocker=None)), "a", False),
        (lambda bench: bench.see(replace(UNREADABLE, blocker=None)), "a", False),
    ],
    ids=["paused", "an error", "a limit", "a command at a limit", "a held limit", "working", "unreadable"],
)
def test_text_that_its_sender_waits_on_skips_the_wait_where_it_can_be_of_use(make, text, goes):
    assert make(Bench()).having(text, rush_until=START + 5).wait(2).keys == [(1.5, text)] * goes


def test_a_prompt_that_replaces_a_failed_one_marks_it_interrupted():
    bench = running().see(failed()).having("second", rush_until=START + 10).wait(2)
    assert bench.statuses == {1: PromptStatus.INTERRUPTED, 2: PromptStatus.SUBMITTED}


def test_a_prompt_that_is_continued_after_an_error_finishes():
    assert running().see(failed()).wait(15).see(idle("New.")).wait(5).statuses == {1: PromptStatus.FINISHED}


def test_promise_4_a_command_in_doubt_is_not_sent_again_while_its_sender_waits():
    assert Bench().moves_end(None).see(idle()).having("/compact", rush_until=START + 60).wait(60).typed == ["/compact"]


@pytest.mark.parametrize(("between", "seconds", "told"), [(working(), 10, True), (HIDDEN, 1, True), (HIDDEN, 2, False)])
def test_the_agents_own_queued_input_is_followed_until_it_runs_or_the_agent_rests(between, seconds, told):
    bench = Bench().see(working(own_queue=1)).see(replace(between, scrolled=True)).wait(seconds)
    assert ("held" in bench.see(working("a", earlier_stop="error\n> commit")).events) is told


def test_a_failed_prompt_does_not_get_the_answer_of_an_unconfirmed_one_after_it():
    bench = running().see(failed()).wait(2).moves_end(Outcome.UNSURE).having("second", rush_until=START + 10)
    bench.see(idle("New."), capture="❯ second").wait(10)
    assert bench.statuses == {1: PromptStatus.INTERRUPTED, 2: PromptStatus.FINISHED}


def test_work_after_an_unconfirmed_continue_is_not_taken_for_the_agents_own_queue():
    bounced = {"earlier_stop": "limit\n> commit"}
    bench = Bench().moves_end(Outcome.UNSURE).see(working(own_queue=1)).see(limited(PAST, **bounced))
    assert bench.see(working("Committed.", **bounced)).events == ["limit", "resumed"]
