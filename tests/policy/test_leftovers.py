"""Promises 2 and 4: what became of text whose submit was not confirmed."""

from dataclasses import replace

import pytest

from detectors import Blocker, Newest
from tests.policy.bench import (
    CLEARED,
    GONE,
    HIDDEN,
    PAST,
    Bench,
    dialog,
    idle,
    limited,
    working,
)
from watcher.policy.actions import MarkPrompt, Press, PromptStatus
from watcher.policy.inputs import Departure, Gone, Obstacle, Outcome
from watcher.store.records import to_json

QUEUED, TYPING, SUBMITTED, UNSURE = (
    PromptStatus.QUEUED,
    PromptStatus.TYPING,
    PromptStatus.SUBMITTED,
    PromptStatus.UNSURE,
)
ECHO = "❯ deploy"
IN_BOX = idle(blocker=Blocker.DRAFT, draft="deploy")
SUSPENDED = Departure(Gone.SUSPENDED)


def pasted(outcome, over=None, **observation):
    """The submit has just come to `outcome`. Later moves go well."""
    bench = Bench().see(over or idle(), **observation).wait(2)
    return bench.moves_end(outcome).having("deploy").moves_end(Outcome.DONE)


def fate(bench):
    """The first thing that became of the prompt; TYPING while that is open."""
    return next((mark.status for mark in bench.of(MarkPrompt) if mark.status is not TYPING), TYPING)


def test_only_the_paste_is_logged_against_the_prompt():
    bench = pasted(Outcome.STRANDED).see(IN_BOX, holds_our_text=True).wait(1)
    assert [press.prompt_id for press in bench.of(Press)] == [1, None]


@pytest.mark.parametrize(
    ("outcome", "reading", "capture", "at_once", "in_the_end"),
    [
        (Outcome.UNSURE, working(), ECHO, SUBMITTED, SUBMITTED),
        (Outcome.UNSURE, idle("Deployed."), ECHO, TYPING, SUBMITTED),
        (Outcome.UNSURE, working(draft="deploy"), ECHO, TYPING, TYPING),
        (Outcome.UNSURE, working(), "", TYPING, TYPING),
        (Outcome.STRANDED, working(), ECHO, TYPING, TYPING),
        (Outcome.STRANDED, idle("Deployed."), ECHO, TYPING, UNSURE),
        (Outcome.STRANDED, idle(), "", TYPING, QUEUED),
        (Outcome.STRANDED, HIDDEN, "", TYPING, QUEUED),
        (Outcome.STRANDED, idle("Earlier. Done."), "", TYPING, QUEUED),
        (Outcome.STRANDED, idle(newest=Newest.PROMPT), "", TYPING, UNSURE),
        (Outcome.STRANDED, idle(blocker=Blocker.DRAFT), "", TYPING, UNSURE),
        (Outcome.STRANDED, idle(blocker=Blocker.MAYBE_DRAFT), "", TYPING, UNSURE),
    ],
)
def test_a_prompt_has_gone_only_if_entered_and_shown_and_is_sent_again_only_if_it_left_no_trace(
    outcome, reading, capture, at_once, in_the_end
):
    bench = pasted(outcome).see(reading, capture=capture)
    assert (fate(bench), fate(bench.wait(3))) == (at_once, in_the_end)


def test_a_first_answer_is_a_trace_and_one_that_was_only_hidden_is_not():
    assert fate(pasted(Outcome.STRANDED, idle("")).see(idle("Deployed.")).wait(3)) is UNSURE
    assert fate(pasted(Outcome.STRANDED, HIDDEN).see(idle()).wait(3)) is QUEUED


@pytest.mark.parametrize(
    ("reading", "ours"),
    [
        (working(newest=Newest.HIDDEN), False),
        (idle(blocker=Blocker.DRAFT), False),
        (idle(blocker=Blocker.MAYBE_DRAFT), True),
    ],
    ids=["a spinner", "a draft", "our text"],
)
def test_what_showed_for_a_moment_leaves_a_stranded_prompt_in_doubt(reading, ours):
    assert fate(pasted(Outcome.STRANDED).see(reading, holds_our_text=ours).see(idle()).wait(3)) is UNSURE


def test_the_same_prompt_from_earlier_on_the_screen_proves_nothing():
    assert fate(pasted(Outcome.UNSURE, capture=ECHO).wait(3)) is UNSURE


def test_a_prompt_that_was_shown_has_gone_though_it_scrolls_away():
    assert fate(pasted(Outcome.UNSURE).see(idle(), capture=ECHO).see(idle("Deployed.")).wait(3)) is SUBMITTED


def test_a_prompt_that_shows_both_above_the_box_and_in_it_is_in_doubt():
    bench = pasted(Outcome.UNSURE).see(IN_BOX, capture=ECHO, holds_our_text=True, after_gap=True)
    assert fate(bench.wait(3)) is UNSURE


