"""`panesitter jobs`."""

import asyncio
import json
import re
import signal
import time
import tomllib

import pytest
from typer.testing import CliRunner

from tests.jobs.support import alive, wall
from tests.support.waiting import until
from watcher.common import paths
from watcher.common.times import DAY
from watcher.frontends.cli.app import app

FIRST = '''[[jobs]]  # the first
name = "first"
when = "hourly"
prompt = """
[[jobs]]
name = "second"
# not a comment"""
'''
SECOND = "[[jobs]]\nname = 'second'\nwhen = '0 9 * * *'  # nine\nprompt = 'b'\n"
CONFIG = f"# Mine\n\n{FIRST}\n# About the web\n[web]\nport = 1\n\n# About the second\n{SECOND}\n# The end\n"


def jobs(*arguments):
    """The output, or the refusal."""
    result = CliRunner().invoke(app, ["jobs", *arguments])
    return result.output if result.exception is None else str(result.exception)


async def shown(*arguments):
    """For a test that runs in an event loop, since a command starts its own."""
    return await asyncio.to_thread(jobs, *arguments)


@pytest.fixture
def config(bench):
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text(CONFIG)
    return paths.config_file()


def test_add_keeps_the_file_and_prints_the_next_three_runs(config, home):
    prompt = 'say "hi"\n[web]\\ 字'
    printed = jobs("add", "new one", "--when", "every day at 00:00", "--prompt", prompt, "--cwd", str(home))
    assert all(f"{wall(time.time() + days * DAY)[:10]} 00:00 UTC" in printed for days in (1, 2, 3))
    assert "No watcher is running" in printed and config.read_text().startswith(CONFIG)
    added = tomllib.loads(config.read_text())["jobs"][2]
    assert added == {"name": "new one", "when": "every day at 00:00", "prompt": prompt, "cwd": str(home)}


def test_add_writes_a_relative_day_as_a_date_into_a_new_file(bench):
    assert "It runs once" in jobs("add", "once", "--when", "tomorrow at 3pm", "--prompt", "x", "--session", "work")
    assert f'when = "{wall(time.time() + DAY)[:10]} at 15:00"' in paths.config_file().read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add", "first", "--when", "hourly", "--prompt", "x"], "already"),
        (["add", "x", "--when", "at 9", "--prompt", "x"], "write it like"),
        (["add", "x", "--when", "2020-01-01 at 9am", "--prompt", "x"], "has passed"),
        (["add", "x", "--when", "hourly"], "exactly one of"),
        (["add", "x", "--when", "hourly", "--prompt", "x", "--cwd", "/no/where"], "does not exist"),
        *(([verb, "third"], "the jobs are first, second") for verb in ("remove", "disable", "run", "show", "history")),
        (["show", "--run", "7" * 30], "no run 7"),
        (["history", "\udcff"], "no job is called"),
        (["add", "x", "--when", "hourly", "--prompt-file", "\udcff"], "not UTF-8"),
    ],
)
def test_a_refusal_changes_nothing(config, arguments, words):
    assert words in jobs(*arguments)
    assert config.read_text() == CONFIG


def test_disable_enable_and_remove_touch_only_their_own_lines(config):
    jobs("disable", "second")
    assert config.read_text() == CONFIG.replace(SECOND, f"{SECOND}enabled = false\n")
    listed = json.loads(jobs("list", "--json"))[1]
    assert (listed["enabled"], listed["next_run"], listed["note"]) == (False, None, "disabled")
    assert "Next runs" in jobs("enable", "second")
    jobs("remove", "second")
    assert config.read_text() == CONFIG.replace(SECOND, "")
    jobs("remove", "first")
    assert config.read_text() == CONFIG.replace(SECOND, "").replace(FIRST, "")
    assert "No jobs yet" in jobs("list")


@pytest.mark.slow
def test_run_prints_the_answer_and_history_and_show_keep_it(bench, claude, world):
    bench.configure({"blackout": ["00:00-23:58"]})
    before = bench.status(time.time()).next_run
    claude.script({"answer": "[bold]One\x1b[2J\n\tTwo"}, {"denied": "make", "answer": "Sorry."}, {"limit": 4e9})
    done = world.run("jobs", "run", "job")
    assert (done.returncode, done.stdout, done.stderr) == (0, "[bold]One [2J\n\tTwo\n", "")
    assert bench.status(time.time()).next_run == before
    for word in ("permission", "limit"):
        done = world.run("jobs", "run", "job")
        assert done.returncode == 1 and word in done.stderr
    assert [run["status"] for run in json.loads(jobs("history", "--json"))] == ["limit", "permission", "ok"]
    assert "[bold]One [2J Two" in jobs("history", "job")
    assert "120 tokens" in jobs("show", "--run", "1") and "\tTwo" in jobs("show", "--run", "1")
    assert "stopped by a limit" in jobs("show", "job") and "stopped by a limit" in jobs("list")
    assert bench.alerts() == []


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_signal_ends_the_first(bench, claude, world):
    bench.configure({})
    claude.script({"shell": "sleep 60"})
    first = world.spawn("jobs", "run", "job")
    [call] = until(lambda: claude.calls)
    assert "running already" in jobs("run", "job")
    assert first.stop(signal.SIGTERM) == 130
    assert not alive(call["pid"]) and "interrupted" in jobs("history")


@pytest.mark.parametrize("command", ["add", "list", "remove", "enable", "disable", "run", "history", "show"])
def test_help_shows_no_python_type(command):
    shown = jobs(command, "--help")
    assert not re.search(r"<\w", shown)
    assert command == "list" or re.search(r"^  \[?NAME\]? +\w", shown, re.MULTILINE)
