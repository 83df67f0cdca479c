import json
import os
import subprocess
import sys
import time
from importlib.metadata import EntryPoint
from pathlib import Path

import psutil
import pytest

from tests.cli.conftest import add_program, telegram_table, write_config
from tests.detectors.samples import claude_stopped
from tests.support.receiver import Receiver
from tests.support.waiting import until
from watcher import __version__
from watcher.common import paths
from watcher.context import open_context
from watcher.store import problems, watchers
from watcher.tmux import keyboard
from watcher.tmux.client import socket_path


def pretend_a_watcher_runs(version=__version__, age=0, problem=""):
    with open_context() as context:
        watchers.beat(context.db, watchers.Heartbeat(socket_path(), os.getpid(), version, time.time() - age, 60))
        problems.report(context.db, socket_path(), "bot", problem)


def session(command, more=""):
    return f'[[sessions]]\nname = "work"\ncommand = {json.dumps(command)}\n{more}'


def test_a_sound_set_up_is_checked_without_sending_or_polling(cli, bot):
    pretend_a_watcher_runs()
    with Receiver() as hook:
        write_config(telegram_table(bot) + f'[[notify]]\nurl = "{hook.url}/hook"\nname = "hook"')
        done = cli("doctor")
    assert (done.status, done.output.splitlines()[-1]) == (0, "All is well."), done.output
    assert "private chat 4242" in done.line("@sitter_test_bot")
    assert ([method for method, _ in bot.calls], hook.requests) == (["getMe", "getChat"], [])


def test_a_fresh_machine_has_warnings_and_no_fault(cli):
    done = cli("doctor")
    assert (done.status, done.output.splitlines()[-1]) == (0, "0 faults, 2 warnings.")
    assert "panesitter init" in done.line("no bot token")


def test_it_goes_on_without_tmux_and_with_a_broken_config_and_state(cli, programs):
    (programs / "tmux").unlink()
    write_config("[watch]\nintervall = 1")
    paths.private_folder(paths.state_folder())
    paths.state_file().write_text("not a database" * 100)
    done = cli("doctor")
    assert done.status == 1
    for text in ("install tmux", "did you mean interval?", "is damaged"):
        assert done.line(text).startswith("fault")
    assert done.line("service").startswith("ok")
    assert paths.state_file().read_text().startswith("not a database")


@pytest.mark.parametrize(
    ("version", "level"),
    {"3.1c": "fault", "3.2": "fault", "3.2a": "ok", "3.10": "ok", "next-3.6": "ok", "master": "warning"}.items(),
)
def test_tmux_versions(cli, programs, version, level):
    add_program(programs, "tmux", f'[ "$1" = -V ] && echo tmux {version} || {{ echo no server running >&2; exit 1; }}')
    assert cli("doctor").output.split()[0] == level


@pytest.mark.self_test
def test_the_three_moves_are_proved_on_a_private_server(cli, home):
    (home / ".tmux.conf").write_text(f"run-shell 'echo > {home}/config-was-read'")
    assert cli("doctor").line("private server").startswith("ok")
    assert not (home / "config-was-read").exists() and not Path(socket_path()).exists()


@pytest.mark.self_test
def test_a_tmux_that_garbles_escape_is_a_fault(cli, monkeypatch):
    monkeypatch.setattr(keyboard, "_ESCAPE", "^[")
    monkeypatch.setattr(keyboard.Keyboard._wait_for, "__defaults__", (1,))
    done = cli("doctor")
    assert done.status == 1 and done.line("Escape does not close a limit menu").startswith("fault")


@pytest.mark.parametrize(
    ("secret", "mode", "warned"), [(True, 0o644, True), (True, 0o600, False), (False, 0o644, False)]
)
def test_a_readable_config_matters_only_with_a_secret_in_it(cli, secret, mode, warned):
    write_config(
        '[[notify]]\nurl = "json://127.0.0.1/Secret0123"' if secret else '[[notify]]\nurl = "desktop://"', mode
    )
    assert ("chmod 600" in cli("doctor").output) is warned


@pytest.mark.parametrize(
    ("how", "said", "level"),
    [
        ({"problem": "Another program reads the bot's messages."}, "Another program", "fault"),
        ({"age": 7200}, "2h ago", "fault"),
        ({"version": "0.0.0"}, "is older", "warning"),
        ({"version": f"{__version__}.dev0"}, "is older", "warning"),
        ({"version": "10.0.0.dev0"}, "is newer", "warning"),
    ],
)
def test_the_watchers_health(cli, monkeypatch, how, said, level):
    monkeypatch.setattr(psutil.Process, "create_time", lambda _: 0)  # older than its last sweep, as a watcher is
    pretend_a_watcher_runs(**how)
    done = cli("doctor")
    assert (done.line(said).split()[0], done.status) == (level, level == "fault")


@pytest.mark.parametrize(
    ("changes", "said", "level"),
    [
        ({"token": "123456789:AArevoked-token_0123456789abcdefghi"}, "@BotFather", "fault"),
        ({"chat_id": "5"}, "check the chat id", "fault"),
        ({"chat_id": "-100500"}, "orders from nobody", "warning"),
    ],
)
def test_telegram(cli, bot, changes, said, level):
    bot.chats.add("-100500")
    write_config(telegram_table(bot, **changes))
    done = cli("doctor")
    assert (done.line(said).split()[0], done.status) == (level, level == "fault")
    assert "0123456789abc" not in done.output


def test_a_failed_look_up_of_the_chat_does_not_blame_the_token(cli, bot):
    write_config(telegram_table(bot))
    bot.fail("getChat", 404, "Not Found")
    assert cli("doctor").line("could not be looked up").startswith("warning")
    bot.down()
    assert cli("doctor").line("Cannot reach Telegram").startswith("fault")


