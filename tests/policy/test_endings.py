"""What is said of a finished turn, and the queue after one that ends in a question."""

from dataclasses import replace

import pytest

from detectors import Newest
from tests.policy.bench import HIDDEN, HOUR, INTERRUPTED, START, Bench, dialog, idle, working
from watcher.policy.actions import Alert, Event, PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.endings import ends_in_a_question
from watcher.policy.inputs import Recorded, Tasks

REVIEW = "\n".join(["DO NOT MERGE", *(f"{number}. A point about the code" for number in range(1, 41))])


def recorded(answer="", at=START + 100, newest=Newest.OUTPUT, **fields):
    return Recorded(newest, at, answer=answer, **{"prompt": "review it\nplease", "prompt_at": START - 1} | fields)


def finishes(answer="40. A point about the code", **fields):
    return Bench().see(working()).wait(100).see(idle(answer), **fields).wait(2)


def test_the_alert_names_the_prompt_and_gives_the_start_the_end_and_the_tasks():
    bench = finishes(recorded=recorded(REVIEW), tasks=Tasks(2, 5, "Docs"))
    assert "Prompt: review it\n" in bench.last_alert and "2 of 5" in bench.last_alert
    assert bench.last_quote.startswith("DO NOT MERGE") and bench.last_quote.endswith("40. A point about the code")
    assert len(bench.last_quote) < 700 and bench.buttons == ["answer", "screen"]
    assert bench.notes == ["finished: review it → DO NOT MERGE"]


def test_a_transcript_that_ends_before_the_turn_began_is_not_quoted():
    bench = finishes("The new answer.", recorded=recorded("An old answer.", at=START - 50, prompt_at=START - 60))
    assert bench.last_quote == "The new answer." and "Prompt" not in bench.last_alert


def test_a_long_turn_keeps_the_prompt_that_began_it():
    bench = Bench().see(working(), recorded=recorded(at=START, busy=True)).wait(100)
    bench.see(idle(), recorded=recorded("Done.", prompt="continue", prompt_at=START + 50)).wait(2)
    assert "Prompt: review it" in bench.last_alert


def test_a_turn_with_no_prompt_is_not_named_after_the_one_before():
    bench = finishes(recorded=recorded("Done."))
    bench.see(working(), recorded=recorded("Done.", busy=True)).wait(100).see(idle("It ran.")).wait(2)
    assert bench.last_quote == "It ran." and "Prompt" not in bench.last_alert


def test_a_turn_that_ran_on_into_a_waiting_message_is_named_after_that():
    bench = Bench().see(replace(working(), own_queue=1), recorded=recorded(at=START, busy=True)).wait(100)
    bench.see(idle(), recorded=recorded("Done.", prompt="and the docs", prompt_at=START + 50)).wait(2)
    assert "Prompt: and the docs" in bench.last_alert


def test_secrets_are_masked_in_what_is_stored_of_a_turn():
    words = "use password=hunter22222 now"
    assert "hunter" not in finishes(recorded=recorded(words, prompt=words)).notes[0]


@pytest.mark.parametrize("after", [INTERRUPTED, HIDDEN])
def test_a_dismissed_dialog_sends_no_empty_finished(after):
    bench = Bench().see(working()).wait(100).see(dialog()).wait(10).after(Ask.DISMISS).see(after).wait(HOUR)
    assert bench.events == ["input"]


def test_a_turn_that_was_compacted_by_hand_did_not_finish_and_the_queue_goes_on():
    bench = Bench().see(idle()).having("first", "second").wait(2).see(working()).wait(100)
    bench.see(idle(""), recorded=recorded(newest=Newest.STOP)).wait(5)
    assert bench.statuses[1] is PromptStatus.INTERRUPTED and bench.typed == ["first", "second"] and not bench.events


