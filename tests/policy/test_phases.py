"""A stop's table of transitions, and who may write to the memory."""

import re
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from detectors import State
from tests.policy.test_state_machine import Promises
from watcher.policy import memory
from watcher.policy.stops.phases import TRANSITIONS, Hold, Phase, Resumes, Stop

WRITERS = {
    Stop: "stops.phases",
    Resumes: "stops.phases",
    memory.Keys: "keystrokes",
    memory.Keystroke: "keystrokes",
    memory.Turns: "turns",
    memory.Turn: "turns",
    memory.Process: "departures",
    memory.Attention: "attention",
}


def test_each_part_of_the_memory_has_one_writer(monkeypatch):
    written_by = defaultdict(set)

    def note(record, name, value):
        if (caller := sys._getframe(1)).f_code.co_name != "__init__":
            written_by[name if type(record) is memory.Memory else type(record)].add(caller.f_globals["__name__"])
        object.__setattr__(record, name, value)

    for kind in (memory.Memory, *WRITERS):
        monkeypatch.setattr(kind, "__setattr__", note, raising=False)
    quick = settings(max_examples=25, stateful_step_count=40, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(Promises, settings=quick)
    assert {kind: written_by[kind] for kind in WRITERS} == {
        kind: {f"watcher.policy.{name}"} for kind, name in WRITERS.items()
    }
    assert {part: modules for part, modules in written_by.items() if len(modules) > 1} == {}


def test_a_move_that_is_not_in_the_table_raises():
    stop = Stop(State.LIMITED, 1, 0)
    stop.submitted()
    with pytest.raises(KeyError):
        stop.submitted()


@pytest.mark.parametrize(("hold", "phase"), [(None, Phase.WAITING), (Hold.GAVE_UP, Phase.HELD)])
@pytest.mark.parametrize("back", [Stop.had_no_effect, lambda stop: stop.see_new_process(restarted_by_us=False)])
def test_a_forced_try_that_fails_returns_to_its_hold(hold, phase, back):
    stop = Stop(State.LIMITED, 1, 0)
    if hold:
        stop.hold_for(hold)
    stop.force(0)
    stop.submitted()
    back(stop)
    assert (stop.phase, stop.hold) == (phase, hold)


def test_the_diagram_shows_every_change_of_phase():
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    drawn = set(re.findall(r"^ +(\w+) --> (\w+):", page, re.MULTILINE))
    listed = {(before, after) for before, moves in TRANSITIONS.items() for after in moves.values() if after != before}
    with_a_hold = {
        (before, Phase.HELD) for before, after in listed if after is Phase.WAITING and before is not Phase.HELD
    }
    assert drawn == listed | with_a_hold
