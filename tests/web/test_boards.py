"""Backlog boards in the feed and the API."""

import asyncio
import json
import subprocess
import sys
import time

import psutil
import pytest

from watcher.backlog import editing, store
from watcher.backlog.cards import CardState
from watcher.backlog.store import Board, RunRecord
from watcher.common.phrases import phrase
from watcher.frontends.web import feed
from watcher.operations import revisions

KEY = "sk-abcdefghijklmnopqr"


def add(db, folder, text, state=CardState.WAITING, detail="", output=""):
    card = editing.add(db, Board(str(folder), "night", "shop"), text)
    card.become(state, detail, output)
    store.save_card(db, card)
    return card.id


def start_run(db, pid, **fields):
    board = store.boards(db)[0]
    board.run = RunRecord(time.time(), (pid, psutil.Process(pid).create_time()), **fields)
    store.save_board(db, board)


def groups(view):
    return [
        (each["state"], each["count"], [card["id"] for card in each["cards"]]) for each in view["boards"][0]["groups"]
    ]


async def test_the_feed_has_the_first_cards_of_each_state_and_the_rest_can_be_fetched(owner, context, home):
    landed = add(context.db, home, "Done", CardState.LANDED)
    waiting = [add(context.db, home, f"Card {number}") for number in range(8)]
    fixing, parked = add(context.db, home, "Now", CardState.FIXING), add(context.db, home, "Red", CardState.PARKED)
    start_run(context.db, psutil.Process().pid, hold=phrase("backlog.paused", until=2e9, reason="a limit"))
    view = await (await owner.live()).next("boards")
    assert groups(view) == [
        ("parked", 1, [parked]),
        ("fixing", 1, [fixing]),
        ("waiting", 8, waiting[:6]),
        ("landed", 1, [landed]),
    ]
    [board] = view["boards"]
    assert board["paused"] and board["status"] == "Paused until \x1f2000000000\x1f: a limit."
    assert board["tally"] == "1 of 11 cards landed, 1 under way, 1 parked, 8 waiting"
    assert [card["id"] for card in (await owner.call(None, "cards", board=1, state="waiting"))["cards"]] == waiting


async def test_promise_5_a_card_is_masked_even_where_it_is_cut_or_coloured(owner, context, home):
    coloured = f"{KEY[:8]}\x1b[31m{KEY[8:]}"
    card = add(context.db, home, f"{'x' * 287} {KEY}\n{KEY}", CardState.PARKED, f"{'x' * 288} {KEY}", coloured)
    sent = [
        await (await owner.live()).next("boards"),
        await owner.call(None, "cards", board=1, state="parked"),
        details := await owner.call(None, "card", card=card),
        await owner.call(None, "drop-card", card=card),
    ]
    assert KEY[:5] not in json.dumps(sent) and details["output"] == "[masked]"


async def test_retry_and_drop_show_at_once_and_refuse_in_words(owner, context, home, monkeypatch):
    monkeypatch.setattr(feed, "_SLOW_EVERY", 3600)
    card, landed = add(context.db, home, "Red", CardState.PARKED), add(context.db, home, "Done", CardState.LANDED)
    live = await owner.live()
    await live.next("boards")
    assert await owner.call(None, "retry-card", card=card) == {"done": True, "running": False}
    await live.next("boards", lambda view: ("waiting", 1, [card]) in groups(view))
    assert (await owner.call(None, "drop-card", card=card))["done"]
    await live.next("boards", lambda view: ("dropped", 1, [card]) in groups(view))
    assert [
        (await owner.call(None, "retry-card", card=landed))["text"],
        (await owner.call(None, "drop-card", card=landed))["text"],
        (await owner.call(None, "stop-run", board=9))["text"],
    ] == [
        "Card 2 is landed, so there is nothing to retry.",
        "Card 2 is landed, so it cannot be dropped.",
        "There is no board 9.",
    ]
    assert (await owner.request("/api/cards", "POST", json={"board": 1, "state": "lost"})).status == 400


async def test_cards_are_read_again_only_after_a_change_or_a_killed_run(owner, context, home, monkeypatch):
    monkeypatch.setattr(feed, "_SLOW_EVERY", 0)
    monkeypatch.setattr(feed, "_EVERY", 0.01)
    reads, states = [], store.states
    monkeypatch.setattr(store, "states", lambda *arguments: reads.append(1) or states(*arguments))
    card = add(context.db, home, "Now", CardState.FIXING)
    run = await asyncio.create_subprocess_exec("cat", stdin=subprocess.PIPE)
    try:
        start_run(context.db, run.pid)
        live = await owner.live()
        assert (await live.next("boards"))["boards"][0]["running"]
        for _ in range(3):
            await live.next("clock")
        assert len(reads) == 1
    finally:
        await run.communicate(b"\n")
    view = await live.next("boards")
    assert groups(view) == [("waiting", 1, [card])] and "stopped unexpectedly" in view["boards"][0]["status"]


async def test_with_no_board_nothing_is_sent(owner, client):
    live = await owner.live()
    await live.next("quota")
    assert await client.run(revisions.of_boards()) == ""
    assert "boards" not in {message["kind"] for message in live.received}


@pytest.mark.slow
def test_with_no_board_the_backlog_is_not_imported(context):
    program = """
import asyncio, sys
import watcher.frontends.web.serve
from watcher.operations import revisions
from watcher.operations.client import open_client
with open_client() as client:
    asyncio.run(client.run(revisions.of_boards()))
print([name for name in sys.modules if name.startswith("watcher.backlog")])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
