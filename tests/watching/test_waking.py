"""The kernel's wakers, on real tmux. The interval is an hour, so polling would find nothing in time."""

import asyncio
import sys

import pytest

from tests.support.waiting import until
from tests.support.world import limit
from watcher.observe.server_activity import ServerActivity
from watcher.tmux.client import Tmux
from watcher.tmux.panes import list_panes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems poll")


def test_output_and_a_queued_prompt_wake_the_watcher(world):
    agent = world.agent()
    world.watch(watch={"interval": "1h"})
    assert world.run("send", "work", "hello").returncode == 0
    assert agent.wait_for_prompts(1) == ["hello"]
    agent.turn(limit(600))
    world.wait_for_status("work", state="limited")


async def at_rest(world):
    activity, tmux = ServerActivity(), Tmux(world.socket)
    async with asyncio.timeout(20):
        while activity.has_stirred():
            activity.about_to_call()
            await activity.found_nothing((await list_panes(tmux)).server_pid)
    return activity


@pytest.mark.parametrize("command", [["copy-mode", "-t", "work"], ["rename-session", "other"], ["kill-server"]])
async def test_a_server_at_rest_is_seen_to_stir_for_what_prints_nothing(world, command):
    world.tmux("new-session", "-d", "-s", "work", "cat")
    activity = await at_rest(world)
    world.tmux(*command)
    until(activity.has_stirred)
