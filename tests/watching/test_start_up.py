"""What the everyday commands never import. Their time is nearly all imports; benchmarks/commands.py measures it."""

import os
import re
import subprocess

import pytest

from tests.config.conftest import TOKEN
from tests.support.world import PANESITTER

HEAVY = {
    *("aiohttp", "apprise", "babel", "cronsim", "dateparser", "filelock", "httpx", "libtmux", "markdown_it"),
    *("pydantic", "regex", "rich.console", "structlog", "telegram", "textual", "tomlkit"),
    *("notifiers.registry", "watcher.backlog", "watcher.hosts", "watcher.loop", "watcher.work.headless"),
}
FOR_READING_PANES = {"asyncio", "psutil", "detectors.agent", "detectors.registry", "watcher.observe.gather"}


@pytest.mark.slow
def test_the_everyday_commands_import_nothing_heavy(world):
    agent = world.agent()
    world.watch()
    world.wait_for_status("work", state="idle")
    variables = {"PYTHONVERBOSE": "1", "TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_CHAT_ID": "1"}

    def imported_by(*command):
        done = subprocess.run([*PANESITTER, *command], env=os.environ | variables, capture_output=True, text=True)
        found = set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))
        assert done.returncode == 0 and "watcher.context" in found, command
        return found

    assert imported_by("send", "work", "hello") & HEAVY == set()
    agent.wait_for_prompts(1)
    world.wait_for_status("work", state="idle")
    assert imported_by("last", "work") & HEAVY == set()
    world.run("pause", "work")
    world.run("send", "work", "later")
    for command in (["status"], ["status", "--json"], ["queue", "list"], ["quota"]):
        assert imported_by(*command) & (HEAVY | FOR_READING_PANES) == set(), command
    assert "pydantic" not in imported_by("jobs", "list") | imported_by("backlog", "list") | imported_by("report")
