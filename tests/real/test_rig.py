"""The rig itself, with no watcher: when these fail, the other real tests say nothing about panesitter."""

import json
import socket
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.real.claude_api import limit_with_menu
from tests.real.installs import CLAUDE, CODEX, GEMINI, INSTALLS, OLD_CLAUDE

pytestmark = pytest.mark.real

LIMIT_TEXT = {
    CLAUDE: "hit your 5-hour limit",
    OLD_CLAUDE: "hit your session limit",
    CODEX: "hit your usage limit",
    GEMINI: "Access resets at",
}
PERMISSION_TEXT = {"claude": "Do you want to proceed?", "codex": "Would you like to run", "gemini": "Allow execution"}


@pytest.mark.parametrize("install", INSTALLS, ids=str)
def test_agent_answers_a_prompt_and_then_shows_a_limit(lab, install):
    agent = lab.start(install)
    agent.api.script({"text": "The parser is fine."}, {"limit": time.time() + 3600})

    agent.say("check the café's parser;")
    agent.wait_for("The parser is fine.")
    before = time.time()
    agent.say("now the lexer")
    agent.wait_for(LIMIT_TEXT[install])

    first, second = agent.api.requests
    assert (first.text, second.text) == ("check the café's parser;", "now the lexer")
    assert first.time < before < second.time


@pytest.mark.parametrize("install", INSTALLS, ids=str)
def test_a_command_waits_for_permission(lab, install):
    agent = lab.start(install)
    agent.api.script({"command": "touch made"}, {"text": "Made it."})

    agent.say("make the file")
    agent.wait_for(PERMISSION_TEXT[install.program])

    assert not (agent.folder / "made").exists()
    assert len(agent.api.requests) == 1


@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
def test_settings_zone_and_size_apply_and_a_limit_lifts(lab, install):
    agent = lab.start(install, settings={"autoContinueAtUsageLimit": False}, tz="Asia/Tokyo", size=(90, 35))
    limit = limit_with_menu((time.time() // 3600 + 2) * 3600)
    agent.api.script(limit, {"text": "Back at work."})

    agent.say("refactor the parser")
    screen = agent.wait_for("Stop and wait for limit to reset")
    reset = datetime.fromtimestamp(limit["limit"], ZoneInfo("Asia/Tokyo"))
    assert f"{reset:%-I%P} (Asia/Tokyo)" in screen
    assert agent.format("#{pane_width}x#{pane_height}") == "90x35"

    limit["until"] = time.time()
    agent.press("Escape")
    agent.wait_for("Stop and wait", gone=True)
    agent.wait_until_ready()
    agent.say("continue")
    agent.wait_for("Back at work.")
    assert [request.text for request in agent.api.requests] == ["refactor the parser", "continue"]


def test_another_program_can_start_the_session_beside_a_running_agent(lab):
    first = lab.start(OLD_CLAUDE, session="first")
    second = lab.prepare(CLAUDE, session="second")
    new_session = ["new-session", "-d", "-s", second.session, second.standalone_command]
    assert lab.spawn("tmux", "-S", lab.socket, *new_session, cwd=second.folder).wait(20) == 0

    second.wait_until_ready()
    second.say("hello")

    assert second.api.wait_for("hello")
    assert not first.api.requests
    assert first.pane != second.pane


def test_headless_claude_gets_a_long_prompt_whole(lab):
    agent = lab.prepare(CLAUDE)
    agent.api.script({"text": "Read it."})
    prompt = "first line\n" + "naïve 字 " * 1000 + "end"

    done = agent.run("-p", prompt, "--output-format", "json")

    assert json.loads(done.stdout)["result"] == "Read it."
    assert [request.text for request in agent.api.requests] == [prompt]


def test_no_agent_starts_where_there_is_a_network(lab, monkeypatch):
    monkeypatch.setattr(socket, "if_nameindex", lambda: [(1, "lo"), (2, "eth0")])

    with pytest.raises(RuntimeError, match="loopback"):
        lab.start(CLAUDE)
