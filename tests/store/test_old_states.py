"""State files that earlier releases wrote still open whole.

`tests/states/schema-N.sql` is the state that a release's own watcher left when it was killed, with Telegram and a
webhook answering 500. Each session is named after its situation. `schema-N.json` holds what that release's commands
then printed, when, and under which config. They are records: add a pair for a new schema, and edit none.
"""

import json
import os
import re
import sqlite3
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
import tomlkit
import tzlocal
from typer.testing import CliRunner

from tests.support.receiver import Receiver
from tests.support.waiting import until
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.frontends.cli.app import app
from watcher.store import agents, hubs
from watcher.store.opening import open_database

STATES = Path(__file__).parents[1] / "states"
SOCKET = "/tmp/tmux-1000/default"
# SQLite dumps a time with an exponent where fewer digits would lose some of it.
INSTANT = re.compile(r"(?<![\w.])(?:\d{10}|\d\.\d+e\+09)\b")
COMMANDS = [
    "status --json",
    "queue list --json",
    "history --json --since 365d",
    "jobs list --json",
    "jobs history --json",
]


class OldState:
    def __init__(self, dump):
        self.dump = dump.read_text(encoding="utf-8")
        self.facts = json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))

    def install(self, socket=SOCKET, later_by=0):
        """Make it the state file, as if it had been written for that server and so many seconds later."""
        written = self.facts["printed_at"]

        def moved(number):
            value = Decimal(number[0])
            return f"{value + later_by:f}" if abs(value - written) < 7 * 86400 else number[0]

        dump = (INSTANT.sub(moved, self.dump) if later_by else self.dump).replace(SOCKET, socket)
        paths.private_folder(paths.state_file().parent)
        with closing(sqlite3.connect(paths.state_file())) as db:
            db.executescript(dump)


@pytest.fixture(params=sorted(dump.stem for dump in STATES.glob("*.sql")))
def old(request):
    return OldState(STATES / f"{request.param}.sql")


@pytest.fixture
def back_then(old, monkeypatch):
    """The state at the moment of printing, with its tmux server still running, or its agents would count as gone."""
    old.install()
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text(tomlkit.dumps(old.facts["config"]))
    server, process = old.facts["tmux_server"], psutil.Process
    running = Mock(process, status=lambda: psutil.STATUS_SLEEPING, create_time=lambda: server["started_at"])
    monkeypatch.setattr(psutil, "Process", lambda pid=None: running if pid == server["pid"] else process(pid))
    monkeypatch.setattr(time, "time", lambda: float(old.facts["printed_at"]))
    tzlocal.reload_localzone()


# Schema 3's state has fewer situations, and three agents in the session `dev`.
of_every_situation = pytest.mark.parametrize("old", ["schema-1", "schema-2"], indirect=True)


