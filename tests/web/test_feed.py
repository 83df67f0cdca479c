"""What is pushed to browsers, and what that costs."""

import asyncio
import socket
import time
from dataclasses import replace

import pytest

from tests.support.waiting import eventually
from tests.web.visitor import UPGRADE
from watcher.context import open_context
from watcher.frontends.web import feed, viewer, views
from watcher.frontends.web.auth import KEY_HEADER
from watcher.jobs import store as stored_jobs
from watcher.operations import revisions, screens
from watcher.policy.actions import PromptStatus
from watcher.store import agents, events, prompts, statuses
from watcher.tmux import panes
from watcher.tmux.client import Tmux


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(feed, "_EVERY", 0.01)
    monkeypatch.setattr(feed, "_LEAST_REST", 0.01)


@pytest.fixture
def rounds(monkeypatch):
    """Grows by one with each round of the feed."""
    made, of_state = [], revisions.of_state
    monkeypatch.setattr(revisions, "of_state", lambda: made.append(1) or of_state())
    return made


async def more(rounds, number=5):
    enough = len(rounds) + number
    await eventually(lambda: len(rounds) >= enough)


async def pane(world, context, session):
    """A stored agent whose pane echoes what is typed."""
    pane_id = world.tmux("new-session", "-d", "-s", session, "-P", "-F", "#{pane_id}", f"echo {session}; exec cat")
    server = (await panes.list_panes(Tmux(world.socket))).server
    agent = agents.Agent(world.socket, server, pane_id, session, "claude")
    agents.save(context.db, agent)
    return agent


async def test_a_screen_is_pushed_only_when_it_changes(world, context, owner, rounds):
    agent = await pane(world, context, "first")
    live = await owner.live(agent.id)
    await live.screen_with("first")
    live.received.clear()
    await more(rounds)
    world.tmux("send-keys", "-t", agent.pane, "x")
    await live.screen_with("x")
    assert [message["kind"] for message in live.received if message["kind"] in ("screen", "overview")] == ["screen"]
    world.tmux("kill-pane", "-t", agent.pane)
    assert (await live.next("screen", lambda view: "missing" in view))["rows"] == []


async def test_only_shown_panes_are_looked_at_and_nothing_with_no_browser(world, context, owner, rounds, monkeypatch):
    looked_at, snapshot = [], screens.snapshot
    monkeypatch.setattr(screens, "snapshot", lambda *given: looked_at.append(given[0]) or snapshot(*given))
    first, second = await pane(world, context, "first"), await pane(world, context, "second")
    assert not rounds
    live = await owner.live(first.id)
    await live.screen_with("first")
    assert set(looked_at) == {first.id}
    for nonsense in ("{", "[]", '{"show": "1"}', '{"show": []}'):
        await live.socket.send_str(nonsense)
    await live.socket.send_json({"show": second.id})
    await live.screen_with("second")
    looked_at.clear()
    await more(rounds)
    assert set(looked_at) == {second.id}
    await live.socket.close()
    await asyncio.sleep(0.1)
    before = len(rounds), len(looked_at)
    await asyncio.sleep(0.2)  # twenty rounds' worth, in which nothing may happen
    assert (len(rounds), len(looked_at)) == before


async def test_the_agents_are_read_again_only_when_the_state_has_changed(world, context, owner, rounds, monkeypatch):
    monkeypatch.setattr(feed, "_SLOW_EVERY", 3600)
    live = await owner.live()
    await live.next("quota")
    read, list_agents = [], statuses.list_agents
    monkeypatch.setattr(statuses, "list_agents", lambda *given, **more: read.append(1) or list_agents(*given, **more))
    await more(rounds)
    assert not read
    with open_context() as watchers:
        await pane(world, watchers, "first")
    await live.next("overview", lambda view: view["agents"])


async def test_a_still_pane_is_not_captured_again(world, context, client):
    agent = await pane(world, context, "first")
    stamp = (await client.run(screens.snapshot(agent.id))).stamp
    async with asyncio.timeout(10):
        while (again := await client.run(screens.snapshot(agent.id, stamp))).stamp != stamp:
            stamp = again.stamp
            await asyncio.sleep(0.1)
    assert again.text is None
    world.tmux("resize-window", "-t", agent.pane, "-x", 50, "-y", 10)
    resized = await client.run(screens.snapshot(agent.id, stamp))
    assert (resized.columns, resized.lines) == (50, 10) and "first" in resized.text


