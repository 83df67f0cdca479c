"""The five-hour usage window, and the jobs that follow it."""

import time
from itertools import pairwise

import pytest

from detectors.usage import Usage
from tests.jobs.support import at, wall
from watcher.common.times import DAY, HOUR, MINUTE
from watcher.jobs import usage
from watcher.jobs.claim import RunResult
from watcher.jobs.store import RunStatus
from watcher.jobs.windows import UsageWindow, window_at
from watcher.policy.quota import Account, Sample, Source
from watcher.store import events, usage_feed, watchers
from watcher.store import usage as stored_usage

MONDAY = at("2027-01-04")


def seen(bench, moment, kind, detail, agent="claude"):
    events.add(bench.context.db, events.Entry(moment, len(agent), "work", agent, kind, detail))
    watchers.beat(bench.context.db, watchers.Heartbeat("socket", None, "0", moment, 10))


def limited(bench, moment, window, reset_at, account=None):
    account = account or Account("claude", usage_feed.account_of())
    stored_usage.add(bench.context.db, Sample(account, Usage(window, 100, reset_at), moment, Source.LIMIT))


def spend(claim):
    claim.run.tokens = 10
    return RunResult(RunStatus.OK)


def test_activity_opens_windows_one_after_another():
    work = [(1 * HOUR, 2 * HOUR), (5 * HOUR, 7 * HOUR), (20 * HOUR, 20 * HOUR)]
    assert window_at(0, [], work) is None
    assert window_at(3 * HOUR, [], work) == UsageWindow(1 * HOUR, 6 * HOUR, True)
    assert window_at(10 * HOUR, [], work) == UsageWindow(6 * HOUR, 11 * HOUR, True)
    assert window_at(11 * HOUR, [], work) is None


def test_a_reset_that_was_seen_beats_the_estimate():
    work = [(1 * HOUR, 9 * HOUR)]
    assert window_at(2 * HOUR, [8 * HOUR], work) == UsageWindow(1 * HOUR, 3 * HOUR, True)
    assert window_at(4 * HOUR, [8 * HOUR], work) == UsageWindow(3 * HOUR, 8 * HOUR, False)
    assert window_at(9 * HOUR, [8 * HOUR], work) == UsageWindow(8 * HOUR, 13 * HOUR, True)


def test_only_claudes_work_and_five_hour_limits_count(bench):
    now = time.time()
    seen(bench, now - 3 * HOUR, "state", "working", "codex")
    limited(bench, now - 3 * HOUR, "five_hour", now + HOUR, Account("codex", "/codex"))
    limited(bench, now - 3 * HOUR, "seven_day", now + HOUR)
    assert usage.window_open_at(bench.context, None, time.time()) is None
    seen(bench, now - HOUR, "state", "working")
    assert usage.window_open_at(bench.context, None, time.time()) == UsageWindow(now - HOUR, now + 4 * HOUR, True)
    limited(bench, now - 1, "five_hour", now + 2 * HOUR)
    assert usage.window_open_at(bench.context, None, time.time()) == UsageWindow(now - 3 * HOUR, now + 2 * HOUR, False)


def test_work_is_not_taken_to_go_on_after_the_watcher_died(bench):
    seen(bench, time.time() - 6 * HOUR, "state", "working")
    assert usage.window_open_at(bench.context, None, time.time()) is None


async def test_a_run_tells_when_its_window_closes(bench, claude):
    end = int(time.time() + HOUR)
    claude.script({"window": end})
    await bench.run()
    assert usage.window_open_at(bench.context, None, time.time()) == UsageWindow(end - 5 * HOUR, end, False)


@pytest.mark.slow
def test_a_window_starter_runs_once_a_window_within_its_hours_over_both_dst_nights(bench):
    zone = "Europe/Berlin"
    job = {"when": "each usage window", "timezone": zone, "active_hours": "07:00-21:00", "random_offset": "20m"}
    bench.configure(job)
    for first_day in ("2027-03-15", "2027-10-18"):
        starts = bench.starts(at(first_day, zone), at(first_day, zone) + 28 * DAY, spend)
        assert len(starts) == 28 * 3
        assert all(later - earlier > 5 * HOUR for earlier, later in pairwise(starts))
        mornings = {wall(start, zone, "%H:%M") for start in starts[::3]}
        assert len(mornings) > 3 and min(mornings) >= "07:00" and max(mornings) <= "07:20"


def test_a_window_job_waits_for_the_open_window_and_follows_what_is_learnt(bench):
    bench.configure({"when": "each usage window"})
    seen(bench, MONDAY, "state", "working")
    seen(bench, MONDAY + MINUTE, "state", "idle")
    assert bench.starts(MONDAY + HOUR, MONDAY + 2 * HOUR) == []
    assert bench.status(MONDAY + HOUR).next_run == MONDAY + 5 * HOUR + 60
    limited(bench, MONDAY + 2 * HOUR, "five_hour", MONDAY + 3 * HOUR)
    limited(bench, MONDAY + 2 * HOUR, "five_hour", MONDAY + 4 * HOUR, Account("claude", "/another"))
    assert bench.starts(MONDAY + 2 * HOUR, MONDAY + 7 * HOUR, spend) == [MONDAY + 3 * HOUR + 60]


def test_a_window_job_that_fails_is_not_tried_in_a_loop(bench):
    bench.configure({"when": "each usage window"})
    assert bench.starts(MONDAY, MONDAY + 6 * HOUR, lambda _: RunResult(RunStatus.ERROR)) == [
        MONDAY,
        MONDAY + 5 * HOUR + 60,
    ]


def test_a_window_job_runs_once_in_a_window_that_opens_a_little_after_the_job_starts(bench):
    def open_window(claim):
        limited(bench, claim.run.started_at + 3, "five_hour", claim.run.started_at + 3 + 5 * HOUR)
        return spend(claim)

    bench.configure({"when": "each usage window"})
    starts = bench.starts(MONDAY, MONDAY + 10, open_window)
    starts += bench.starts(MONDAY + 10 * MINUTE, MONDAY + 6 * HOUR, open_window)
    assert starts == [MONDAY, MONDAY + 5 * HOUR + 63]
