import asyncio
import os
import sys
from contextlib import closing

import pytest

from watcher.common import paths
from watcher.common.file_watch import FileWatch
from watcher.store import commits, watchers
from watcher.store.commits import Commits, CommitWaiter
from watcher.store.opening import open_database

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


def replace(file):
    file.with_name("new").write_text("b")
    file.with_name("new").replace(file)


@pytest.mark.parametrize("change", [lambda file: file.write_text("b"), replace, os.unlink])
async def test_a_change_wakes_the_loop(tmp_path, change):
    (file := tmp_path / "file").write_text("a")
    changed = asyncio.Event()
    with closing(FileWatch()) as files, file.open():
        assert files.on_change(file, changed.set)
        change(file)
        await asyncio.wait_for(changed.wait(), 10)


async def test_many_writes_to_a_terminal_call_back_once_and_only_when_collected():
    outside, inside = os.openpty()
    calls = []
    with closing(FileWatch(wake=False)) as files, os.fdopen(outside), os.fdopen(inside, "wb", 0) as terminal:
        assert files.on_change(os.ttyname(inside), lambda: calls.append(1))
        for _ in range(3):
            terminal.write(b"x")
            await asyncio.sleep(0)
        assert calls == []
        files.collect()
        terminal.write(b"x")
        files.collect()
    assert calls == [1]


async def test_a_file_that_is_missing_cannot_be_watched(tmp_path):
    with closing(FileWatch()) as files:
        assert not files.on_change(tmp_path / "missing", print)


async def test_each_commit_by_another_is_heard():
    heard = asyncio.Event()
    with (
        closing(open_database(paths.state_file())) as ours,
        closing(open_database(paths.state_file())) as theirs,
        closing(FileWatch()) as files,
        closing(Commits(ours, files, heard.set)) as listener,
    ):
        theirs.execute("PRAGMA synchronous = OFF")
        assert listener.listen()
        for number in range(3):
            watchers.write_note(theirs, "note", str(number))
            await asyncio.wait_for(heard.wait(), 10)
            heard.clear()


async def test_waiters_share_a_watch_and_hear_of_any_commit_since_their_last_rest():
    with closing(open_database(paths.state_file())) as ours, closing(open_database(paths.state_file())) as theirs:
        with closing(CommitWaiter(ours, 600)) as one, closing(CommitWaiter(ours, 600)) as other:
            assert one._commits is other._commits
            for writer in (theirs, ours):
                watchers.write_note(writer, "note", str(id(writer)))
                await asyncio.wait_for(one.rest(600), 10)
                await asyncio.wait_for(other.rest(600), 10)
        assert not commits._shared


async def test_a_waiter_polls_where_commits_cannot_be_heard(monkeypatch):
    monkeypatch.setattr(FileWatch, "on_change", lambda *_: False)
    with closing(open_database(paths.state_file())) as db, closing(CommitWaiter(db, 0.01)) as waiter:
        resting = asyncio.create_task(waiter.rest(600))
        assert (await asyncio.wait([resting], timeout=10))[0]


async def test_the_end_of_a_task_ends_a_rest():
    with closing(open_database(paths.state_file())) as db, closing(CommitWaiter(db, 600)) as waiter:
        waiter.wake_after(task := asyncio.create_task(asyncio.sleep(0.01)))
        await asyncio.wait_for(waiter.rest(600), 10)
        assert task.done()