def output(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_every_field_that_the_old_release_printed_is_still_printed(old, back_then, command):
    before, now = old.facts["printed"][command], json.loads(output(command))
    assert before and len(now) == len(before)
    assert [{name: row[name] for name in was if name in row} for was, row in zip(before, now, strict=True)] == before


@pytest.mark.parametrize("old", ["schema-5"], indirect=True)
def test_the_report_is_as_it_was_printed(old, back_then):
    before, now = old.facts["printed"]["report --json"], json.loads(output("report --json"))
    without_host = [{**agent, "host": ""} for agent in before["agents"]]
    assert without_host and [{**agent, "host": ""} for agent in now["agents"]] == without_host


def test_old_history_goes_by_its_session(back_then):
    rows = json.loads(output("history --json --since 365d"))
    assert rows and all(row["name"] == row["session"] for row in rows)


@pytest.mark.parametrize("old", ["schema-3"], indirect=True)
def test_agents_that_shared_a_session_keep_their_old_names_until_a_watcher_has_seen_them(old, back_then):
    rows = {row["name"]: row for row in json.loads(output("status --json"))}
    assert set(rows) == {"waiting", "error", "gave-up", "dev:%3", "dev:%4", "dev:%5"}
    assert (rows["dev:%4"]["queued"], rows["dev:%5"]["paused"]) == (1, True)
    assert "then write the tests" in output("queue list dev:%4")


@pytest.mark.parametrize("old", ["schema-3"], indirect=True)
def test_an_alert_from_before_names_is_still_delivered(old, world, telegram):
    old.install(world.socket, later_by=int(time.time()) - old.facts["printed_at"])
    world.watch(telegram, watch={"command": "false"})
    assert "hit a usage limit" in telegram.wait_for("dev:%4 (dev) on ", 20)["plain"]


@pytest.mark.parametrize("old", ["schema-4"], indirect=True)
@pytest.mark.parametrize("command", ["quota --json", "backlog list --json"])
def test_the_quota_and_the_boards_are_as_they_were_printed(old, back_then, command, home, monkeypatch):
    monkeypatch.chdir(home)  # outside a repository, every board is listed
    test_every_field_that_the_old_release_printed_is_still_printed(old, back_then, command)


@pytest.mark.parametrize("old", ["schema-4"], indirect=True)
def test_the_first_hub_gets_the_alerts_that_stand_from_before_the_upgrade(old, back_then):
    with closing(open_database(paths.state_file())) as db:
        hubs.follow(db, "hub", time.time())
        assert sorted(each.alert.name for each in hubs.waiting(db, "hub")) == ["dialog", "gave-up", "waiting"]


def test_a_mute_still_stands(back_then):
    assert re.search(r"error is muted until .*\(in (2h|1h 59m)\)", output("status"))


@of_every_situation
def test_a_new_watcher_delivers_what_was_still_due_and_nothing_twice(old, world, telegram):
    old.install(world.socket, later_by=int(time.time()) - old.facts["printed_at"])

    def edits():
        return [parameters["text"] for method, parameters in telegram.calls if method == "editMessageText"]

    with Receiver() as hook:
        notify = [{"name": "hook", "url": hook.url, "events": ["gone"]}]
        world.watch(telegram, watch={"command": "false"}, notify=notify)
        limit = telegram.wait_for("Claude AI usage limit reached", 20)
        assert limit["plain"].startswith("waiting on ") and "hit a usage limit" in limit["plain"]
        assert list(limit["buttons"]) == ["Show screen", "Resume now", "Don't resume"]
        assert "finished after" in telegram.wait_for("All 12 tests pass – größer als gestern.", 20)["plain"]
        # This one was in the drop box.
        assert "the job finished" in telegram.wait_for("Queues, in short: first in, first out.", 20)["plain"]
        telegram.wait_for("The gate `test ! -e broken` is red", 20)
        hook.wait_for("the agent crashed or was killed", 20)
        until(lambda: any("git push" in text and "This has passed" in text for text in edits()), explain=edits)
    sent = "\n".join(message["plain"] for message in telegram.sent)
    for delivered in ("rm -rf build", "git push", "Locks, in short", "resumed after an error", "the job failed"):
        assert delivered not in sent


@of_every_situation
def test_stops_holds_and_keystrokes_are_as_they_stood(old):
    old.install()
    with closing(open_database(paths.state_file())) as db:
        assert db.execute("SELECT count(*) FROM agents").fetchone() == (len(agents.load(db)),)
        memories = {agent.session: agent.memory for agent in agents.load(db)}
    assert {name: (each.stop.phase, each.stop.hold) for name, each in memories.items() if each.stop} == {
        "waiting": ("waiting", None),
        "error": ("waiting", None),
        "verifying": ("verifying", None),
        "forced": ("forced", None),
        "declined": ("held", "declined"),
        "cancelled": ("held", "cancelled"),
        "gave-up": ("held", "gave_up"),
    }
    assert memories["forced"].keys.keystroke.text == "continue" and memories["typing"].keys.keystroke.prompt_id
    assert memories["verifying"].resumes.at and memories["working"].turns.current.prompt_id
    assert memories["held-queue"].turns.queue_held_through and memories["crashed"].process.crashed_run
    # So that they are not alerted again.
    assert memories["held-queue"].attention.key == "queue reason.queue_overtaken"
    assert memories["gave-up"].attention.key == "held hold.gave_up False"
    assert all(each.incidents >= each.attention.incident > 0 for each in memories.values() if each.attention)


@pytest.mark.parametrize("garbage", ["{", "[]", '{"memory": null}', b"\xff"])
def test_one_record_that_cannot_be_read_does_not_stop_the_migration(old, garbage):
    old.install()
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as db:
        db.execute("UPDATE agents SET record = CAST(? AS TEXT) WHERE id = (SELECT min(id) FROM agents)", (garbage,))
    with closing(open_database(paths.state_file())) as db:
        assert len(agents.load(db)) == len(old.facts["printed"]["status --json"]) - 1


def test_the_state_is_left_to_an_older_watcher_that_still_runs(old, back_then):
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as db:
        db.execute("UPDATE watchers SET pid = ?, swept_at = ?, version = '0.1.0'", (os.getpid(), time.time()))
        as_json = db.execute("PRAGMA user_version").fetchone()[0] >= 3
        problem = json.dumps("tmux has a cold") if as_json else "tmux has a cold"
        db.execute("INSERT INTO problems VALUES (?, 'tmux', ?)", (SOCKET, problem))
        before, config = list(db.iterdump()), paths.config_file().read_text()
        assert all(words in output("status") for words in ("restart it", "gave-up", "tmux has a cold"))
        with pytest.raises(UserError, match="older release still runs; restart it"):
            output("jobs add late --when @daily --prompt hi")
        assert paths.config_file().read_text() == config
        with pytest.raises(UserError, match="older release still runs; restart it"):
            output("pause waiting")
        with pytest.raises(UserError, match="older release still runs; restart it"):
            open_database(paths.state_file())
        assert list(db.iterdump()) == before


def test_a_byte_that_is_not_utf8_spoils_only_its_own_text(old, back_then):
    counts = [len(json.loads(output(command))) for command in COMMANDS[:2]]
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as db:
        db.execute("UPDATE prompts SET text = CAST(x'ff41' AS TEXT)")
        db.execute("UPDATE events SET detail = CAST(x'ff41' AS TEXT) WHERE kind = 'limit'")
    assert [len(json.loads(output(command))) for command in COMMANDS[:2]] == counts
    assert "\ufffdA" in output("queue list") and "\ufffdA" in output("history --since 365d")
