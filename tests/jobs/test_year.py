"""The real scheduler and store, on a clock that the test moves."""

from collections import Counter
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

import pytest

from tests.jobs.support import at, wall
from watcher.common.times import DAY, HOUR, MINUTE
from watcher.jobs import overview, runner, store
from watcher.jobs.claim import RunResult, lock_job
from watcher.jobs.store import RunStatus

BERLIN, NEW_YORK, LORD_HOWE = "Europe/Berlin", "America/New_York", "Australia/Lord_Howe"
MONDAY = at("2027-01-04")


def year(bench, zone):
    return bench.starts(at("2027-01-01", zone), at("2028-01-01", zone))


def limited(reset_at, banner="You've hit your 5-hour limit"):
    def play(claim):
        claim.run.reset_at, claim.run.limit_message = reset_at, banner
        return RunResult(RunStatus.LIMIT)

    return play


@pytest.mark.parametrize(
    ("zone", "clock", "exceptions"),
    [
        (BERLIN, "02:30", ["2027-03-28 03:00"]),
        (NEW_YORK, "01:30", []),
        (LORD_HOWE, "02:15", ["2027-10-03 02:30"]),
        ("Asia/Kathmandu", "00:15", []),
    ],
)
def test_a_daily_job_runs_once_on_each_day_of_the_year(bench, zone, clock, exceptions):
    bench.configure({"when": f"every day at {clock}", "timezone": zone})
    walls = [wall(start, zone) for start in year(bench, zone)]
    assert len(walls) == len({each[:10] for each in walls}) == 365
    assert [each for each in walls if not each.endswith(clock)] == exceptions
    assert len(store.runs(bench.context.db)) in (90, 91)  # the days that history is kept for


def test_a_late_start_in_the_repeated_hour_does_not_run_twice(bench):
    bench.configure({"when": "30 1 * * *", "timezone": NEW_YORK})
    first = at("2027-11-07 01:30", NEW_YORK)
    assert bench.starts(first - HOUR, first - 1) == []
    assert bench.starts(first + 40 * MINUTE, first + 12 * HOUR) == [first + 40 * MINUTE]


@pytest.mark.parametrize(("day", "hours"), [("2027-03-28", 23), ("2027-10-31", 25)])
def test_an_hourly_cron_job_runs_in_every_hour_of_a_dst_day(bench, day, hours):
    bench.configure({"when": "0 * * * *", "timezone": BERLIN})
    assert len(bench.starts(at(day, BERLIN) - 1, at(f"{day} 23:59", BERLIN))) == hours


def test_an_interval_is_elapsed_time_all_year(bench):
    bench.configure({"when": "every 20 hours", "timezone": BERLIN})
    starts = year(bench, BERLIN)
    assert len(starts) == 437 and {later - earlier for earlier, later in pairwise(starts)} == {20 * HOUR}


def test_a_random_moment_falls_once_in_each_range_of_the_year(bench):
    bench.configure({"when": "randomly between 11pm and 3am on weekends", "timezone": BERLIN})
    starts = year(bench, BERLIN)
    nights = Counter(wall(start - 12 * HOUR, BERLIN, "%a %j") for start in starts)
    assert len(nights) == len(starts) == 104 and {night[:3] for night in nights} == {"Sat", "Sun"}
    assert {wall(start, BERLIN, "%H") for start in starts} == {"23", "00", "01", "02"}


def test_a_random_moment_is_drawn_once(bench):
    bench.configure({"when": "randomly between 9am and 5pm every day"})
    drawn = bench.status(MONDAY).next_run
    bench.restart()
    bench.configure({"when": "randomly between 9am and 5pm every day", "prompt": "Another prompt."})
    assert bench.starts(MONDAY + HOUR, MONDAY + DAY) == [drawn]


@pytest.mark.slow
def test_nothing_starts_in_a_blackout_over_midnight_all_year(bench):
    bench.configure({"when": "0 1,5,12,23 * * *", "timezone": NEW_YORK, "blackout": "22:30-06:10"})
    assert Counter(wall(start, NEW_YORK, "%H:%M") for start in year(bench, NEW_YORK)) == {"06:10": 365, "12:00": 365}


def test_a_blackout_that_ends_in_the_skipped_hour_ends_with_it(bench):
    bench.configure({"when": "2027-03-27 at 23:30", "timezone": BERLIN, "blackout": "23:00-02:30"})
    assert bench.status(at("2027-03-27")).note == "waits for its blackout to end"
    assert bench.starts(at("2027-03-27"), at("2027-03-29")) == [at("2027-03-28 03:00", BERLIN)]


