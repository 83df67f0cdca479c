import asyncio
import os
import sys
from contextlib import closing

import pytest

from watcher.common import paths
from watcher.common.file_watch import FileWatch
from watcher.store import watchers
from watcher.store.commits import Commits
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
        closing(Commits(ours, files, heard.set)) as commits,
    ):
        theirs.execute("PRAGMA synchronous = OFF")
        assert commits.listen()
        for number in range(3):
            watchers.write_note(theirs, "note", str(number))
            await asyncio.wait_for(heard.wait(), 10)
            heard.clear()
