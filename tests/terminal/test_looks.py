"""Other people's text, the themes, the language and the first run."""

import json
import os
import re
import signal
import time
from typing import get_args

import pytest

from detectors import State
from tests.backlog.support import Project, writes
from tests.quota.support import feed
from tests.terminal.support import opened, store
from watcher.common import paths
from watcher.config.model import Theme
from watcher.context import open_context
from watcher.frontends.terminal.themes import THEMES
from watcher.store import events, prompts
from watcher.wording import language

pytestmark = pytest.mark.slow

MARKUP = "[b]x[/] [@click=app.quit]$y[/nope]"
HOSTILE = f"\x1b]8;;http://example.com\x07\x1b[2J{MARKUP}\u202e"


def styles(ui):
    return [segment.style for strip in ui.strips for segment in strip if segment.style]


async def test_other_peoples_text_stays_text_in_every_tab(world, home):
    with open_context() as context:
        project = Project(context, home)
        project.plan(f"- [ ] Mend {MARKUP}\n", Mend=writes("file"))
        await project.run()
        agent_id = store(home, MARKUP)
        prompts.add(context.db, agent_id, f"do {HOSTILE}", "you", time.time())
        events.add(context.db, events.Entry(time.time(), agent_id, "work", "claude", "limit", f"hit {HOSTILE}"))
    entry = {"timestamp": "2030-01-01T00:00:00Z", "level": "error", "event": f"log {HOSTILE}"}
    paths.log_file().write_text(f"{json.dumps(entry)}\n[1]\ncut sho")
    world.configure(jobs=[{"name": "job", "when": "@yearly", "prompt": f"ask {MARKUP}"}])
    async with opened((130, 30)) as ui:
        for keys, words in (
            ((), "Prompt for"),
            ("u", "do"),
            (["tab"], "ask"),
            (["tab"], "Mend"),
            (["tab"], "hit"),
            (["tab"], "log"),
        ):
            ui.press(*keys)
            await ui.sees(f"{words} {MARKUP}")
            assert not re.search("[\x1b\x07\u202e]", ui.text)
            assert not [style for style in styles(ui) if style.link or "@click" in style.meta]


def colours(ui):
    return {colour.name for style in styles(ui) for colour in (style.color, style.bgcolor) if colour} - {"default"}


async def test_every_theme_and_a_language_apply_while_it_runs(world, home, monkeypatch):
    names = get_args(Theme)
    assert sorted(names) == sorted(theme.name for theme in THEMES)
    store(home, "work", State.NEEDS_INPUT)
    feed(time.time(), 62, time.time() + 3600)
    async with opened() as ui:
        seen = []
        for name in names:
            world.configure(ui={"theme": name})
            ui.app.reload(config=True)
            await ui.until(lambda: "62% used" in ui.text and colours(ui) not in seen)
            await ui.pilot.pause()
            seen.append(colours(ui))
        await ui.until(lambda: not colours(ui))  # the last is the plain one

        monkeypatch.setattr("watcher.wording.render.template", lambda *given: f"{language.spoken()}:{given[0][-4:]}")
        world.configure(ui={"language": "de"})
        await ui.sees("de:jump", "de:ents", "de:nput")
        await ui.until(lambda: "en:" not in ui.text)


async def test_no_color_wins_over_the_theme(world, home, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    world.configure(ui={"theme": "nord"})
    store(home, "work", State.NEEDS_INPUT)
    async with opened() as ui:
        await ui.sees("▌  work", "Needs you")
        assert colours(ui) == set()


async def test_a_broken_config_is_named_and_the_agents_still_show(world, home):
    world.configure(ui={"theme": "pink"})
    store(home, "work")
    async with opened() as ui:
        await ui.sees("theme", "Prompt for work")
        world.configure()
        await ui.until(lambda: "theme" not in ui.text)


async def test_a_first_run_offers_init_and_starts_the_watcher(world):
    world.agent("work")
    async with opened() as ui:
        await ui.sees("Welcome to panesitter", "i set up", "w start the watcher")
        ui.press("w", "w")
        pid = int((await ui.until(lambda: re.search(r"kill (\d+)", ui.text)))[1])
        try:
            await ui.sees("Prompt for work")
            ui.press("question_mark")
            await ui.sees(f"To stop the watcher, run `kill {pid}`.")
        finally:
            os.kill(pid, signal.SIGKILL)
        await ui.until(lambda: ui.app.reload() or "No watcher is running" in ui.text)


def test_with_no_terminal_it_prints_the_help(world):
    done = world.run()
    assert "Usage: panesitter" in done.stdout + done.stderr
