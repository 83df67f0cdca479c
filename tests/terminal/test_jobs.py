"""The Jobs tab, with a fake `claude`."""

import json
import shlex
import tomllib

import pytest

from tests.backlog.support import waits_for
from tests.jobs.support import FakeClaude, alive
from tests.terminal.support import opened
from watcher.common import paths

pytestmark = pytest.mark.slow


def writes(text, then_waits_for):
    event = {"type": "stream_event", "event": {"delta": {"type": "text_delta", "text": text}}}
    return f"echo {shlex.quote(json.dumps(event))}; {waits_for(then_waits_for)}"


def written():
    return tomllib.loads(paths.config_file().read_text()).get("jobs")


async def test_a_job_is_added_run_edited_and_switched_off(world, home):
    claude = FakeClaude(home / "fake")
    claude.script({"shell": writes("So [far] good", home / "go"), "answer": "All is [b]well[/b]."})
    world.configure(watch={"command": claude.path})
    async with opened() as ui:
        await ui.sees("Jobs")
        ui.click("Jobs")
        await ui.sees("No jobs yet")
        ui.type("nreview")
        ui.press("tab")
        ui.type("at some point")
        ui.press("tab")
        ui.type("Look at the queue.")
        ui.press("tab", "ctrl+u", "~", "ctrl+s")
        await ui.sees("when:", "Look at the queue.")
        ui.press("shift+tab", "shift+tab", "ctrl+u")
        ui.type("every day at 9am")
        ui.press("ctrl+s")
        await ui.sees("Saved review.", "It has not run yet.")
        job = {"name": "review", "when": "every day at 9am", "prompt": "Look at the queue.", "cwd": "~"}
        assert written() == [job]

        ui.press("r", "r")
        await ui.sees("So [far] good")
        ui.press("q")
        await ui.sees("Leaving would stop the job review")
        (home / "go").touch()
        await ui.sees("All is [b]well[/b].", "OK")
        assert [call["prompt"] for call in claude.calls] == ["Look at the queue."]

        ui.press("e", "backspace", "backspace", "p", "m", "ctrl+s")
        await ui.sees("Saved review.", "every day at 9pm")
        ui.press("o", "o")
        await ui.sees("Disabled")
        assert written() == [job | {"when": "every day at 9pm", "enabled": False}]


async def test_the_form_keeps_a_whole_paste_and_what_it_has_no_field_for(home):
    before = '# Mine\n[[jobs]]\nname = "daily"\nwhen = "@daily" # early\nlesson = "tech"\n# The end\n'
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text(before)
    async with opened() as ui:
        ui.press("tab")
        await ui.sees("e edit")
        ui.press("e", "ctrl+u", "ctrl+s")
        await ui.sees("when is missing")
        ui.click("Log")
        await ui.sees("The log is empty")
        ui.click("Jobs")
        await ui.until(lambda: ui.app.focused)
        ui.paste("every day\r\nat 9am\r\n")
        ui.press("tab", "tab", "/", "z", "z", "ctrl+s")
        await ui.sees("the folder /zz does not exist")
        await ui.pilot.resize_terminal(80, 9)
        await ui.sees("▌ /zz")
        ui.press("ctrl+u", "ctrl+s")
        await ui.sees("Saved daily.")
    assert paths.config_file().read_text() == before.replace("@daily", "every day at 9am")


@pytest.mark.parametrize("how", ["the key", "the UI ends", "q twice"])
async def test_a_run_that_is_stopped_leaves_no_agent(world, home, how):
    claude = FakeClaude(home / "fake")
    claude.script({"shell": writes("Thinking", home / "never")})
    world.configure(watch={"command": claude.path}, jobs=[{"name": "long", "when": "@yearly", "prompt": "Think."}])
    async with opened() as ui:
        ui.press("tab")
        await ui.sees("r run now")
        ui.press("r")
        await ui.sees("Thinking")
        if how == "the key":
            ui.press("x")
            await ui.sees("Interrupted")
        elif how == "q twice":
            world.configure()  # now there is no row on which to press x
            await ui.sees("No jobs yet")
            ui.press("q", "q")  # doubled, it is one press
            await ui.sees("Leaving would stop the job long", "anyway")
            ui.press("q")
            await ui.until(lambda: ui.app.return_value)
    await ui.until(lambda: not alive(claude.calls[0]["pid"]))
