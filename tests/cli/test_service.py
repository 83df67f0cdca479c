import os
import sys
import time

import pytest

from tests.cli.conftest import add_program, telegram_table, write_config
from watcher import __version__
from watcher.context import open_context
from watcher.operations import service
from watcher.service.systemd import Systemd
from watcher.store import watchers
from watcher.tmux.client import socket_path


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_the_tmux_server_that_the_service_started_outlives_it(cli, manager, world, monkeypatch, platform):
    agent = world.puppet("work")
    world.configure(sessions=[{"name": "work", "command": agent.command}])
    monkeypatch.setattr(sys, "platform", platform)
    file = service.service_manager().file

    installed = cli("service", "install")
    assert f"It is watching {world.socket} (pid {manager.pid})" in installed.output, installed
    agent.wait_for("? for shortcuts")
    first, server = manager.pid, world.tmux("display-message", "-p", "#{pid}")
    assert cli("service", "start").status == 0
    assert manager.pid == first
    status = cli("service", "status")
    assert (status.status, status.line("watcher").split()) == (0, ["ok", "watcher", "running"])

    assert cli("service", "restart").status == 0
    assert manager.pid != first
    assert cli("service", "stop").status == 0
    status = cli("service", "status")
    assert (status.status, manager.pid) == (1, None)
    assert "panesitter service start" in status.line("stopped")
    assert cli("service", "uninstall").status == 0
    assert not file.exists()

    assert world.tmux("display-message", "-p", "#{pid}") == server
    assert len(agent.starts) == 1
    assert "? for shortcuts" in agent.screen()


@pytest.mark.parametrize(("platform", "log"), [("linux", "journalctl"), ("darwin", "service.log")])
def test_a_watcher_that_exits_at_once_is_not_a_success(cli, manager, monkeypatch, platform, log):
    monkeypatch.setattr(sys, "platform", platform)
    manager.set("crashing")
    done = cli("service", "install")
    assert done.status == 1
    assert "the watcher exited" in done.error
    assert log in done.error
    doctor = cli("doctor")
    assert (doctor.status, doctor.line("keeps exiting").split()[0]) == (1, "fault")


def test_a_process_that_never_sweeps_is_not_a_success(cli, manager, programs, monkeypatch):
    add_program(programs, "systemctl", "echo MainPID=1")
    monkeypatch.setattr(service, "PATIENCE", 0.1)
    assert "has not looked at tmux" in cli("service", "install").error


def test_lingering_is_turned_on(cli, manager):
    assert "Turned lingering on" in cli("service", "install", "--no-start").output
    assert "ingering" not in cli("service", "install", "--no-start").output
    assert manager.pid is None


@pytest.mark.parametrize(("switches", "flags"), [(["linger-denied"], []), ([], ["--no-linger"])])
def test_a_service_that_ends_at_logout_says_so(cli, manager, switches, flags):
    manager.set(*switches)
    assert "enable-linger" in cli("service", "install", "--no-start", *flags).line("log out")
    assert cli("doctor").line("log out").startswith("warning")


def test_telegram_that_only_the_shell_has_is_refused_until_it_is_saved(cli, manager, bot, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", bot.token)
    monkeypatch.setenv("TELEGRAM_CHAT_ID", bot.chat_id)
    refused = cli("service", "install", "--no-start")
    assert "TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID" in refused.error
    assert "panesitter init" in refused.error
    assert not Systemd().file.exists()

    assert "token from TELEGRAM_BOT_TOKEN works" in cli("init", "--api-url", bot.url).output
    assert cli("service", "install", "--no-start").status == 0
    assert bot.token not in Systemd().file.read_text()


def test_other_settings_that_only_the_shell_has_are_named(cli, manager, monkeypatch):
    write_config('[resume]\ncooldown = "10m"')
    monkeypatch.setenv("POST_RESUME_COOLDOWN_SECONDS", "600")
    monkeypatch.setenv("RESUME_COMMAND", "go on")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:9")
    done = cli("service", "install", "--no-start")
    assert done.status == 0
    assert "[resume] text" in done.line("RESUME_COMMAND")
    assert "holds a login" in done.line("HTTPS_PROXY")
    assert "COOLDOWN" not in done.output
    assert "hunter2" not in done.output + Systemd().file.read_text()


@pytest.mark.parametrize("config", ["[watch]\nintervall = 1", '[[notify]]\nurl = "nonsense"'])
def test_a_broken_config_installs_nothing_and_stops_nothing(cli, manager, config):
    assert cli("service", "install", "--no-start").status == 0
    before = Systemd().file.read_text()
    write_config(config)
    for arguments in (["install", "-L", "other"], ["restart"]):
        assert "config.toml" in cli("service", *arguments).error
    assert Systemd().file.read_text() == before
    assert not [call for call in manager.calls if " stop " in call]


def test_a_watcher_in_a_terminal_is_named(cli, manager):
    with open_context() as context:
        watchers.beat(context.db, watchers.Heartbeat(socket_path(), os.getpid(), __version__, time.time(), 60))
    assert f"a watcher (pid {os.getpid()}) runs" in cli("service", "install").error
    assert not Systemd().file.exists()


@pytest.mark.parametrize("missing", ["bus", "systemctl"])
def test_without_systemd_nothing_is_left_behind(cli, manager, programs, missing):
    manager.set("no-bus")
    if missing == "systemctl":
        (programs / "systemctl").unlink()
    assert "run `panesitter watch`" in cli("service", "install").error
    assert not Systemd().file.exists()


def test_commands_before_the_install(cli, manager):
    for command, status in {"start": 1, "restart": 1, "stop": 1, "status": 1, "uninstall": 0}.items():
        done = cli("service", command)
        assert done.status == status
        assert "not installed" in done.output + done.error
    assert manager.calls == []


def test_doctor_sees_what_the_service_cannot_find(cli, manager, bot, home, monkeypatch):
    write_config(telegram_table(bot) + '[[sessions]]\nname = "work"\ncommand = "later-agent"')
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(home / "removed/python"))
        assert cli("service", "install", "--no-start").status == 0
    (home / "later").mkdir()
    add_program(home / "later", "later-agent")
    monkeypatch.setenv("PATH", f"{home / 'later'}:{os.environ['PATH']}")
    done = cli("doctor")
    assert done.status == 1
    assert "service install" in done.line("is not on its PATH")
    assert "service install" in done.line("which is gone")
