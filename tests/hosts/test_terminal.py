"""The terminal UI at a hub."""

import asyncio

import pytest

from tests.hosts.conftest import known_at_hub
from tests.support.world import limit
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


def test_history_has_a_hosts_events_and_both_tabs_say_when_it_is_lost(world, far):
    there = far.agent("work")
    far.watch()
    world.watch(hosts=[far.entry])
    known_at_hub("far/work", state="idle")
    there.turn(limit(3600))
    known_at_hub("far/work", state="limited")

    async def visit():
        async with opened() as ui:
            await ui.sees("Prompt for far/work")
            ui.press("shift+tab", "shift+tab")
            await ui.until(lambda: "far/work" in ui.row("Hit a limit"))
            with far.down():
                await ui.sees("far does not answer", "Hit a limit")
                ui.press("tab", "tab")
                await ui.until(lambda: "far/work" in ui.row("Lost"))

    asyncio.run(visit())
