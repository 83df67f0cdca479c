"""The terminal UI at a hub."""

import asyncio

import pytest

from tests.hosts.conftest import known_at_hub
from tests.terminal.support import opened

pytestmark = pytest.mark.slow


def test_it_shows_and_prompts_a_hosts_agent_and_says_how_to_get_there(world, far):
    there = far.agent("work")
    far.watch()
    world.watch(hosts=[far.entry])
    known_at_hub("far/work", state="idle")

    async def visit():
        async with opened() as ui:
            await ui.sees("Prompt for far/work", "? for shortcuts")
            ui.type("shello")
            ui.press("enter")
            await ui.sees("● Done.")
            ui.press("escape", "g")
            await ui.sees("far/work is on another machine: ssh")

    asyncio.run(visit())
    assert there.prompts == ["hello"]
