import os
import plistlib
import shutil
import subprocess

import pytest

from tests.cli.conftest import add_program
from watcher.common.errors import UserError
from watcher.service.launchd import Launchd
from watcher.service.spec import ServiceSpec, spec_for
from watcher.service.systemd import Systemd

ANALYZE = shutil.which("systemd-analyze")
AWKWARD = ["plain", "with space", "100%h", "$HOME ${x}", "o'brien", 'a"b\\c', "工作 <&>"]


def awkward_plan(home, name):
    (home / name).mkdir()
    add_program(home / name, "python")
    return ServiceSpec((str(home / name / "python"), "-S", f"/tmp/{name}"), {"PATH": f"/{name}:/bin"})


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("kind", [Systemd, Launchd])
def test_a_file_reads_back_as_it_was_planned(home, kind, name):
    spec, manager = awkward_plan(home, name), kind()
    manager.write(spec)
    read = manager.installed()
    assert (read.command, read.socket) == (spec.command, f"/tmp/{name}")
    assert read.environment["PATH"] == spec.environment["PATH"]


@pytest.mark.skipif(not ANALYZE, reason="needs systemd-analyze")
@pytest.mark.parametrize("name", AWKWARD)
def test_systemd_reads_the_unit_as_it_was_meant(home, name):
    manager = Systemd()
    manager.write(awkward_plan(home, name))
    # At this level it prints the unit as parsed. Complaints about a line start with the file's path.
    done = subprocess.run(
        [ANALYZE, "verify", "--man=no", manager.file],
        env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert f"{manager.file}:" not in done.stderr
    parsed = [line.strip() for line in done.stdout.splitlines()]
    assert f"Environment: PATH=/{name}:/bin" in parsed
    assert {"KillMode: process", "Restart: always", "OOMPolicy: continue"} <= set(parsed)
    [command] = [line for line in parsed if line.startswith("Command Line:")]
    # Dollar signs are halved only when the command is run.
    assert f"/tmp/{name}".replace("\\", "").replace("$", "$$") in command.replace("\\", "")


def test_the_launchd_job_leaves_the_tmux_server_alone():
    job = plistlib.loads(Launchd().render(spec_for("/tmp/socket")).encode())
    assert job["AbandonProcessGroup"] is job["KeepAlive"] is job["RunAtLoad"] is True
    assert job["ProgramArguments"][-3:] == ["watch", "-S", "/tmp/socket"]
    assert "LANG" in job["EnvironmentVariables"]


def test_only_listed_variables_are_carried(home, programs, monkeypatch):
    carried = {"LANG": "de_DE.UTF-8", "LC_TIME": "C", "https_proxy": "http://127.0.0.1:9"}
    others = {"TELEGRAM_BOT_TOKEN": "1:secret", "ANTHROPIC_API_KEY": "secret", "TMUX": "/secret,1,0"}
    for name, value in (carried | others | {"PATH": f".:{programs}::{programs}", "XDG_STATE_HOME": "here"}).items():
        monkeypatch.setenv(name, value)
    environment = spec_for("/tmp/socket").environment
    assert carried.items() <= environment.items()
    assert "secret" not in str(environment)
    assert environment["PATH"] == f"{programs}:/usr/local/bin:/usr/bin:/bin"
    assert environment["TMUX_TMPDIR"] == str(home)
    assert environment["XDG_CONFIG_HOME"] == str(home / "config")
    assert environment["XDG_STATE_HOME"] == str(home / "here")


def test_the_chosen_server_and_sessions_are_kept(cli, manager, home):
    assert cli("service", "install", "--no-start", "-L", "my agents", "work", "play").status == 0
    socket = str(home / f"tmux-{os.getuid()}/my agents")
    assert Systemd().installed().command[-5:] == ("-S", socket, "--", "work", "play")


def test_a_line_break_cannot_add_to_the_unit():
    with pytest.raises(UserError, match="line break"):
        spec_for("/tmp/a\nKillMode=control-group")


@pytest.mark.parametrize("kind", [Systemd, Launchd])
@pytest.mark.parametrize("text", ["", "<?xml version='1.0'?><plist", 'ExecStart="open'])
def test_a_mangled_file_has_a_fix(kind, text):
    manager = kind()
    manager.file.parent.mkdir(parents=True)
    manager.file.write_text(text)
    with pytest.raises(UserError, match="service install"):
        manager.installed()