@pytest.mark.parametrize("when", ["0 * * * *", "every hour"])
def test_missed_runs_collapse_into_one(bench, when):
    bench.configure({"when": when})
    assert bench.starts(MONDAY, MONDAY + 90 * MINUTE) == [MONDAY + HOUR]
    bench.restart()
    woke = MONDAY + 9 * DAY + 20 * MINUTE
    assert bench.starts(woke, woke + HOUR) == [woke, woke + 40 * MINUTE]


def test_a_clock_that_is_set_back_repeats_nothing(bench):
    bench.configure({})
    assert len(bench.starts(MONDAY, MONDAY + 10 * HOUR)) == 1
    assert bench.starts(MONDAY + 8 * HOUR, MONDAY + DAY) == []


def test_a_one_time_job_keeps_its_day_runs_late_if_it_must_and_retires(bench):
    bench.configure({"when": "tomorrow at 3pm"})
    assert bench.status(MONDAY).next_run == bench.status(MONDAY + DAY).next_run == at("2027-01-05 15:00")
    assert bench.starts(MONDAY + 3 * DAY, MONDAY + 30 * DAY) == [MONDAY + 3 * DAY]
    for enabled in (False, True):
        bench.configure({"when": "tomorrow at 3pm", "enabled": enabled})
        bench.restart()
        assert bench.starts(MONDAY + 30 * DAY, MONDAY + 60 * DAY) == []
    assert bench.status(MONDAY + 60 * DAY).note == "retired"


def test_a_time_that_had_passed_never_runs_and_says_so(bench):
    bench.configure({"when": "2026-01-01 at 9am"})
    assert bench.starts(MONDAY, MONDAY + DAY) == []
    assert "had passed" in bench.status(MONDAY).note


def test_a_job_that_is_enabled_again_does_not_catch_up(bench):
    for day, enabled in enumerate((True, False)):
        bench.configure({"enabled": enabled})
        assert len(bench.starts(MONDAY + day * DAY, MONDAY + (day + 1) * DAY)) == enabled
    bench.configure({})
    assert bench.starts(MONDAY + 5 * DAY, MONDAY + 6 * DAY) == [MONDAY + 5 * DAY + 9 * HOUR]


def test_a_job_never_overlaps_itself(bench):
    bench.configure({"when": "every minute"})
    bench.status(MONDAY)
    by_hand = lock_job("job")
    assert list(bench.scheduler.claim_due(MONDAY + HOUR)) == []
    by_hand.release()
    [running] = bench.scheduler.claim_due(MONDAY + HOUR)
    assert list(bench.scheduler.claim_due(MONDAY + 2 * HOUR)) == []
    assert bench.status(MONDAY + 2 * HOUR).running
    running.lock.release()


async def test_a_run_is_not_repeated_after_a_crash(bench):
    bench.configure({})
    bench.status(MONDAY)
    for day in range(30):
        nine = MONDAY + day * DAY + 9 * HOUR
        [crashed] = bench.scheduler.claim_due(nine)
        crashed.lock.release()
        bench.restart()
        await runner.recover(bench.context, "job")
        assert bench.starts(nine + 1, nine + DAY) == []
    assert [run.status for run in overview.list_runs(bench.context, limit=99)] == ["interrupted"] * 30
    assert [alert.headline for alert in bench.alerts()] == ["the job was interrupted"] * 30


def test_a_limit_defers_its_job_and_holds_the_others_until_the_reset(bench):
    bench.configure({"when": "today at 9am"}, {"name": "hourly", "when": "30 9-23 * * *"})
    reset = MONDAY + 13 * HOUR
    assert len(bench.starts(MONDAY, MONDAY + 9.2 * HOUR, limited(reset))) == 1
    assert all("limit" in bench.status(MONDAY + 10 * HOUR, name).note for name in ("job", "hourly"))
    bench.restart()
    after = [(claim.job.name, claim.run.started_at) for claim in bench.simulate(MONDAY + 10 * HOUR, reset + HOUR)]
    assert after == [("job", reset + 60), ("hourly", reset + 60), ("hourly", reset + 30 * MINUTE)]
    assert bench.status(reset + HOUR).note == "retired"


def test_a_reset_inside_the_blackout_waits_for_its_end(bench):
    bench.configure({"when": "today at 9pm", "blackout": "22:00-07:00"})
    bench.starts(MONDAY, MONDAY + 22 * HOUR, limited(MONDAY + 25 * HOUR))
    assert bench.starts(MONDAY + 22 * HOUR, MONDAY + 3 * DAY) == [MONDAY + 31 * HOUR]


