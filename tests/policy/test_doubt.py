"""Promises 2 and 4, when a submit is cut off."""

import pytest

from detectors import Blocker
from tests.policy.bench import HOUR, Bench, idle, limited, working
from watcher.policy.actions import PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.inputs import Obstacle, Outcome
from watcher.policy.memory import Move

LONG = "word " * 300


def cut_off(outcome, text="back up", **observation):
    """Two prompts wait, and the first one's submit comes to `outcome`. Later moves go well."""
    bench = Bench().see(working())
    bench.queue(text)
    bench.queue("drop")
    bench.outcome = outcome
    bench.see(idle(), **observation).wait(1.6)
    bench.outcome = Outcome.DONE
    return bench


def chip(number, label="Pasted text", **fields):
    return idle(blocker=Blocker.DRAFT, draft=f"[{label} #{number}]", paste_number=number, **fields)


def test_one_in_doubt_stays_first_and_holds_the_rest_until_the_user_sends_it_again():
    bench = cut_off(None).wait(HOUR)
    bench.queue("later")
    assert bench.wait(HOUR).typed == ["back up"] and bench.statuses[1] is PromptStatus.UNSURE
    assert bench.events == ["held"] and "queue remove 1" in bench.last_alert
    assert "is sent again" in bench.ask(Ask.RESUME).text
    assert bench.wait(4).typed == ["back up", "back up", "drop", "later"]


def test_removing_it_lets_the_rest_go():
    bench = cut_off(None).wait(HOUR)
    bench.statuses[1] = PromptStatus.REMOVED
    assert bench.see(idle()).typed == ["back up", "drop"]


@pytest.mark.parametrize("meant", [lambda bench: bench.ask(Ask.PAUSE), lambda bench: bench.see(limited(None))])
def test_a_resume_that_was_meant_for_something_else_does_not_send_it_again(meant):
    bench = cut_off(None).wait(10)
    meant(bench)
    assert "stays held until you decide" in bench.ask(Ask.RESUME).text
    assert bench.statuses[1] is PromptStatus.UNSURE


def test_one_that_was_refused_goes_before_the_next_even_if_the_user_resumes_at_that_moment():
    bench = cut_off(Outcome.STRANDED)
    bench.now += 5
    bench.ask(Ask.RESUME)
    assert bench.wait(10).typed == ["back up", "back up", "drop"]


def test_our_own_chip_is_taken_back():
    bench = cut_off(Outcome.STRANDED, LONG, paste_number=1)
    bench.see(chip(1), holds_our_text=True, after_gap=True).wait(1).see(idle()).wait(10)
    assert bench.typed == [LONG, "take_back", LONG, "drop"]


@pytest.mark.parametrize(
    ("witnessed", "box"),
    [
        (1, chip(2)),
        (None, chip(1)),
        (1, chip(1, answer="It ran, and was recalled.")),
        (None, idle(blocker=Blocker.DRAFT, draft="[Pasted Content 1500 chars]")),
    ],
    ids=["another number", "never seen", "after a turn", "no number"],
)
def test_promise_2_a_chip_that_only_looks_like_ours_is_left(witnessed, box):
    bench = cut_off(Outcome.STRANDED, LONG, paste_number=witnessed)
    bench.see(box, holds_our_text=True, after_gap=True).wait(HOUR).see(idle()).wait(HOUR)
    assert bench.typed == [LONG] and bench.statuses[1] is PromptStatus.UNSURE


def test_text_that_left_the_box_while_nobody_looked_is_in_doubt():
    bench = cut_off(Outcome.STRANDED).see(idle(), after_gap=True).wait(HOUR)
    assert bench.typed == ["back up"] and bench.statuses[1] is PromptStatus.UNSURE


def test_one_whose_take_back_was_cut_off_is_sent():
    bench = cut_off(Outcome.STRANDED)
    bench.memory.keys.keystroke.move = Move.TAKE_BACK
    assert bench.see(idle(), after_gap=True, outcome=Outcome.UNSURE).see(idle()).wait(20).typed[1:] == [
        "back up",
        "drop",
    ]


def test_an_enter_that_a_slow_agent_takes_after_the_take_back_is_not_doubled():
    bench = cut_off(Outcome.UNSURE).see(idle(blocker=Blocker.DRAFT), holds_our_text=True).wait(1)
    bench.see(working(), capture="❯ back up").wait(5).see(idle("Backed up.")).wait(20)
    assert bench.typed == ["back up", "take_back", "drop"]


def test_promise_3_a_lone_prompt_that_is_stranded_out_of_reach_is_told():
    bench = Bench().see(idle()).wait(5)
    bench.outcome = Outcome.STRANDED
    bench.queue("deploy")
    bench.see(idle(blocker=Blocker.DRAFT), holds_our_text=True, obstacle=Obstacle.COPY_MODE).wait(HOUR)
    assert "the queue is held" in bench.last_alert and "copy mode" in bench.last_alert


def test_work_that_is_not_seen_to_be_our_prompts_does_not_count_as_its_arrival():
    bench = cut_off(Outcome.UNSURE).see(idle("It is 5 o'clock."), capture="❯ what time is it?", after_gap=True)
    assert bench.wait(HOUR).typed == ["back up"] and bench.statuses[1] is PromptStatus.UNSURE


def test_text_that_the_user_sent_and_recalled_is_left_even_if_the_answer_is_the_same():
    box = idle(blocker=Blocker.DRAFT, draft="back up", box_row="❯\xa0back up")
    bench = cut_off(Outcome.STRANDED).see(box, capture="❯ back up\n❯\xa0back up", holds_our_text=True, after_gap=True)
    assert bench.wait(HOUR).typed == ["back up"]


def test_a_box_that_pushes_the_answers_top_out_of_view_is_still_ours():
    box = idle("ne.", blocker=Blocker.DRAFT, draft="back up", box_row="❯\xa0back up")
    bench = cut_off(Outcome.STRANDED).see(box, capture="ne.\n❯\xa0back up", holds_our_text=True, after_gap=True)
    assert bench.wait(1).typed == ["back up", "take_back"]


def test_a_message_from_the_phone_does_not_pass_one_in_doubt():
    bench = cut_off(None).wait(10)
    bench.ask(Ask.PAUSE)
    bench.queue("and then", rush_until=bench.now + 5)
    assert bench.typed == ["back up"]
