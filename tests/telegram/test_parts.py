"""Joining split text, and choices that wait."""

import time

import pytest

from watcher.frontends.telegram import message_queue
from watcher.frontends.telegram.agent_choice import split_name
from watcher.frontends.telegram.buttons import PendingButtons
from watcher.frontends.telegram.incoming import IncomingText

FULL, LONG = "x" * 4096, "y" * 3000


@pytest.mark.parametrize(
    ("parts", "texts"),
    [
        ([FULL, FULL, "end"], [FULL + FULL + "end"]),
        ([FULL, "/usr/bin"], [FULL + "/usr/bin"]),
        ([FULL[1:], "🙂"], [FULL[1:] + "🙂"]),
        (["🙂" * 2048, "end"], ["🙂" * 2048 + "end"]),
        ([LONG, LONG], [f"{LONG}\n{LONG}"]),
        ([FULL, "end", "another"], [FULL + "end", "another"]),
        ([LONG, "would have fitted"], [LONG, "would have fitted"]),
        ([FULL, "/stop"], [FULL, "/stop"]),
        (["short", FULL], ["short", FULL]),
    ],
    ids=range(9),
)
async def test_only_what_a_client_split_is_joined(parts, texts, monkeypatch):
    monkeypatch.setattr(message_queue, "_NEXT_PART_WITHIN", 0.01)
    queue = message_queue.MessageQueue({"stop"})
    for number, part in enumerate(parts):
        queue.add(IncomingText(1, number, None, time.time(), part))
    assert [(await queue.take()).incoming.text for _ in texts] == texts


async def test_the_tail_of_a_late_text_is_not_run_by_itself():
    queue, edge = message_queue.MessageQueue({"stop"}), time.time() - message_queue.FRESH_FOR
    for number, (text, at) in enumerate([(FULL, edge - 1), ("end", edge + 2), ("another", edge + 60)]):
        queue.add(IncomingText(1, number, None, at, text))
    assert [part.text for part in (await queue.take()).parts] == [FULL, "end"]
    assert (await queue.take()).incoming.text == "another"


def test_a_set_of_buttons_is_used_once_and_expires():
    pending = PendingButtons()
    first, second = pending.make([("one", "an action"), ("two", "another")])
    [expired] = pending.make([("one", "an action")], lasts=0)
    assert [pending.take(button.data) for button in (second, first, second, expired)] == ["another", None, None, None]


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("web app go", ("web app", "go")),
        ("web apple", ("web", "apple")),
        ("web\nline one\n  two", ("web", "line one\n  two")),
        ("website go", ("", "website go")),
    ],
)
def test_a_name_matches_whole_words(text, split):
    assert split_name(text, ["web", "web app"]) == split