async def test_a_stuck_browser_is_dropped_and_holds_up_no_other(owner, rounds, monkeypatch):
    monkeypatch.setattr(viewer, "SEND_PATIENCE", 1)
    monkeypatch.setattr(feed, "MOST_VIEWERS", 2)
    monkeypatch.setattr(revisions, "changes_by_others", lambda db: len(rounds))
    monkeypatch.setattr(feed, "cleaned", lambda view: view)
    monkeypatch.setattr(views, "overview", lambda *_: asyncio.sleep(0, {"round": len(rounds), "bulk": "x" * 10**6}))
    headers = UPGRADE | {"Host": f"127.0.0.1:{owner.port}", "Origin": owner.origin, "Cookie": owner.cookie}
    headers[KEY_HEADER] = owner.key
    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stuck.connect(("127.0.0.1", owner.port))
        lines = ["GET /api/live HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        stuck.sendall("\r\n".join(lines).encode())
        await more(rounds, 1)
        live, places = await owner.live(), []
        async with asyncio.timeout(20):
            while 101 not in places:
                await live.next("overview")
                places.append((await owner.request("/api/live", headers=UPGRADE)).status)
    # The other got frame after frame while the stuck one still had its place.
    assert places.count(503) >= 3


async def test_the_timeline_events_and_warnings(context, owner):
    agent, now = agents.Agent("/nowhere", "1/1", "%1", "work", "claude"), round(time.time())
    agents.save(context.db, agent)
    for ago, kind, detail in ((90_000, "state", "working"), (600, "state", "limited"), (600, "limit", "hit it")):
        events.add(context.db, events.Entry(now - ago, agent.id, "work", "claude", kind, detail))
    live = await owner.live()
    assert (await live.next("overview"))["warnings"][0].startswith("No watcher is running.")
    history = await live.next("history")
    (state, start, end), latest = history["lanes"][0]["spans"]
    assert (state, end, latest) == ("working", now - 600, ["limited", now - 600, None])
    assert now - start == pytest.approx(24 * 3600, abs=660)
    assert (await (await owner.live(agent.id)).next("events"))["events"] == [
        {"at": now - 600, "kind": "limit", "detail": "hit it"}
    ]


async def test_a_prompt_in_doubt_is_told_from_those_that_are_only_held(context, client):
    agent = agents.Agent("/nowhere", "1/1", "%1", "work", "claude")
    agents.save(context.db, agent)
    ids = [prompts.add(context.db, agent.id, text, "cli", 0) for text in ("first", "second", "third")]
    prompts.mark(context.db, ids[0], PromptStatus.UNSURE)
    status = replace(statuses.by_id(context.db, agent.id), held_prompts=tuple(ids[:2]))
    [shown] = (await views.overview(client, [status]))["agents"]
    assert [prompt["status"] for prompt in shown["queue"]] == ["unsure", "held", "queued"]


async def test_jobs_come_with_their_next_run_and_results(world, context, client):
    world.configure(jobs=[{"name": "review", "when": "0 7 * * *", "prompt": "review it", "command": "false"}])
    run = stored_jobs.Run("review", 100, status=stored_jobs.RunStatus.OK, ended_at=160)
    stored_jobs.add_run(context.db, run)
    stored_jobs.save_run(context.db, run, "fine " * 5000)
    [job] = (await views.scheduled(client))["jobs"]
    [result] = job["runs"]
    assert job["next_run"] > time.time()
    assert (result["ok"], result["duration"], len(result["answer"])) == (True, 60, 400)


async def test_a_part_that_cannot_be_read_is_reported_and_the_rest_goes_on(owner, monkeypatch):
    monkeypatch.setattr(feed, "_SLOW_EVERY", 0)
    with monkeypatch.context() as patch:
        patch.setattr(views, "scheduled", lambda client: 1 / 0)
        live = await owner.live()
        await live.next("history")
        assert "cannot read its jobs" in (await live.next("faults", lambda view: view["warnings"]))["warnings"][0]
    assert await live.next("faults") == {"warnings": []}
