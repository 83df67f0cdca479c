"""The watcher plans its jobs again only when that could give another result."""

from contextlib import closing

from tests.jobs.support import at
from watcher.common import paths
from watcher.jobs.claim import lock_job
from watcher.store import statuses, watchers
from watcher.store.opening import open_database

NINE = at("2026-03-02 09:00")


def settle(bench, now):
    for _ in range(2):  # the first stores the plans
        assert not list(bench.scheduler.claim_due(now))


def test_plans_stand_for_a_minute_or_until_a_start_or_a_change(bench):
    bench.configure({"timezone": "UTC"})
    settle(bench, now := NINE - 100)
    assert [bench.scheduler.is_settled(now + later) for later in (-1, 59, 60)] == [False, True, False]
    settle(bench, now := NINE - 5)
    assert bench.scheduler.is_settled(NINE - 1) and not bench.scheduler.is_settled(NINE)
    with closing(open_database(paths.state_file())) as other:
        watchers.write_note(other, "note", "new")
    assert not bench.scheduler.is_settled(now)
    settle(bench, now)
    bench.configure({"timezone": "UTC", "when": "every day at 8am"})
    assert not bench.scheduler.is_settled(now)


def test_a_job_that_is_due_but_locked_is_tried_again(bench):
    bench.configure({"timezone": "UTC"})
    settle(bench, NINE - 5)
    by_hand = lock_job("job")
    settle(bench, NINE)
    by_hand.release()
    assert not bench.scheduler.is_settled(NINE + 1)


def test_the_agents_are_read_once_for_many_jobs(bench, monkeypatch):
    reads = []
    monkeypatch.setattr(statuses, "list_agents", lambda *_: reads.append(1) or [])
    bench.configure(*({"name": f"job{number}", "timezone": "UTC"} for number in range(5)))
    assert not list(bench.scheduler.claim_due(NINE - 100))
    assert reads == [1]
