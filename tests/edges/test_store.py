from contextlib import closing
from functools import partial

import pytest

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.edges.store import events, watchers
from watcher.edges.store.database import Journal, open_database
from watcher.edges.store.schema import MIGRATIONS


def test_the_state_is_versioned_and_a_newer_one_is_refused_untouched():
    with closing(open_database(paths.state_file())) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = paths.state_file().read_bytes()
    with pytest.raises(UserError, match="newer panesitter"):
        open_database(paths.state_file())
    assert paths.state_file().read_bytes() == before


def test_writes_wait_together_until_there_is_room():
    journal = Journal(open_database(None))
    journal.db.execute("PRAGMA max_page_count = 1")
    journal.add(partial(watchers.write_note, name="small", value="kept"))
    journal.add(partial(watchers.write_note, name="large", value="x" * 100_000))
    assert not journal.flush() and "full" in journal.problem
    assert watchers.read_note(journal.db, "small") == ""
    journal.db.execute("PRAGMA max_page_count = 1000")
    assert journal.flush() and watchers.read_note(journal.db, "small") == "kept"


def test_history_is_bounded_by_age_and_by_size(monkeypatch):
    monkeypatch.setattr(events, "_MOST_ROWS", 3)
    db = open_database(None)
    for at in range(10):
        events.add(db, events.Entry(at, 1, "work", "claude", "limit", ""))
    events.prune(db, before=2)
    assert [entry.at for entry in events.since(db, 0)] == [7, 8, 9]
    events.prune(db, before=9)
    assert [entry.at for entry in events.since(db, 0)] == [9]
