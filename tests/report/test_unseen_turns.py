"""Every turn that the transcript has is listed once, whatever the watcher saw of it."""

import pytest

from tests.records.files import ClaudeFiles, call, error, prompt, result, said
from watcher.observe.records.source import RecordSource
from watcher.store import marks, turns

KEY = "sk-abcdefghijklmnop0123456789"


class Recorded:
    def __init__(self, sim, monkeypatch):
        self.sim, self.agent = sim, sim.agent()
        self.files = ClaudeFiles().holds(prompt("before", sim.now - 9), said("Long ago.", at=sim.now - 8))
        monkeypatch.setattr(sim.host, "read", lambda *_: self.files.read(follow_work=not self.agent.working))
        monkeypatch.setattr(sim.host, "exchanges_since", RecordSource().exchanges_since)

    def begin(self, text):
        self.files.is_("busy", since=self.sim.now).holds(prompt(text, self.sim.now))
        self.agent.print(f"❯ {text}", working=True)

    def end(self, answer):
        self.files.is_("idle", since=self.sim.now).holds(said(answer, at=self.sim.now))
        self.agent.print("", f"● {answer}", "")

    def turn(self, text, seconds):
        self.begin(text)
        self.sim.wait(seconds)
        self.end(f"Did {text}")
        self.sim.wait(0.01)

    def listed(self):
        return [
            turn
            for each in marks.subjects(self.sim.db)
            for turn in turns.finished(self.sim.db, each.agent_id, 0, self.sim.now)
        ]


@pytest.fixture
def work(sim, monkeypatch):
    return Recorded(sim, monkeypatch)


@pytest.mark.parametrize("interval", [1, 30])
@pytest.mark.parametrize("pause", [0, 1, 40])
def test_short_long_and_back_to_back(sim, work, interval, pause):
    sim.configure(watch={"interval": interval})
    sim.start().wait(5.2)
    lengths, ends = [0.1, 0.1, 100, 8, 0.1, 70, 20], []
    for number, seconds in enumerate(lengths):
        work.turn(f"task {number}", seconds)
        ends.append(sim.now)
        sim.wait(pause)
    sim.wait(100)
    listed = work.listed()
    assert [(turn.prompt, turn.answer) for turn in listed] == [(f"task {n}", f"Did task {n}") for n in range(7)]
    assert [turn.at for turn in listed] == pytest.approx(ends, abs=0.1)
    assert [turn.seconds for turn in listed] == pytest.approx(lengths, abs=interval)


def test_while_no_watcher_ran_masked_and_with_no_time_seen_working(sim, work):
    sim.start().wait(5).stop()
    work.turn(KEY, 60)
    sim.wait(600).start().wait(10).stop().start().wait(10)
    assert [(turn.prompt, turn.answer, turn.seconds) for turn in work.listed()] == [("[masked]", "Did [masked]", 0)]


def test_a_long_turn_does_not_hide_the_one_straight_before_it(sim, work):
    sim.start().wait(5)
    work.turn("one", 10)
    work.begin("two")
    for number in range(40):
        sim.wait(1)
        work.files.holds(call("Bash", {"command": "ls"}, str(number), sim.now), result(str(number), sim.now))
    work.end("Did two")
    sim.wait(10)
    assert [turn.prompt for turn in work.listed()] == ["one", "two"]


def test_a_turn_that_failed_is_none_and_the_last_before_a_quit_is_one(sim, work):
    sim.configure(watch={"interval": 30})
    sim.start().wait(5)
    work.files.holds(prompt("fails", sim.now), error("API Error: 500", at=sim.now))
    sim.wait(1)
    work.turn("last", 2)
    sim.host.agents.clear()
    work.agent.ended = True
    sim.wait(60)
    assert [turn.prompt for turn in work.listed()] == ["last"]


def test_a_transcript_that_lags_behind_the_screen_doubles_nothing(sim, work):
    sim.start().wait(5)
    work.begin("slow")
    answered_at = sim.wait(10).now
    work.files.is_("idle", since=sim.now)
    work.agent.print("", "● Written late.", "")
    sim.wait(60)
    work.files.holds(said("Written late.", at=answered_at))
    work.agent.print()
    sim.wait(10)
    assert [turn.answer for turn in work.listed()] == ["Written late."]
