"""The hub's dashboard, as its page calls it."""

import asyncio

import psutil
import pytest

from tests.hosts.conftest import known_at_hub
from tests.support.waiting import eventually
from tests.support.world import limit
from tests.web.visitor import free_port, visiting
from watcher.common.tasks import end_tasks
from watcher.frontends.web import feed
from watcher.frontends.web.serve import serve
from watcher.operations import remote
from watcher.operations.client import open_client
from watcher.store import hosts

pytestmark = pytest.mark.slow


def test_it_shows_and_steers_a_hosts_agent_and_says_when_that_is_lost(world, far):
    here, there, port = world.agent("work"), far.agent("work"), free_port()
    far.watch()
    world.watch(hosts=[far.entry], web={"enabled": True, "port": port}).wait_for("serving the dashboard")
    here.turn(limit(3600)), there.turn(limit(3600))
    own, other = (known_at_hub(name, state="limited").id for name in ("work", "far/work"))

    async def visit():
        async with visiting(port) as owner:
            await owner.sign_in()
            await (await owner.live(other)).screen_with("usage limit reached")
            live = await owner.live()
            await (await owner.live(other)).next("events", lambda view: view.get("events"))
            history = await live.next("host_history", lambda view: view["lanes"])
            [lane] = history["lanes"]
            assert (history["host"], lane["title"], lane["spans"][-1][2]) == ("far", "far/work", None)
            for each in (own, other):
                assert (await owner.call(each, "queue", text="later"))["done"]
            assert (await owner.call(other, "unqueue", prompt=1))["done"]
            assert [each.queued for each in (*world.statuses(), *far.statuses())] == [1, 0]
            with far.down():
                await live.next("overview", lambda view: view["warnings"] and view["agents"][0]["lost"])
                await (await owner.live()).next("host_history", lambda view: not view["lanes"])
                refused = await owner.call(other, "send", text="no")
                assert not (refused["done"] or refused["in_doubt"]) and "far is lost" in refused["text"]

    asyncio.run(visit())


async def test_a_host_that_never_answers_holds_up_no_other_part_of_the_feed(world, monkeypatch):
    world.configure(hosts=[{"name": "slow", "ssh": "slow"}], web={"port": (port := free_port())})
    asked = []

    async def never(*arguments):
        asked.append(arguments)
        await asyncio.Event().wait()

    monkeypatch.setattr(remote, "run", never)
    monkeypatch.setattr(feed, "_SLOW_EVERY", 0)
    monkeypatch.setattr(feed, "_EVERY", 0.01)
    with open_client() as client:
        hosts.save(client.context.db, hosts.Host("slow", "slow"))
        server = asyncio.create_task(serve(client, client.context.live_config))
        await eventually(lambda: any(each.laddr.port == port for each in psutil.Process().net_connections()))
        async with visiting(port) as owner:
            await owner.sign_in()
            live = await owner.live()
            for kind in ("history", "quota", "clock", "clock"):
                await live.next(kind)
        await end_tasks([server], grace=1)
    assert len(asked) == 1
