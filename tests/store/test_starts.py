"""Requests to start an agent, whose JSON does not name their kind."""

import pytest

from watcher.context import open_context
from watcher.store import starts


@pytest.mark.parametrize(
    ("stored", "wanted"),
    [
        ('{"project":"web","prompt":"","source":"cli","wants_answer":null}', starts.NewAgent("web", "", "cli", None)),
        ('{"agent_id":7,"incident":2}', starts.Reopening(7, 2)),
    ],
)
def test_each_kind_keeps_its_stored_form(stored, wanted):
    with open_context() as context:
        number = starts.add(context.db, "socket", starts.Request(1.5, wanted))
        assert context.db.execute("SELECT request FROM starts").fetchone()[0] == f'{{"at":1.5,"wanted":{stored}}}'
        assert starts.waiting(context.db, "socket") == {number: starts.Request(1.5, wanted)}