@pytest.mark.parametrize(
    ("answer", "asks"),
    [
        ("Done.\n\nShall I push it?", True),
        ("**Want me to go on?**\n", True),
        ("Should I merge? Let me know.", True),
        ("Which do you prefer?\n\n1. SQLite\n   - small\n2. Postgres", True),
        ("要继续吗？", True),
        ("Je continue ?", True),
        ("Why did it fail?\n\nThe path was wrong.", False),
        ("It is at https://example.com/?page=2", False),
        ("I used `a ? b : c` and `colou?`", False),
        ('The dialog now says "Sure?"', False),
        ("```\nSELECT * FROM t WHERE id = ?\n```", False),
        ("", False),
    ],
)
def test_whether_an_answer_ends_in_a_question(answer, asks):
    assert ends_in_a_question(answer) is asks
    assert not answer or ("ends in a question" in finishes(answer).last_alert) is asks


def after_a_question(**settings):
    bench = Bench(**settings).see(idle()).having("first", "second").wait(2)
    return bench.see(working()).see(idle("Shall I push it?")).wait(60)


def test_by_default_the_queue_goes_on_after_a_question():
    assert after_a_question().typed == ["first", "second"]


def test_the_setting_holds_the_queue_until_the_reply_has_had_its_turn():
    bench = after_a_question(hold_on_question=True)
    assert bench.typed == ["first"] and "has had no reply" in bench.last_alert
    assert bench.last_quote == "Shall I push it?"
    bench.having("yes").see(working()).see(idle("To main?")).wait(60)
    bench.see(working()).see(idle("Pushed.")).wait(5)
    assert bench.typed == ["first", "yes", "second"]


def test_resume_lets_it_go_and_an_interrupted_reply_does_not():
    assert after_a_question(hold_on_question=True).after(Ask.RESUME).typed == ["first", "second"]
    bench = after_a_question(hold_on_question=True).see(working()).see(INTERRUPTED).wait(5)
    assert bench.see(working()).see(idle("Other work.")).wait(60).typed == ["first"]


def test_a_reply_that_has_its_answer_is_not_said_to_hold_the_queue():
    bench = after_a_question(hold_on_question=True, alert_delay=0).see(working()).see(idle("Pushed.")).wait(5)
    assert bench.events.count("held") == 1


def test_neither_a_job_nor_the_end_of_a_background_task_is_a_reply():
    bench = after_a_question(hold_on_question=True).having("nightly", source="job review").wait(60)
    woken = recorded("Built.", at=bench.now, prompt_at=bench.now, woke_by_itself=True)
    assert bench.see(working()).see(idle("Built."), recorded=woken).wait(60).typed == ["first"]
    assert bench.having("yes").see(working()).see(idle("Pushed.")).wait(5).typed[:3] == ["first", "yes", "second"]


def test_the_finished_alert_says_that_the_queue_waits_for_the_reply():
    assert "The queue waits for your reply" in after_a_question(hold_on_question=True, finished_after=0).alerts[0]


def test_a_question_holds_nothing_that_is_queued_after_it():
    bench = Bench(hold_on_question=True, finished_after=0).see(working()).see(idle("Push it?")).wait(5)
    assert "waits for your reply" not in bench.last_alert and bench.having("later", source="job x").typed == ["later"]


@pytest.mark.parametrize(
    ("prompt", "screen", "record"),
    [
        ("/compact", idle(""), recorded(newest=Newest.STOP)),
        ("first", idle("Done."), recorded(newest=Newest.STOP)),
        ("first", idle(""), recorded(newest=Newest.STOP, at=START - 100)),
        ("first", idle(""), recorded()),
    ],
    ids=["the command itself", "an answer shows", "an earlier stop", "no stop"],
)
def test_other_turns_finish_whatever_stop_the_transcript_ends_in(prompt, screen, record):
    bench = Bench().see(idle()).having(prompt).wait(2).see(working()).see(screen, recorded=record).wait(5)
    assert bench.statuses[1] is PromptStatus.FINISHED


@pytest.mark.parametrize(("finished_after", "repeats"), [(0, Event.FINISHED), (3600, None)])
def test_a_queue_held_by_a_question_is_not_told_again_where_the_finished_alert_goes(finished_after, repeats):
    bench = after_a_question(hold_on_question=True, finished_after=finished_after)
    assert [alert.repeats for alert in bench.of(Alert) if alert.event is Event.HELD] == [repeats]
