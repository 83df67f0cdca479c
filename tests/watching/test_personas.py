"""Personas, with the real watcher on a private tmux."""

import pytest

from tests.support.waiting import until

pytestmark = pytest.mark.slow


def test_a_restart_waits_for_a_lost_persona_and_says_so(world, telegram):
    agent, persona = world.puppet("work", session_id="abc-123"), world.home / "it's $(a) #{pane_id};"
    persona.write_text("Be brief.")
    session = {"name": "work", "command": f"exec {agent.command}", "persona": str(persona)}
    world.watch(telegram, sessions=[session], restart={"max_attempts": 50})
    world.wait_for_status("work", state="idle")
    persona.unlink()
    agent.exit(1)
    telegram.wait_for("work is not started: there is no persona file")
    persona.write_text("Be brief.")
    until(lambda: len(agent.starts) == 2)
    flag = f"--append-system-prompt-file={persona}"
    assert agent.starts == [[flag], ["--resume", "abc-123", flag]]


def test_a_project_gets_its_persona_or_is_refused(world):
    agent, persona = world.puppet("api"), world.home / "p.md"
    world.watch(projects=[{"name": "api", "cwd": "~", "command": f"exec {agent.command}", "persona": "p.md"}])
    refused = world.run("new", "api")
    assert "no persona file" in refused.stdout + refused.stderr
    persona.write_text("Be brief.")
    world.run("new", "api")
    assert agent.starts == [[f"--append-system-prompt-file={persona}"]]
