"""The Agents tab, beside a real watcher and stand-in agents."""

import asyncio
import re

import pytest

from detectors import State
from tests.support.world import limit
from tests.terminal.support import opened, store
from watcher.context import open_context
from watcher.operations.calls import OPERATIONS
from watcher.store import prompts

pytestmark = pytest.mark.slow


def queued():
    with open_context() as context:
        return [(prompt.agent_id, prompt.text) for prompt in prompts.waiting(context.db)]


async def test_a_limit_counts_down_and_takes_a_queue_a_pause_and_a_resume(world):
    world.agent("work").turn(limit(3000))
    world.watch()
    async with opened() as ui:
        await ui.sees("Limited", "resets in", "usage limit reached")
        first = re.search(r"resets in [\dms ]+", ui.text)[0]
        await ui.until(lambda: first not in ui.text and "resets in" in ui.text)
        ui.type("sgo on, quickly")
        ui.press("ctrl+l")
        await ui.sees("1 queued")
        ui.press("escape", "u")
        await ui.sees("go on, quickly", "x remove")
        ui.press("x", "p")
        await ui.until(lambda: "paused" in ui.row("Limited") and not queued())
        ui.press("r")
        await ui.until(lambda: "paused" not in ui.row("Limited"))


async def test_a_prompt_outlasts_a_refusal_and_goes_once(world):
    agent = world.agent("work")
    agent.show({"permission": "rm -rf build"})
    world.watch()
    async with opened() as ui:
        await ui.sees("Needs you", "rm -rf build")
        ui.type("sgo and fix it!")
        ui.press("backspace", "enter")
        await ui.sees("Refused: work asks for permission")
        agent.set(permission="")
        agent.script({"answer": "It is [b]fixed[/b]."})
        await ui.sees("Idle", "go and fix it")
        ui.press("end", "enter", "enter", "enter")
        await ui.sees("Prompt for work", "● It is [b]fixed[/b].")
        ui.press("escape", "a")
        await ui.until(lambda: "It is [b]fixed[/b]." in ui.text and "● It is" not in ui.text)
    assert (agent.prompts, agent.keys_in_dialogs, queued()) == (["go and fix it"], [], [])


async def test_the_choice_and_a_draft_stay_with_their_agent(home):
    alpha, beta = store(home, "alpha"), store(home, "beta")
    async with opened() as ui:
        await ui.sees("Prompt for alpha")
        ui.type("sfor alpha")
        ui.press("escape", "down")
        ui.type("sfor be")
        await ui.sees("for be")  # or the rows could change places before the arrow key is taken
        store(home, "beta", State.NEEDS_INPUT, beta)
        await ui.until(lambda: ui.row("Needs you").startswith("▌"))
        assert ui.text.index("beta") < ui.text.index("alpha")
        ui.type("ta")
        ui.press("ctrl+l")
        await ui.until(queued)
        assert queued() == [(beta, "for beta")]
        ui.press("escape", "q")
        await ui.until(lambda: ui.app.return_value)
    async with opened() as ui:
        await ui.sees("Prompt for beta")
        ui.click("alpha")
        await ui.sees("for alpha")
        ui.press("s", "enter")
        await ui.until(lambda: queued()[1:] == [(alpha, "for alpha")])


async def test_what_is_typed_for_an_agent_that_vanishes_goes_to_no_other(home):
    alpha, _ = store(home, "alpha"), store(home, "beta")
    async with opened() as ui:
        await ui.sees("Prompt for alpha")
        ui.press("s")
        await ui.sees("Enter send")
        with open_context() as context:
            context.db.execute("DELETE FROM agents WHERE id = ?", (alpha,))
        await ui.sees("Gone")
        ui.type("drop the table")
        ui.press("enter")
        await ui.sees("drop the table", "Refused")
    assert queued() == []


async def test_unread_marks_last_across_runs(home):
    _, beta, _ = store(home, "alpha"), store(home, "beta"), store(home, "gamma")
    async with opened() as ui:
        await ui.sees("● beta", "● gamma")
        ui.press("down", "up", "q")
        await ui.until(lambda: ui.app.return_value)
    async with opened() as ui:
        await ui.sees("● gamma")
        assert "● beta" not in ui.text
        store(home, "beta", agent_id=beta)
        await ui.sees("● beta")


async def test_an_agent_that_does_not_answer_holds_up_nothing_else(home, monkeypatch):
    async def never(*arguments, **options):
        await asyncio.Event().wait()

    store(home, "alpha"), store(home, "beta")
    async with opened() as ui:
        for name in ("screens.snapshot", "queue.send"):
            monkeypatch.setitem(OPERATIONS, name, never)
        await ui.sees("Prompt for alpha")
        ui.press("s", "x", "enter", "escape", "down")
        store(home, "gamma")
        await ui.sees("Prompt for beta", "gamma")
        ui.press("q")
        await ui.until(lambda: ui.app.return_value)
