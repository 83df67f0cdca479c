"""Lifting a hold is not unpausing."""

from tests.policy.bench import HOUR, Bench, limited
from watcher.policy.asks import Ask


def test_a_lifted_hold_lets_the_resume_go():
    bench = Bench().see(limited()).after(Ask.DECLINE).wait(2 * HOUR)
    assert bench.after(Ask.LIFT_HOLD).keys == [(2 * HOUR, "continue")]


def test_a_pause_outlasts_it():
    bench = Bench().see(limited()).after(Ask.DECLINE).after(Ask.PAUSE)
    assert "until you turn auto-resume on" in bench.reply_to(Ask.LIFT_HOLD)
    assert (bench.wait(2 * HOUR).keys, bench.why) == ([], "held: it is paused")
    assert bench.after(Ask.UNPAUSE).keys == [(2 * HOUR, "continue")]
