"""Dialogs, finished turns, stalls and screens that cannot be read."""

from tests.policy.bench import HOUR, START, UNREADABLE, Bench, dialog, idle, limited, login_needed, working
from watcher.policy.actions import Alert, Resolve
from watcher.policy.asks import Ask


def test_promise_1_a_dialog_gets_one_alert_and_no_key():
    bench = Bench().see(dialog())
    bench.queue("yes")
    assert bench.wait(4).events == []
    assert bench.wait(48 * HOUR).events == ["input"]
    assert "permission" in bench.last_alert and bench.of(Alert)[0].quote == "rm -rf build"
    assert bench.keys == []


def test_a_dialog_answered_within_the_delay_is_not_alerted():
    assert Bench().see(dialog()).wait(2).see(working()).wait(60).events == []


def test_successive_dialogs_are_told_apart_and_a_rewrapped_one_is_not():
    bench = Bench().see(dialog("rm one")).wait(10).see(UNREADABLE).see(dialog("rm\none")).wait(10)
    assert bench.events == ["input"]
    assert bench.see(dialog("rm two")).wait(10).events == ["input", "input"]
    assert [settle.incident for settle in bench.of(Resolve)] == [bench.of(Alert)[0].incident]


def test_nobody_is_pinged_about_the_pane_that_they_are_working_in():
    bench = Bench().see(dialog(), last_key_at=START)
    assert bench.wait(29).events == []
    assert bench.wait(2).events == ["input"]
    assert Bench().see(limited(), last_key_at=START).of(Alert)[0].silent


def test_a_login_that_expired_is_alerted_once_and_never_retried():
    bench = Bench().see(login_needed()).wait(48 * HOUR)
    assert (bench.events, bench.keys) == (["input"], [])


def test_dismiss_meets_only_the_dialog_that_was_shown():
    bench = Bench().see(dialog()).wait(10)
    shown = bench.of(Alert)[0].incident
    bench.see(working()).see(dialog())
    assert not bench.ask(Ask.DISMISS, shown).done
    assert not bench.ask(Ask.DISMISS, bench.memory.attention.incident, age=120).done
    assert bench.keys == []
    assert bench.ask(Ask.DISMISS, bench.memory.attention.incident).done
    assert bench.typed == ["escape"]


def test_escape_is_refused_where_it_would_do_something_else():
    bench = Bench().see(limited())
    assert not bench.ask(Ask.DISMISS).done and not bench.ask(Ask.INTERRUPT).done
    assert bench.keys == []


def test_only_long_work_is_announced_as_finished():
    bench = Bench().see(working()).wait(20).see(idle()).wait(60)
    assert bench.events == []
    bench.see(working()).wait(600).see(idle("All 42 tests pass.")).wait(HOUR)
    [alert] = bench.of(Alert)
    assert (alert.headline, alert.quote) == ("finished after 10m", "All 42 tests pass.")


def test_silence_is_alerted_and_never_a_reason_to_type():
    bench = Bench().see(working(), last_progress_at=START).wait(5 * HOUR)
    assert bench.events == ["held"] and "no progress for 20m" in bench.last_alert
    assert bench.keys == []


def test_promise_3_a_pause_does_not_hide_an_unreadable_screen():
    bench = Bench().see(limited(None))
    bench.ask(Ask.PAUSE)
    assert "cannot be read" in bench.see(UNREADABLE).wait(HOUR).last_alert


def test_promise_3_a_screen_that_stays_unreadable_is_alerted():
    bench = Bench().see(UNREADABLE)
    assert bench.wait(30).events == []
    assert (bench.wait(HOUR).events, bench.keys) == (["held"], [])
