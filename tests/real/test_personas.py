"""The assistant example and a headless lesson, with the persona seen in what the real Claude Code sends."""

import os
import shutil
import signal
import tomllib
from pathlib import Path

import pytest

from tests.real.installs import CLAUDE, OLD_CLAUDE
from tests.real.watching import run, sent_to, watch
from tests.support.waiting import until

EXAMPLE = Path(__file__).parents[2] / "examples/assistant"


@pytest.mark.timeout(300)
@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
def test_the_persona_is_in_every_request(lab, telegram, install):
    agent = lab.prepare(install, session="assistant")
    persona, command = shutil.copy(EXAMPLE / "persona.md", agent.folder), agent.standalone_command
    config = tomllib.loads((EXAMPLE / "config.toml").read_text())
    config["sessions"][0]["command"] = f"exec {command}"
    config["jobs"].append({"name": "law", "when": "@yearly", "lesson": "legal", "persona": persona, "command": command})
    agent.api.script(
        {"text": "Nothing is open."}, {"text": "Noted: the dentist."}, {"text": "ALL_CLEAR"}, {"text": "Bail\nIt is."}
    )
    watch(lab, telegram, **config)
    agent.api.wait_for("started afresh", timeout=90)
    telegram.say("/send assistant remind me to call the dentist")
    telegram.wait_for("Noted: the dentist.", 90)
    until(lambda: "Noted" in "".join(file.read_text() for file in lab.home.glob(".claude/projects/*/*.jsonl")))

    os.kill(int(agent.format("#{pane_pid}")), signal.SIGKILL)
    until(lambda: "--resume" in agent.format("#{pane_start_command}"), 60)
    agent.wait_until_ready()
    run(lab, "jobs", "run", "assistant-heartbeat")
    assert "call the dentist" in str(agent.api.wait_for("Heartbeat").body["messages"])
    assert "all_clear" in run(lab, "jobs", "history")
    run(lab, "jobs", "run", "law")
    assert sent_to(telegram, "law", "your lesson")["plain"].endswith("\nBail\nIt is.")

    assert ["my personal assistant" in str(request.body["system"]) for request in agent.api.requests] == [True] * 4
