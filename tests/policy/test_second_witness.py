"""What the policy does with the agent's records, and with a refusal that lasts."""

from itertools import pairwise

import pytest

from detectors import Blocker, Newest
from tests.policy.bench import GONE, HOUR, PAST, START, Bench, crash, dialog, failed, idle, limited, working
from watcher.config.model import Config
from watcher.policy.actions import Press, PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.inputs import Departure, Gone, Identity, Obstacle, Outcome, Recorded, Tasks
from watcher.policy.memory import Keystroke, Move

LONG = "word " * 300


def test_a_spinner_that_looks_like_an_answer_is_no_resume_until_the_transcript_has_one():
    bench = Bench().see(limited(PAST))
    bench.see(working("Thinking…"), recorded=Recorded(Newest.PROMPT, START, busy=True)).wait(60)
    assert (bench.typed, bench.events) == (["continue"], ["limit"])
    bench.see(working(), recorded=Recorded(Newest.OUTPUT, START + 60, START + 60, busy=True))
    assert bench.events == ["limit", "resumed"]


@pytest.mark.parametrize("newest", [Newest.STOP, Newest.PROMPT, Newest.OUTPUT])
def test_a_transcript_that_has_stopped_growing_does_not_hide_a_resume(newest):
    bench = Bench().see(limited(PAST)).see(idle("Back."), recorded=Recorded(newest, START - 9, START - 9)).wait(5)
    assert bench.events == ["limit", "resumed"]


def test_the_exact_reset_replaces_the_one_on_the_screen():
    bench = Bench(margin=0).see(limited(START + 600))
    exact = limited(START + 637, evidence=bench.observation.reading.evidence)
    assert bench.see(exact, recorded=Recorded(Newest.STOP, START, gave_reset=True)).due == 637


def test_the_keyboard_is_told_what_the_screen_itself_showed():
    assert Bench().see(limited(PAST), screen=idle()).of(Press)[0].seen == idle()


@pytest.mark.parametrize(
    ("seen", "reason"),
    [
        ({"reading": limited(blocker=Blocker.UNREADABLE)}, "screen cannot be read"),
        ({"reading": limited(), "obstacle": Obstacle.HOSTED}, "runs inside an editor"),
    ],
)
def test_a_limit_that_only_a_person_can_resume_is_alerted_as_such_and_again_at_its_reset(seen, reason):
    bench = Bench().see(**seen, tasks=Tasks(1, 3, "Write tests")).wait(2 * HOUR)
    assert (bench.typed, bench.events) == ([], ["limit", "held"])
    assert all(reason in alert for alert in bench.alerts)
    assert "It will not be resumed" in bench.alerts[0] and "1 of 3. Next: Write tests" in bench.alerts[0]


def test_a_resume_that_only_the_records_forbid_says_so():
    bench = Bench().see(limited(PAST, blocker=Blocker.BACKGROUND_AGENT), screen=limited(PAST)).wait(60)
    assert not bench.typed and "own records say that it is busy" in bench.last_alert


@pytest.mark.parametrize(
    ("arrived", "status"),
    [(True, PromptStatus.SUBMITTED), (False, PromptStatus.QUEUED), (None, PromptStatus.UNSURE)],
)
def test_the_transcript_settles_a_prompt_whose_fate_the_screen_does_not_show(arrived, status):
    bench = Bench().see(idle()).wait(2).moves_end(None).having("do it")
    bench.see(idle(), after_gap=True, arrived=arrived)
    bench.wait(0 if arrived else 3.5)
    assert bench.statuses[1] is status


@pytest.mark.parametrize(
    ("text", "number", "arrived", "taken_back"),
    [(LONG, 5, False, True), (LONG, 6, False, False), (LONG, 5, None, False), ("two\nlines", 5, False, False)],
)
def test_the_very_next_chip_after_our_paste_is_ours(text, number, arrived, taken_back):
    def chip(number):
        return idle(blocker=Blocker.DRAFT, draft=f"[Pasted text #{number}]", paste_number=number)

    bench = Bench().see(chip(4)).see(idle()).wait(2)
    record = bench.record

    def die_before_the_number_is_seen(*decision):
        if any(isinstance(action, Press) for action in decision[-1].actions):
            bench.memory, bench.record = decision[-1].memory, record
        else:
            record(*decision)

    bench.record = die_before_the_number_is_seen
    bench.having(text).see(chip(number), holds_our_text=True, arrived=arrived, outcome=Outcome.STRANDED).wait(1.5)
    assert ("take_back" in bench.typed) is taken_back


