import json
import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.policy.actions import PromptStatus
from watcher.store import agents, events, opening, prompts, watchers
from watcher.store.database import Journal
from watcher.store.opening import open_database
from watcher.store.schema import MIGRATIONS


def test_the_state_is_versioned_and_a_newer_one_is_refused_untouched():
    with closing(open_database(paths.state_file())) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = paths.state_file().read_bytes()
    with pytest.raises(UserError, match="newer panesitter"):
        open_database(paths.state_file())
    assert paths.state_file().read_bytes() == before


def test_a_migration_is_waited_for_longer_than_any_other_lock(monkeypatch):
    monkeypatch.setattr(opening, "_LOCK_WAIT", 0.01)
    paths.private_folder(paths.state_folder())
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None, check_same_thread=False)) as other:
        other.executescript(f"PRAGMA journal_mode = WAL; {MIGRATIONS[0]} PRAGMA user_version = 1; BEGIN IMMEDIATE")
        ending = threading.Timer(0.5, other.rollback)
        ending.start()
        try:
            with closing(open_database(paths.state_file())) as db:
                assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        finally:
            ending.join()


def test_writes_wait_together_until_there_is_room():
    journal = Journal(open_database(None))
    journal.db.execute("PRAGMA max_page_count = 1")
    journal.add(partial(watchers.write_note, name="small", value="kept"))
    journal.add(partial(watchers.write_note, name="large", value="x" * 100_000))
    assert not journal.flush() and "full" in journal.problem
    assert watchers.read_note(journal.db, "small") == ""
    journal.db.execute("PRAGMA max_page_count = 1000")
    assert journal.flush() and watchers.read_note(journal.db, "small") == "kept"


def test_history_is_bounded_by_age_alone():
    db = open_database(None)
    rows = ((at,) for at in range(60_000))
    db.executemany(
        "INSERT INTO events VALUES (NULL, ?, 1, 'work', 'claude', 'limit', '', NULL, NULL, NULL, 'work')", rows
    )
    events.prune(db, before=2)
    assert db.execute("SELECT min(at), count(*) FROM events").fetchone() == (2, 59_998)


def test_a_version_1_state_opens_whole_and_its_dropped_prompts_stay_out_of_the_queue():
    paths.private_folder(paths.state_folder())
    stroke = {"at": 1, "move": "submit", "text": "third", "prompt_id": 3, "entered": True}
    memory = {"paused": True, "stroke": stroke, "stop": {"kind": "limited", "episode": 1, "seen_at": 1}}
    record = {"socket": "s", "server": "1/1", "pane": "%0", "session": "work", "kind": "claude", "memory": memory}
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as old:
        old.executescript(f"{MIGRATIONS[0]} PRAGMA user_version = 1;")
        old.execute("INSERT INTO agents VALUES (7, 's', 1, 'idle', 0, NULL, ?)", [json.dumps(record | {"id": 7})])
        for row in [("first", "unsure"), ("second", "finished"), ("third", "typing"), ("fourth", "queued")]:
            old.execute("INSERT INTO prompts VALUES (NULL, 7, ?, 'cli', 1, 0, 0, NULL, ?, '')", row)
    with closing(open_database(paths.state_file())) as db:
        assert [prompt.text for prompt in prompts.waiting(db)] == ["third", "fourth"]
        assert prompts.get(db, 1).text == "first"
        stored = agents.get(db, 7).memory
        assert (stored.paused, stored.keys.keystroke.text, stored.stop.incident) == (True, "third", 1)


def test_a_prompt_in_doubt_neither_expires_nor_is_pruned_nor_withdrawn():
    db = open_database(None)
    number = prompts.add(db, 7, "deploy", "cli", 1, expires=True)
    prompts.mark(db, number, PromptStatus.UNSURE)
    prompts.prune(db, before=2)
    assert not prompts.withdraw(db, number)
    assert [(prompt.text, prompt.expires) for prompt in prompts.waiting(db)] == [("deploy", False)]
    assert prompts.remove(db, number)
