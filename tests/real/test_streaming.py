"""A job's answer as the real `claude -p` writes it."""

import shutil

import pytest

from tests.real.installs import CLAUDE, OLD_CLAUDE
from watcher.work.headless import HeadlessAgent, TurnStatus, run_turn

pytestmark = pytest.mark.real


@pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)
async def test_its_words_arrive_before_its_result(lab, install, monkeypatch):
    agent, pieces = lab.prepare(install), []
    program = shutil.which("claude", path=agent.env["PATH"])
    agent.api.script({"text": "It prints it.\nNothing else."})
    monkeypatch.setattr("watcher.work.children.child_environment", lambda: dict(agent.env))

    turn = await run_turn(HeadlessAgent((program,), 80), agent.folder, "What does it do?", on_text=pieces.append)

    assert turn.status is TurnStatus.OK
    assert "".join(pieces).strip() == turn.answer == "It prints it.\nNothing else."
