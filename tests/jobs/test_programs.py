"""Which program a headless job runs when the watched command is not plain Claude Code."""

import pytest

from watcher.operations import jobs
from watcher.wording import say


@pytest.fixture(autouse=True)
def only_fakes_on_path(claude, monkeypatch):
    monkeypatch.setenv("PATH", str(claude.folder))


def write_program(claude, name, script):
    (claude.folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (claude.folder / name).chmod(0o755)


@pytest.mark.parametrize(
    "watched",
    [
        "codex",
        "gemini --yolo",
        "A=/x/claude codex --profile claude",
        "npx -y @openai/codex@latest",
        "npx @google/gemini-cli --model claude",
        "bash -lc 'cd ~/claude && codex'",
        "~/bin/run-codex.sh",
        "python3 /opt/polly.py",
    ],
)
async def test_claude_runs_the_job_when_another_agent_is_watched(bench, claude, watched):
    parrot = {"name": "parrot", "process": "polly", "prompt": "^> "}
    bench.configure({}, watch={"command": watched}, agents=[parrot])
    assert (await bench.run_again()).ok and len(claude.calls) == 1


async def test_the_variable_is_read_like_the_setting(bench, claude, monkeypatch):
    monkeypatch.setenv("CLAUDE_COMMAND", "codex")
    assert (await bench.run()).ok and len(claude.calls) == 1


@pytest.mark.parametrize(
    ("watched", "its_help", "wrapped"),
    [
        ("agent --yolo", "Codex CLI", False),
        ("agent", "Usage: gemini [options]", False),
        ("agent --model gemini", "Usage: claude [options]. Imports settings from Codex.", True),
        ("agent codex claude", "Usage: claude [options]", True),
        ("agent", "", True),
    ],
)
async def test_a_wrapper_is_used_unless_its_help_is_another_agents(bench, claude, watched, its_help, wrapped):
    write_program(claude, "agent", f'case "$*" in *--help) echo "{its_help}";; *) WRAPPED=1 exec claude "$@";; esac')
    bench.configure({}, watch={"command": watched})
    assert (await bench.run_again()).ok
    assert ["WRAPPED" in call["environment"] for call in claude.calls] == [wrapped]


async def test_without_claude_the_run_and_the_checks_say_what_is_missing(bench, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    bench.configure({}, watch={"command": "codex"})
    [doubt] = map(say, (await bench.ask(jobs.doubts()))["job"])
    assert "claude was not found" in doubt and "session" in doubt and doubt in (await bench.run_again()).detail


async def test_a_jobs_own_command_for_another_agent_is_refused(bench, claude, home):
    write_program(claude, "codex", f": >{home}/ran")
    run = await bench.run(command="codex exec")
    [doubt] = map(say, (await bench.ask(jobs.doubts()))["job"])
    assert "runs codex" in doubt and doubt in run.detail and not (home / "ran").exists()
