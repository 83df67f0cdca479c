from itertools import pairwise

import pytest

from watcher.common.times import DAY, HOUR, MINUTE
from watcher.store import usage_feed
from watcher.store.usage_feed import Report

START = 1_800_000_000
RESET = START + 5 * HOUR


def tell(sender, at, used=None, *, api=0, reset=RESET, account="/a", active=None):
    report = Report(api, {} if used is None else {"five_hour": (used, reset)})
    usage_feed.record(account, sender, report, active and START + active, clock=lambda: START + at)


def latest():
    sample = usage_feed.samples()[-1]
    return sample.used_percent, sample.at - START


def test_an_idle_session_that_repeats_itself_writes_nothing():
    assert usage_feed.stamp() is None
    tell("idle", 0, 20, api=1)
    tell("busy", 100, 60, api=1)
    stamp = usage_feed.stamp()
    tell("idle", 200, 20, api=1)
    tell("busy", 300, 60, api=1)
    assert (latest(), usage_feed.stamp()) == ((60, 100), stamp)


def test_a_new_response_with_the_same_share_makes_it_fresh():
    tell("a", 0, 20, api=1)
    stamp = usage_feed.stamp()
    tell("a", 500, 20, api=2)
    assert latest() == (20, 500)
    assert usage_feed.stamp() != stamp


def test_a_limit_counts_although_it_took_no_time():
    tell("a", 0, 90, api=1)
    tell("a", 500, 100, api=1)
    assert latest() == (100, 500)


@pytest.mark.parametrize(("used", "reset"), [(20, RESET), (60, RESET), (20, RESET + 1), (99, RESET - HOUR)])
def test_a_strangers_first_report_counts_only_if_it_is_further_on(used, reset):
    tell("a", 0, 60, api=1)
    tell("cleared", 500, used, reset=reset)
    assert latest() == (60, 0)
    tell("another", 600, 1, reset=RESET + 5 * HOUR)
    assert latest() == (1, 600)


def test_sessions_that_were_idle_when_the_feed_came_are_dated_by_their_transcripts():
    tell("a", 3000, 20, active=100)
    tell("b", 3000, 60, active=2000)
    tell("c", 3000, 40, active=1000)
    assert [(each.used_percent, each.at - START) for each in usage_feed.samples()] == [(20, 100), (60, 2000)]


def test_a_lower_share_counts_only_from_a_response_that_began_later():
    tell("slow", 0)
    tell("quick", 50, 61, api=1)
    tell("slow", 100, 60, api=90)
    assert latest() == (61, 50)
    tell("slow", 200, 15, api=95)
    assert latest() == (15, 200)


def test_one_window_running_out_does_not_refresh_the_other():
    week = {"seven_day": (30, START + DAY)}
    usage_feed.record("/a", "a", Report(1, week | {"five_hour": (50, RESET)}), clock=lambda: START)
    usage_feed.record("/a", "a", Report(1, week), clock=lambda: RESET)
    assert [each.at for each in usage_feed.samples()] == [START, START]


def test_the_clock_being_set_back_does_not_freeze_the_share():
    tell("a", HOUR, 50, api=1)
    tell("a", 0, 51, api=2)
    assert latest() == (51, 0)


@pytest.mark.slow
def test_weeks_of_responses_leave_a_small_file_with_close_recent_samples():
    moments = [*range(0, 20 * DAY, 2 * HOUR), *range(20 * DAY, 20 * DAY + HOUR, 20)]
    for turn, at in enumerate(moments):
        tell(str(turn), at, turn / 10, reset=START + 21 * DAY if at > 10 * DAY else START + 11 * DAY)
    ages = [START + moments[-1] - each.at for each in usage_feed.samples()]
    assert 5 * DAY < ages[0] < 10 * DAY
    assert ages[-1] == 0
    assert len(ages) < 60
    assert all(older - newer <= 5 * MINUTE for older, newer in pairwise(ages) if older < 15 * MINUTE)
    assert usage_feed.feed_file().stat().st_size < 20_000


@pytest.mark.parametrize("damage", [b"", b"\xff\0", b"[]", b'{"samples": [[1]]}', b'{"samples": [], "senders": [1]}'])
def test_a_damaged_file_is_replaced(damage):
    tell("a", 0, 10)
    usage_feed.feed_file().write_bytes(damage)
    assert usage_feed.samples() == []
    tell("a", 1, 20)
    assert latest() == (20, 1)
