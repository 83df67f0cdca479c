"""The report as it is read: in a terminal, and on a phone."""

import json
import os
import re
import time
from dataclasses import replace

import pytest

from detectors import State
from watcher.frontends.cli.client import perform
from watcher.jobs import store
from watcher.operations import report, report_text
from watcher.policy.memory import Memory
from watcher.store import agents, prompts
from watcher.wording import say

KEY = "sk-abcdefghijklmnop0123456789"


def test_with_nothing_to_tell_and_no_watcher(world):
    text = world.run("report").stdout
    assert "No watcher is running" in text and "No agent was seen." in text
    assert "History goes back no further." in world.run("report", "--since", "90d").stdout
    assert "not a duration" in world.run("report", "--since", "lately").stderr


@pytest.mark.parametrize("room", [1700, 3500, 12_000])
def test_a_crowd_fits_its_room_and_what_is_left_out_is_counted(past, room):
    past.crowd(30, 17)
    stuck = past.agent("stuck", (100, "waiting"))
    agents.save(past.db, replace(stuck, memory=Memory(State.NEEDS_INPUT, past.now - 100)))
    text = say(report_text.shortened(perform(report.report()), "/resume", room))
    assert len(text.encode()) <= room and text.startswith("Needs you now\n• stuck")
    assert "In all: 31 agents, 510 turns" in text
    more = re.search(r"and (\d+) more agents?", text)
    assert len(re.findall(r"^\S+: \d+ turns$", text, re.MULTILINE)) + int(more[1] if more else 0) == 31
    if earlier := re.findall(r"… (\d+) earlier turns", text):
        assert sum(map(int, earlier)) + text.count("Task ") == 510


def test_the_command_that_a_short_report_names_has_every_turn(past, world):
    past.crowd(30, 17)
    [command] = re.findall(r"`panesitter (report .*)` has all of it", world.run("report").stdout)
    assert world.run(*command.split()).stdout.count("Task ") == 510


def test_jobs_are_counted_and_their_answers_masked(past, world):
    for ago, status in ((90_000, "ok"), (900, "error"), (800, "ok"), (700, "ok")):
        run = store.Run("audit", past.now - ago, status=store.RunStatus(status), ended_at=past.now - ago + 5)
        store.add_run(past.db, run)
        store.save_run(past.db, run, f"\nFound {KEY}\x1b[2J\nand more")
    text = world.run("report").stdout
    assert "• audit: 2 ok, 1 error" in text and "ok: Found [masked]\n" in text
    assert json.loads(world.run("report", "--json").stdout)["jobs"][0]["runs"] == {"ok": 2, "error": 1}


def test_the_quota_that_is_left(world):
    window = {"used_percentage": 93, "resets_at": int(time.time()) + 3600}
    world.run("statusline", stdin=json.dumps({"session_id": "one", "rate_limits": {"five_hour": window}}))
    assert "5-hour window: 7% left" in world.run("report").stdout
    assert json.loads(world.run("report", "--json").stdout)["quota"][0]["used_percent"] == 93


def test_only_an_agent_that_was_idle_is_said_to_have_been(past, world):
    past.agent("asks", (20, "waiting"), (5, "gone"))
    past.agent("rests", (900, "unknown"), (898, "working"), (897.9, "idle"), (5, "gone"))
    text = world.run("report").stdout
    assert "waiting for you 15s" in text and "Only idle: rests\n" in text


def test_after_a_power_cut_the_work_counts_and_the_stranded_queue_needs_the_user(past, world):
    stranded = replace(past.agent("work", (900, "working")), server=f"{os.getpid()}/1")
    agents.save(past.db, stranded)
    prompts.add(past.db, stranded.id, "go on", "cli", past.now)
    past.heartbeat(600, running=False)
    text = world.run("report").stdout
    assert ": its tmux server has ended. Held until it is back: 1 queued prompt." in text
    assert "working 5m\n" in text


def test_an_answer_never_stands_in_for_a_prompt_that_is_not_known(past, world):
    past.turn(past.agent("work"), 100, 60, "", "Deleted the cache.")
    assert re.search(r"\d:\d\d \(1m\)\n  → Deleted the cache\.", world.run("report").stdout)


def test_a_long_history_lists_its_end_and_sums_the_whole(past, world):
    agent = past.agent("work")
    past.note(agent, 9000, "limit", "the oldest line")
    for number in range(300):
        past.note(agent, 8000 - number, "keys", f"line {number}.")
    done = world.run("history")
    assert "line 50." in done.stdout and "line 299." in done.stdout and "line 49." not in done.stdout
    assert "the latest 250; `--all`" in done.stderr and "1 stop, 0 resumes" in done.stdout
    whole = world.run("history", "--all").stdout
    assert "the oldest line" in whole and "--all" not in whole
    assert len(json.loads(world.run("history", "--json").stdout)) == 301


def test_turns_that_are_not_read_are_counted_and_the_reader_is_told_where_they_are(past):
    past.crowd(3, 10)
    made = perform(report.report(most_turns=7))
    assert [(agent.count, len(agent.turns)) for agent in made.agents] == [(10, 2)] * 3
    assert [turn.prompt[:8] for turn in made.agents[0].turns] == ["Task 0.8", "Task 0.9"]
    assert "report --all --since 24h" in say(report_text.where_the_rest_is(made))
    assert not report_text.where_the_rest_is(perform(report.report(most_turns=30)))