def test_promise_2_text_that_left_the_box_and_came_back_is_the_users():
    bench = pasted(Outcome.STRANDED).see(IN_BOX, holds_our_text=True).see(idle()).see(IN_BOX, holds_our_text=True)
    assert bench.wait(10).typed == ["deploy"]


def test_work_that_we_watched_around_our_text_does_not_make_it_the_users():
    bench = pasted(Outcome.STRANDED).see(replace(IN_BOX, answer="A subagent is done."), holds_our_text=True)
    assert bench.wait(1).typed == ["deploy", "take_back"]


def test_nothing_is_concluded_while_the_agent_has_not_read_its_keys():
    bench = pasted(Outcome.STRANDED).see(idle(), input_unread=True).wait(60)
    assert (fate(bench), fate(bench.see(idle()).wait(3))) == (TYPING, QUEUED)


@pytest.mark.parametrize(
    ("reading", "observation", "status"),
    [
        (GONE, {}, QUEUED),
        (CLEARED, {"new_process": True}, QUEUED),
        (GONE, {"departure": SUSPENDED}, TYPING),
        (IN_BOX, {"new_process": True, "holds_our_text": True}, UNSURE),
    ],
    ids=["quit", "replaced", "suspended", "in another's box"],
)
def test_stranded_text_goes_with_the_process_that_held_it(reading, observation, status):
    assert fate(pasted(Outcome.STRANDED).see(reading, **observation)) is status


def test_a_prompt_that_was_entered_and_taken_back_is_sent_again_once_nothing_came_of_it():
    bench = pasted(Outcome.UNSURE).see(IN_BOX, holds_our_text=True)
    bench.after_move = idle()
    assert (bench.wait(1).typed, fate(bench)) == (["deploy", "take_back"], TYPING)
    assert fate(bench.wait(3)) is QUEUED


def test_a_take_back_that_keeps_being_refused_is_tried_ever_more_rarely():
    bench = pasted(Outcome.STRANDED).moves_end(Outcome.REFUSED).see(IN_BOX, holds_our_text=True).wait(20)
    assert [at for at, _ in bench.keys] == [2, 3, 4, 6, 10, 18] and fate(bench) is TYPING


def test_a_take_back_that_works_adds_no_back_off():
    bench = pasted(Outcome.UNSURE).see(IN_BOX, holds_our_text=True).wait(4)
    assert [at for at, _ in bench.keys] == [2, 3, 4, 5, 6]


def test_a_stranded_continue_is_neither_an_attempt_nor_the_users_draft():
    bench = Bench().moves_end(Outcome.STRANDED).see(limited(PAST))
    assert bench.see(limited(PAST, blocker=Blocker.DRAFT), holds_our_text=True).why == "will resume after the reset"
    assert bench.moves_end(Outcome.DONE).see(limited(PAST)).wait(5).keys == [(0, "continue"), (4, "continue")]


@pytest.mark.parametrize(("between", "again_at"), [(limited(PAST), 5), (working(), 184)], ids=["nothing", "work"])
def test_a_continue_that_was_entered_and_taken_back_is_an_attempt_only_if_something_came_of_it(between, again_at):
    bench = Bench().moves_end(Outcome.UNSURE).see(limited(PAST)).moves_end(Outcome.DONE)
    bench.see(limited(PAST, blocker=Blocker.DRAFT), holds_our_text=True)
    bench.after_move = between
    assert bench.wait(1).see(limited(PAST)).wait(200).keys[:3] == [
        (0, "continue"),
        (1, "take_back"),
        (again_at, "continue"),
    ]


def test_a_stranded_continue_is_not_a_queued_prompt():
    bench = Bench().moves_end(Outcome.STRANDED).see(limited(PAST))
    bench.see(replace(CLEARED, blocker=Blocker.DRAFT), holds_our_text=True, obstacle=Obstacle.COPY_MODE)
    assert "queue" not in bench.wait(60).last_alert


def test_promise_2_nothing_is_taken_back_from_the_shell_over_a_suspended_agent():
    assert pasted(Outcome.STRANDED).see(GONE, departure=SUSPENDED, holds_our_text=True).wait(60).typed == ["deploy"]


class CheckedForPurity(Bench):
    def decide(self, **extra):
        memory, stored = self.memory, to_json(self.memory)
        super().decide(**extra)
        assert to_json(memory) == stored


def test_a_decision_that_cannot_be_stored_has_changed_nothing():
    bench = CheckedForPurity().see(working()).see(working(own_queue=1)).see(dialog()).wait(5)
    bench.moves_end(Outcome.UNSURE).see(limited(PAST)).wait(10)
