"""Reading history: its edges, and what older releases wrote."""

import random

import pytest

from watcher.common.phrases import phrase
from watcher.common.times import DAY, HOUR
from watcher.policy.activity import Activity
from watcher.store import events, migration_6, turns


def test_a_span_is_cut_at_the_start_and_a_turn_is_not(past):
    past.turn(agent := past.agent("work"), 100, 500, "go", "Done.")
    assert past.spans(300) == [("working", 200), ("idle", 100)]
    [turn] = turns.finished(past.db, agent.id, past.now - 300, past.now)
    assert turn.seconds == 500


def test_nothing_is_believed_after_the_last_sign_of_a_dead_watcher(past):
    past.agent("work", (1000, "working"))
    past.heartbeat(900, running=False)
    assert past.spans() == [("working", 100), ("unwatched", 900)]


def test_a_killed_watchers_last_changes_stand_though_its_heartbeat_is_older(past):
    past.agent("work", (1000, "idle"), (980, "working"), (970, "idle"), (1000, "unwatched"), (100, "idle"))
    assert past.spans() == [("idle", 20), ("working", 10), ("unwatched", 870), ("idle", 100)]


def test_an_agent_that_has_left_gathers_no_more_time(past):
    past.agent("work", (1000, "working"), (900, "gone"), (500, "unwatched"), stored=False)
    assert past.spans() == [("working", 100)]
    assert past.lanes(800) == []


def test_nor_does_one_whose_leaving_nobody_saw(past):
    past.agent("work", (1000, "idle"), (900, "working"), stored=False)
    assert past.spans() == [("idle", 100)]


def test_namesakes_share_a_lane_only_one_after_the_other(past):
    first = past.agent("work", (1000, "working"), (900, "gone"), stored=False)
    past.agent("work", (950, "idle"), (940, "gone"), stored=False)
    last = past.agent("work", (800, "working"))
    joined, beside = past.lanes()
    assert (joined.agent_id, joined.earlier_ids, joined.gone) == (last.id, (first.id,), False)
    assert (joined.totals["working"], beside.totals["idle"]) == (900, 10)


def test_a_clock_that_was_a_year_ahead_hides_nothing(past):
    past.agent("work", (1000, "idle"), (900, "unwatched"), (-365 * DAY, "working"), (800, "idle"))
    assert past.spans() == [("idle", 100), ("unwatched", 100), ("idle", 800)]


def test_pruning_keeps_the_state_of_an_agent_that_is_still_in_it(past):
    past.agent("work", (50 * DAY, "working"), (40 * DAY, "idle"))
    past.agent("left", (50 * DAY, "working"), (40 * DAY, "gone"), stored=False)
    events.prune(past.db, past.now - events.RETENTION)
    assert past.spans() == [("idle", DAY)]
    assert past.db.execute("SELECT count(*) FROM marks").fetchone() == (1,)


@pytest.mark.parametrize("held", [phrase("resume_held.reset"), "the limit has reset, but the resume is held"])
def test_an_older_releases_history(past, held):
    agent = past.agent("work")
    for ago, kind, detail in (
        (9 * HOUR, "old", "needs_input"),
        (8 * HOUR, "old", "limited"),
        (7 * HOUR, "held", phrase("hourly", n=8)),
        (5 * HOUR, "held", held),
    ):
        past.note(agent, ago, kind, detail)
    past.db.execute("UPDATE events SET kind = 'state' WHERE kind = 'old'")
    migration_6.make_marks(past.db)
    assert past.spans() == [("waiting", HOUR), ("limited", 3 * HOUR), ("waiting", 5 * HOUR)]


@pytest.mark.parametrize("seed", range(10))
def test_the_running_totals_are_the_sums_of_the_spans(past, seed):
    """Whatever the order of the changes, and after pruning."""
    chance = random.Random(seed)
    for stored in (False, True):
        states = [(ago + chance.choice([0, 0, 0, 25]), chance.choice([*Activity])) for ago in range(600, 0, -10)]
        past.agent("work", *states, stored=stored)
    past.heartbeat(chance.randrange(50), running=seed % 2)
    events.prune(past.db, past.now - 500)
    for seconds in range(5, 700, 45):
        for lane in past.lanes(seconds):
            assert (lane.start, lane.end) == (lane.spans[0].start, lane.spans[-1].end)
            for state, total in lane.totals.items():
                assert total == sum(span.end - span.start for span in lane.spans if span.state is state)


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize(
    ("states", "spans"),
    [
        pytest.param(
            [(900, "idle"), (600, "working"), (600, "limited")], [("idle", 300), ("limited", 600)], id="at one instant"
        ),
        pytest.param([(900, "idle"), (600, "working"), (600, "idle")], [("idle", 900)], id="there and back at once"),
        pytest.param(
            [(900, "idle"), (600, "working"), (300, "limited"), (700, "failed"), (200, "idle")],
            [("idle", 200), ("failed", 500), ("idle", 200)],
            id="the clock set back",
        ),
        pytest.param([(600, "idle"), (300, "working"), (900, "failed")], [("failed", 900)], id="to before it all"),
    ],
)
def test_the_later_telling_stands(past, states, spans, migrated):
    agent = past.agent("work")
    for ago, state in states:
        past.note(agent, ago, "old" if migrated else events.STATE, state)
    past.db.execute("UPDATE events SET kind = 'state' WHERE kind = 'old'")
    migration_6.make_marks(past.db)
    assert past.spans() == spans
    assert sum(past.lanes()[0].totals.values()) == 900


def test_a_short_period_does_not_bring_back_an_agent_that_had_gone(past):
    past.agent("work", (1000, "working"), (900, "gone"), (500, "unwatched"))
    assert past.lanes(100) == []
