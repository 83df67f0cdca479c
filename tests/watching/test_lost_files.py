"""The config, the state or a tmux server goes missing."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.waiting import until
from tests.support.world import limit
from watcher.common import paths
from watcher.common.times import DAY
from watcher.context import open_context
from watcher.store import agents, unwatched


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_text("\n")], ids=["missing", "empty"])
def test_a_config_that_is_gone_for_a_while_changes_nothing(world, telegram, lose):
    world.agent("work")
    excluded = world.agent("private")
    excluded.turn(limit(-5))
    watcher = world.watch(telegram, sessions=[{"name": "work"}])
    text = paths.config_file().read_text()
    lose(paths.config_file())
    telegram.wait_for("the config is missing or empty")
    assert "put it back first" in world.run("jobs", "add", "new", "--when", "@daily", "--prompt", "Look.").stderr
    paths.config_file().write_text(text)
    telegram.wait_for("This has passed", among=telegram.edits)
    assert excluded.keys == [] and "session=private" not in watcher.output


@pytest.mark.slow
def test_our_own_edit_applies_even_if_it_leaves_no_setting(world):
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text('[[jobs]]\nname = "only"\nwhen = "@yearly"\nprompt = "Look."\n')
    watcher = world.start_watcher()
    assert world.run("jobs", "remove", "only").returncode == 0
    watcher.wait_for("the config has changed")


@pytest.mark.parametrize("lose", [shutil.rmtree, lambda folder: (folder / "state.db").unlink()], ids=["all", "db"])
def test_a_deleted_state_leaves_one_watcher_which_says_so_and_forgets_nothing(world, telegram, lose):
    agent = world.agent()
    world.watch(telegram)
    world.wait_for_status("work", state="idle")
    world.run("pause", "work")
    world.run("send", "work", "next")
    lose(paths.state_folder())
    assert "already" in world.run("watch").stderr
    telegram.wait_for("found its state file deleted")
    agent.turn(limit(-5))
    world.wait_for_status("work", state="limited", paused=True, queued=1)
    assert agent.keys == [] and "state file deleted" in world.run("log").stdout


def test_a_lock_that_is_cleaned_away_is_taken_again(world):
    world.watch()
    [lock] = Path(world.socket).parent.glob(".*lock")
    lock.unlink()
    until(lock.exists)
    shutil.rmtree(paths.state_folder())
    assert "already" in world.run("watch").stderr


def last_watched(days_ago):
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as db:
        db.execute("UPDATE watchers SET swept_at = ?", [time.time() - days_ago * DAY])


def test_agents_that_nobody_watches_any_more_leave_the_status(world):
    world.agent("done"), world.agent("waiting")
    watcher = world.watch()
    world.wait_for_status("waiting", state="idle")
    watcher.stop()
    world.run("send", "waiting", "next")

    def shown():
        return {status.name: status.state for status in world.statuses()}

    assert shown() == {"done": "idle", "waiting": "idle"}
    last_watched(2)
    assert shown() == {"waiting": "idle"} and world.run("pause", "done").returncode == 0
    last_watched(0)
    world.kill_server()
    until(lambda: shown() == {"waiting": "gone"})
    last_watched(31)
    assert shown() == {}
    with open_context() as context:
        unwatched.forget(context.db, "another", before=time.time() - 30 * DAY)
        assert agents.load(context.db) == []
