"""More panes than one sweep has time for."""

import asyncio
from contextlib import closing

import pytest

from watcher.config.live import LiveConfig
from watcher.loop import lookout
from watcher.loop.roster import Roster
from watcher.store.database import Journal, open_database
from watcher.tmux.client import Tmux


class Hurried:
    """Each sweep has time for one pane."""

    def __init__(self, socket, db):
        self.roster = Roster(Journal(db), socket)
        self.lookout = lookout.Lookout(Tmux(socket), self.roster, LiveConfig())

    def sweep(self):
        news = asyncio.run(self.lookout.sweep(budget=0))
        for tracked in news:
            tracked.wake_at = None  # as a decision would
        return [tracked.agent.session for tracked in news]


@pytest.fixture
def hurried(world, monkeypatch):
    monkeypatch.setattr(lookout, "_BATCH", 1)
    with closing(open_database(None)) as db:
        yield Hurried(world.socket, db)


def test_every_pane_gets_its_turn_though_the_first_keeps_changing(world, hurried):
    first, *_ = [world.agent(name) for name in "abc"]
    seen = []
    for draft in "xyz":
        assert not hurried.lookout.has_seen_all
        first.set(draft=draft)
        seen += hurried.sweep()
    assert (seen, hurried.lookout.has_seen_all) == (["a", "b", "c"], True)


def test_an_agent_that_is_due_goes_ahead_of_new_panes(world, hurried):
    world.agent("z")
    assert hurried.sweep() == ["z"]
    world.agent("a")
    [known] = hurried.roster
    known.wake_at = 0
    assert hurried.sweep() == ["z"]
    assert "a" in hurried.sweep() + hurried.sweep()


def test_agents_of_one_session_go_by_their_panes_though_found_in_different_sweeps(world, hurried):
    first, second = world.agent(size=(100, 60)), world.puppet("work")
    world.tmux("split-window", "-t", first.target, second.command)
    second.wait_for("? for shortcuts")
    assert hurried.sweep() + hurried.sweep() == ["work", "work"]
    assert sorted(tracked.agent.name for tracked in hurried.roster) == ["work:%0", "work:%1"]