def relaunched_unsure():
    bench = Bench().see(limited()).having("next").see(GONE).wait(2 * HOUR)
    return bench.see(limited(), new_process=True, identity=Identity.UNSURE)


def test_a_new_process_that_may_be_another_conversation_is_held_and_asked_about():
    bench = relaunched_unsure().wait(60)
    assert not bench.typed and "may be in another conversation" in bench.last_alert
    assert bench.after(Ask.RESUME).typed == ["continue"]


def test_the_hold_goes_without_a_word_when_the_records_confirm_it():
    bench = relaunched_unsure().wait(3).see(limited(), identity=Identity.CONFIRMED).see(idle("Back.")).wait(5)
    assert bench.typed == ["continue", "next"] and "held" not in bench.events


def test_a_queue_that_was_held_before_stays_held_when_it_is_confirmed():
    bench = Bench().see(working()).having("next").see(idle("", newest=Newest.INTERRUPTION)).see(GONE).having("later")
    bench.see(idle(), new_process=True, identity=Identity.UNSURE).see(idle(), identity=Identity.CONFIRMED).wait(5)
    assert bench.typed == ["later"]


@pytest.mark.parametrize("stop", [failed(server_refused=True), limited(PAST)], ids=["a 529", "a misread reset"])
def test_a_refusal_that_outlasts_the_quick_retries_is_told_once_and_tried_hourly(stop):
    bench = Bench().see(stop).wait(24 * HOUR)
    times = [at for at, _ in bench.keys]
    assert {later - earlier for earlier, later in pairwise(times[7:])} == {HOUR}
    assert bench.events.count("held") == 1 and "tried hourly" in bench.last_alert and "hourly" in bench.why
    assert len(bench.wait(300 * HOUR).keys) == 200 and "after 200 attempts" in bench.last_alert


def test_other_errors_are_given_up_after_the_quick_retries():
    assert len(Bench().see(failed()).wait(24 * HOUR).keys) == 8


def test_a_max_attempts_that_the_user_set_holds_even_at_the_default_value():
    bench = Bench()
    bench.settings = Config.read({"resume": {"max_attempts": 8}}).settings_for("")
    assert len(bench.see(failed(server_refused=True)).wait(24 * HOUR).keys) == 8


def test_kills_in_a_row_do_not_make_the_next_try_wait():
    bench = Bench().see(idle()).wait(2)
    bench.memory.keys.failures = 12
    bench.memory.keys.keystroke = Keystroke(bench.now, Move.SUBMIT, "do it")
    bench.see(idle(), after_gap=True, outcome=Outcome.REFUSED).moves_end(Outcome.DONE).having("do it")
    assert bench.keys == [(2, "do it")]


def test_a_queue_that_only_the_records_hold_is_alerted_after_a_minute():
    bench = Bench().see(working(blocker=Blocker.BACKGROUND_AGENT), screen=idle()).having("next")
    assert not bench.wait(50).events and "own records say that it is busy" in bench.wait(20).last_alert


def test_work_that_a_crash_left_is_alerted_when_another_conversation_takes_the_pane():
    bench = crash(Bench().see(limited()).having("next"), 1, restartable=False).wait(60)
    assert "Reopen its conversation" in bench.see(GONE, departure=Departure(Gone.REPLACED)).wait(60).last_alert


def test_a_dialog_that_the_records_tell_of_first_is_alerted_once_in_its_own_words():
    bench = Bench(alert_delay=0).see(dialog("Bash: rm x"), screen=working()).wait(1).see(dialog("rm x?")).wait(60)
    assert (bench.events, bench.last_quote) == (["input"], "rm x?")


@pytest.mark.parametrize(("arrived", "status"), [(False, PromptStatus.QUEUED), (None, PromptStatus.UNSURE)])
def test_text_that_we_took_back_and_that_never_arrived_is_sent_though_the_view_has_moved(arrived, status):
    bench = Bench().see(idle()).wait(2).moves_end(None).having("do it")
    bench.memory.keys.keystroke.taken_back = True
    bench.see(idle("An older answer."), arrived=arrived).wait(3.5)
    assert bench.statuses[1] is status


@pytest.mark.parametrize(("arrived", "taken_back"), [(False, True), (None, False)])
def test_text_in_the_box_that_never_arrived_is_still_ours_though_the_view_has_moved(arrived, taken_back):
    bench = Bench().see(idle()).wait(2).moves_end(Outcome.STRANDED).having("do it")
    in_box = idle("An older answer.", blocker=Blocker.DRAFT, draft="do it")
    bench.see(in_box, holds_our_text=True, after_gap=True, arrived=arrived).wait(1.5)
    assert ("take_back" in bench.typed) is taken_back
