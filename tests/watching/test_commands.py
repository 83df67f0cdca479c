"""The command line, as a user meets it."""

import json
import os
import time
from pathlib import Path

import psutil
import pytest

from detectors.screen import plain_text
from tests.detectors.samples import FOLDER
from tests.support.receiver import Receiver
from tests.support.world import limit
from watcher.common import paths
from watcher.context import open_context
from watcher.frontends.cli.client import perform
from watcher.frontends.cli.status_line import status_line
from watcher.frontends.cli.table import Table
from watcher.operations import health
from watcher.store import watchers
from watcher.wording import say

SCREEN = FOLDER / "claude_limit_5h_native_wait_berlin.ansi"


def test_explain_reads_a_saved_screen_however_it_was_saved(world):
    saved = world.home / "screen.txt"
    saved.write_text(SCREEN.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    verdict = json.loads(world.run("explain", saved, "--now", "2026-12-31T11:00Z", "--json").stdout)
    assert (verdict["state"], verdict["reset_at"], verdict["can_type"]) == (
        "limited",
        "2026-12-31T14:00:00+00:00",
        True,
    )
    assert 'submit "continue" at 14:02 (in 3h 2m)' in verdict["would"]


def test_a_prompt_for_a_suspended_agent_is_told_to_wait_for_fg(world):
    agent = world.agent(shell=True)
    world.watch()
    psutil.Process(agent.pid).suspend()
    world.wait_for_status("work", state="gone")
    done = world.run("send", "work", "hello")
    said = done.stdout + done.stderr
    assert "`fg`" in said and "left its pane" not in said


def test_explain_reads_a_live_pane(world):
    agent = world.agent()
    agent.show({"permission": "rm -rf [bold]build"})
    agent.wait_for("Do you want")
    output = world.run("explain", "work").stdout
    assert "needs_input" in output and "rm -rf [bold]build" in output and "no: a dialog is open" in output


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        (["watch"], {"PATH": "/nonexistent"}, "tmux is not on PATH; install it"),
        (["watch"], {"TELEGRAM_BOT_TOKEN": "my secret", "TELEGRAM_CHAT_ID": "1"}, "TELEGRAM_BOT_TOKEN"),
        (["watch", "a:b"], {}, "session name"),
        (["explain", "nowhere"], {}, "neither a file"),
        (["explain", SCREEN, "--agent", "clod"], {}, "use one of claude"),
        (["explain", "/dev/zero"], {}, "not a saved screen"),
        (["pause", "work"], {}, "no watched agent"),
        (["history", "nope"], {}, "no watched agent"),
        (["send", "work", "what", "is", "ls", "-h", "-L", "x"], {}, "in quotes"),
        (["link"], {}, "a hub runs this through ssh"),
        (["history", "--since", "lately"], {}, "not a duration"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_a_failure(world, arguments, env, words):
    done = world.run(*arguments, env=env)
    assert done.returncode == 1 and words in done.stderr and done.stderr.count("\n") == 1
    assert "my secret" not in done.stderr


@pytest.mark.parametrize(
    ("command", "shown"), [("watch", "[SESSION]..."), ("service install", "[SESSION]..."), ("queue remove", "ID...")]
)
def test_help_shows_that_an_argument_may_be_repeated(world, command, shown):
    assert world.run(*command.split(), "--help").stdout.splitlines()[0].endswith(f" {shown}")


@pytest.mark.slow
def test_the_queue_is_listed_trimmed_and_sent_in_order_after_the_interrupted_work(world):
    agent = world.agent()
    world.watch()
    agent.turn(limit(7200))
    world.wait_for_status("work", state="limited")
    assert "resumed first" in world.run("send", "work", "first").stdout
    assert "behind 1 prompt" in world.run("send", "work", "unwanted").stdout
    assert world.run("send", "work", stdin="\ufeffzwei\r\nZeilen ✓\r\n").returncode == 0
    assert "limit is 20,000" in world.run("send", "work", stdin="x" * 20_001).stderr
    assert world.run("queue", "remove", "2").stdout == "Removed prompt 2.\n"
    assert [row["text"] for row in json.loads(world.run("queue", "list", "--json").stdout)] == [
        "first",
        "zwei\nZeilen ✓",
    ]
    assert world.run("status", "--short").stdout == "1 limited (2h)\n"
    world.run("resume", "work", "--now")
    assert agent.wait_for_prompts(3) == ["continue", "first", "zwei\nZeilen ✓"]

    history = world.run("history").stdout
    assert 'submit "continue": you asked to resume now' in history and "1 stop, 1 resume" in history
    assert "a prompt from cli" in world.run("history", "%0").stdout
    log = world.run("log", "-n", "200").stdout
    assert "[info] limited session='work'" in log
    assert all(json.loads(line)["timestamp"] for line in paths.log_file().read_text().splitlines())


def test_log_follows_the_file_through_a_rotation(world):
    def write(text):
        with paths.log_file().open("a") as file:
            file.write(json.dumps({"timestamp": "2027-01-01T00:00:00Z", "level": "info", "event": text}) + "\n")

    paths.private_folder(paths.state_folder())
    write("too old")
    write("before")
    following = world.spawn("log", "-n", "1", "-f")
    following.wait_for("before")
    paths.log_file().rename(f"{paths.log_file()}.1")
    write("after")
    following.wait_for("after")
    assert "too old" not in following.output


def test_status_says_when_the_watcher_is_stalled_or_older(monkeypatch):
    monkeypatch.setattr(psutil.Process, "create_time", lambda _: 0)  # older than its last sweep, as a watcher is
    assert status_line() == "no watcher"
    with open_context() as context:
        watchers.beat(context.db, watchers.Heartbeat("socket", os.getpid(), "0.0.1", time.time() - 600, 75))
        stalled, older = (say(warning.text) for warning in perform(health.health()).warnings)
    assert "10m ago" in stalled and "is older (0.0.1)" in older
    assert status_line() == "watcher stalled"


def test_a_newer_process_with_a_killed_watchers_id_is_not_a_watcher():
    with open_context() as context:
        watchers.beat(context.db, watchers.Heartbeat("socket", os.getpid(), "0.0.1", time.time() - 86400, 75))
        assert not perform(health.health()).running
    assert status_line() == "no watcher"


@pytest.mark.slow
def test_each_destination_has_its_own_filter_and_one_that_hangs_holds_up_no_other(world):
    agent = world.agent()
    with Receiver() as hanging, Receiver() as picky:
        hanging.hang()
        watcher = world.watch(notify=[{"url": hanging.url}, {"url": picky.url, "events": ["input"]}])
        agent.show({"permission": "rm -rf build"})
        assert picky.wait_for("permission").json["session"] == "work"
        assert (len(picky.requests), len(hanging.requests)) == (1, 1)
        assert watcher.stop() == 0


def test_the_shell_completes_commands(world):
    variables = {"_PANESITTER_COMPLETE": "complete_bash", "COMP_WORDS": "panesitter hi", "COMP_CWORD": "1"}
    assert world.run(env=variables).stdout.split() == ["history"]


def test_the_tmux_example_loads(world):
    world.tmux("new-session", "-d", "sh")
    world.tmux("source-file", Path(__file__).parents[2] / "examples/tmux.conf")
    assert "#(panesitter status --short)" in world.tmux("show-options", "-gv", "status-right")


@pytest.mark.parametrize(("columns", "lines"), [(100, 2), (70, 3), (50, 3)])
def test_a_table_wraps_its_prose_or_moves_it_under_the_row(monkeypatch, capsys, columns, lines):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(columns))
    table = Table("SESSION", "NEXT")
    table.add_row("a [bold]long name for a session", "will resume after the reset; 2 prompts queued")
    table.show()
    shown = plain_text(capsys.readouterr().out).splitlines()
    assert len(shown) == lines and max(map(len, shown)) <= columns and "[bold]" in shown[1]


def test_help_shows_no_python_type(world):
    for command in (["watch"], ["send"], ["queue", "remove"], ["service", "install"]):
        shown = world.run(*command, "--help").stdout
        assert "Arguments:" in shown and "<list" not in shown and "<str>" not in shown and "{" not in shown


def test_the_first_screen_of_help_is_watch_resume_alert(world):
    lines = world.run("--help").stdout.splitlines()[:24]
    assert next(line for line in lines if line.endswith(":")) == "Watch, resume, alert:"
    assert {"watch", "resume", "notify", "status"} <= {line.split()[0] for line in lines if line}


def test_a_piped_table_lines_up_wide_characters_and_further_lines(capsys):
    table = Table("NAME", "NEXT")
    table.add_row("终端机", "one\ntwo\a")
    table.add_row("a", "")
    table.show()
    assert capsys.readouterr().out == "NAME    NEXT\n终端机  one\n        two\na\n"