@pytest.mark.slow
def test_each_bad_url_and_plug_in_is_named(cli, monkeypatch):
    broken = EntryPoint("broken", "no_such_module:Detector", "panesitter.detectors")
    monkeypatch.setattr("detectors.registry.entry_points", lambda group: [broken])
    write_config('[[notify]]\nurl = "Secret0123"\n[[notify]]\nurl = "nosuch://Secret4567"')
    done = cli("doctor")
    for text in ("number 1 url", "number 2 url", 'plug-in "broken"'):
        assert done.line(text).startswith("fault")
    assert "Secret" not in done.output


def test_panes_that_cannot_be_read_or_are_not_watched(cli, world, home):
    agent = world.agent("work")
    (home / "claude").write_text("print('something new'); input()")
    world.tmux("new-session", "-d", "-s", "odd", sys.executable, home / "claude")
    until(lambda: "something new" in world.tmux("capture-pane", "-p", "-t", "=odd:"))
    done = cli("doctor")
    assert "panesitter explain %1" in done.line("claude in odd")
    assert done.line("can read 1 agent pane").startswith("ok")
    write_config('[[sessions]]\nname = "odd"\ncommand = "sh"')
    assert "is not watched" in cli("doctor").line("claude in work")
    assert (done.status, agent.keys) == (0, [])


def show_through(world, program, screen):
    """A pane in which a program of this name shows a screen that is drawn elsewhere."""
    code = f"import tty; tty.setraw(0); print({screen!r}.replace('\\n', '\\r\\n'), end='', flush=True); input()"
    (world.home / program).write_text(code)
    world.tmux("new-session", "-d", "-s", "far", "-x", 100, "-y", 40, sys.executable, world.home / program)
    until(lambda: screen.split()[-1] in world.tmux("capture-pane", "-p", "-t", "=far:"))


@pytest.mark.parametrize(
    ("program", "remedy"),
    [("ssh", "on that machine"), ("docker", "inside the container"), ("zellij", "of its own"), ("odd", "name claude")],
)
def test_a_pane_that_only_looks_like_an_agent_is_named(cli, world, program, remedy):
    show_through(world, program, claude_stopped("You've hit your limit · resets 3pm (UTC)").rstrip())
    done = cli("doctor")
    line = done.line(f"far (%0) looks like claude, but its process cannot be found behind {program}")
    assert line.startswith("warning") and remedy in line
    assert "no agent runs" not in done.output


@pytest.mark.parametrize("screen", ["~/app\n❯ ls\nREADME.md\n~/app\n❯", "Do you want to continue? [Y/n]"])
def test_a_shell_over_ssh_is_not_taken_for_an_agent(cli, world, screen):
    show_through(world, "ssh", screen)
    assert cli("doctor").line("no agent runs").startswith("ok")


def test_an_agent_in_a_nested_tmux_is_named(cli, world):
    inner = ["tmux", "-u", "-f", "/dev/null", "-L", "inner"]
    agent = world.puppet("outer")
    world.tmux("new-session", "-d", "-s", "outer", *inner, "new-session", agent.command)
    try:
        agent.wait_for("? for shortcuts")
        assert "panesitter watch -L" in cli("doctor").line("outer (%0) looks like claude")
    finally:
        subprocess.run([*inner, "kill-server"], check=False)


def test_an_agent_inside_an_editor_is_named(cli, world, home):
    (home / "claude").write_text("print('ready'); input()")
    (home / "vim").write_text(f"import pty, sys; pty.spawn([sys.executable, '{home}/claude'])")
    world.tmux("new-session", "-d", "-s", "work", sys.executable, home / "vim")
    until(lambda: "ready" in world.tmux("capture-pane", "-p", "-t", "=work:"))
    assert cli("doctor").line(" panes ").split(None, 2)[::2] == [
        "warning",
        "claude in work (%0) runs inside vim, which keys could reach, so you would be alerted but it would not be "
        "resumed; run it in a tmux pane of its own",
    ]


@pytest.mark.parametrize(
    ("command", "skips"),
    [
        ("claude --dangerously-skip-permissions", True),
        ("claude --permission-mode bypassPermissions", True),
        ("A=1 /opt/codex --ask-for-approval never; sh", True),
        ("sh -c 'gemini -y'", True),
        ("my-wrapper --yolo", True),
        ("claude --permission-mode plan", False),
        ("claude --allow-dangerously-skip-permissions", False),
        ("claude 'never use --dangerously-skip-permissions'", False),
        ("npx -y gemini", False),
        ("npx -y some-agent", False),
        ("claude --add-dir yolo", False),
    ],
)
def test_a_command_that_skips_permissions(cli, command, skips):
    write_config(session(command))
    assert ("warning  sessions  session 'work' skips permissions" in cli("doctor").output) is skips


@pytest.mark.parametrize(
    ("command", "more", "said"),
    [
        ("env A=1 nosuch --flag", "", "runs nosuch, which is not found"),
        ("sh", 'cwd = "~/nowhere"', "nowhere, does not exist"),
        ("sh 'open", "", "never closed"),
        ("./agent", 'cwd = "~/bin"', None),
        ("exec ~/bin/agent", "", None),
        ("cd project && $AGENT", "", None),
    ],
)
def test_a_missing_program_or_folder(cli, programs, home, command, more, said):
    add_program(programs, "agent", f"echo > {home}/ran")
    write_config(session(command, more))
    done = cli("doctor")
    assert done.status == bool(said)
    assert (said or "nothing missing") in done.line(" sessions ")
    assert not (home / "ran").exists()