@pytest.mark.parametrize("model", ["opus", "fable", "ballad"])
def test_one_models_limit_holds_only_that_model(bench, model):
    others = {"same": f"claude-{model}-5", "small": "haiku", "default": None}
    bench.configure({"model": model}, *({"when": "today at 10am", "name": n, "model": m} for n, m in others.items()))
    bench.starts(MONDAY, MONDAY + 9.5 * HOUR, limited(MONDAY + 3 * DAY, f"You've hit your {model.title()} limit"))
    assert [claim.job.name for claim in bench.simulate(MONDAY + 9.5 * HOUR, MONDAY + 2 * DAY)] == ["small", "default"]


def test_so_does_one_that_an_earlier_release_stored_only_in_the_detail(bench):
    bench.configure({"name": "large", "model": "opus"}, {"name": "small", "model": "haiku"})
    detail = "Claude hit a usage limit: You've hit your Opus limit"
    store.add_run(
        bench.context.db, store.Run("large", MONDAY, status=RunStatus.LIMIT, detail=detail, reset_at=MONDAY + DAY)
    )
    assert [claim.job.name for claim in bench.simulate(MONDAY, MONDAY + DAY)] == ["small"]


def test_a_limit_with_no_reset_is_tried_at_growing_intervals_and_told_once(bench):
    bench.configure({})
    starts = bench.starts(MONDAY, MONDAY + 13 * HOUR, limited(None))
    assert [(later - earlier) / MINUTE for earlier, later in pairwise(starts)] == [5, 10, 20, 40, 60, 60]
    assert len(bench.alerts()) == 1


def test_a_pool_is_used_up_before_it_repeats_across_restarts_and_limits(bench):
    bench.configure({"prompt": None, "templates": ["a {topic}", "b {topic} {x}"], "topics": ["1", "2", "3"]})
    [stopped] = bench.simulate(MONDAY, MONDAY + 10 * HOUR, limited(MONDAY + 11 * HOUR))
    drawn = []
    for day in range(18):
        bench.restart()
        drawn += [each.pool_prompt for each in bench.simulate(MONDAY + day * DAY + 10 * HOUR, MONDAY + (day + 1) * DAY)]
    assert drawn[0] == stopped.pool_prompt and len(drawn) == 18 and "b 1 {x}" in drawn
    assert [len(set(drawn[start : start + 6])) for start in (0, 6, 12)] == [6, 6, 6]
    assert all(earlier[2] != later[2] for earlier, later in pairwise(drawn))


def test_an_idle_scheduler_writes_nothing(bench):
    bench.configure({}, {"name": "window", "when": "each usage window"}, {"name": "off", "enabled": False})
    bench.starts(MONDAY, MONDAY + 1)
    written = bench.context.db.total_changes
    assert not any(list(bench.scheduler.claim_due(MONDAY + minute * MINUTE)) for minute in range(1, 120))
    assert bench.context.db.total_changes == written


def test_history_is_bounded_for_each_job(bench):
    bench.configure({"when": "every minute"}, {"name": "rare", "when": "in 1 minute"})
    bench.starts(MONDAY, MONDAY + 4 * HOUR)
    assert Counter(run.job for run in store.runs(bench.context.db)) == {"job": store.RUNS_PER_JOB, "rare": 1}


def move_machine(monkeypatch, zone):
    monkeypatch.setattr("watcher.config.work.local_zone", lambda: ZoneInfo(zone))


@pytest.mark.parametrize("when", ["every 4 hours", "every day at 9am", "randomly between 9am and 10am daily"])
def test_a_look_from_a_shell_in_another_zone_loses_no_run(bench, monkeypatch, when):
    bench.configure({"when": when})
    bench.status(MONDAY)
    for zone in (NEW_YORK, "UTC"):
        move_machine(monkeypatch, zone)
        assert bench.status(MONDAY + 11 * HOUR).next_run == MONDAY + 11 * HOUR


def test_a_new_zone_moves_clock_times_but_no_interval_and_repeats_no_random_run(bench, monkeypatch):
    lesson = {"name": "lesson", "when": "randomly between 1am and 11pm daily"}
    bench.configure({"when": "every day at 11:30pm"}, {"name": "interval", "when": "every 30 hours"}, lesson)
    bench.status(MONDAY, "interval")
    monkeypatch.setattr(Random, "uniform", lambda _, start, end: start)
    assert bench.starts(MONDAY, MONDAY + 2 * HOUR) == [MONDAY + HOUR]
    move_machine(monkeypatch, BERLIN)
    due = [bench.status(MONDAY + 2 * HOUR, name).next_run for name in ("job", "interval", "lesson")]
    assert due == [at("2027-01-04 23:30", BERLIN), MONDAY + 30 * HOUR, at("2027-01-05 01:00", BERLIN)]
