import io
import json
import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.telegram_mock import TelegramMock
from watcher.common import paths, privacy
from watcher.frontends.cli import app
from watcher.operations.doctor import check_tmux


class Outcome(NamedTuple):
    status: int
    output: str
    error: str

    def line(self, text):
        [found] = [line for line in self.output.splitlines() if text in line]
        return found


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, through the entry point's own error handling."""
    monkeypatch.setattr(privacy, "_secrets", set())

    def run(*arguments, stdin="", terminal=False):
        monkeypatch.setattr(sys, "argv", ["panesitter", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", Terminal(stdin) if terminal else io.StringIO(stdin))
        monkeypatch.setattr("getpass.getpass", input)
        with pytest.raises(SystemExit) as ended:
            app.run()
        status, captured = ended.value.code, capsys.readouterr()
        if isinstance(status, str):
            assert "\n" not in status, status
            return Outcome(1, captured.out, status)
        return Outcome(status or 0, captured.out, captured.err)

    return run


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    """The only folder on PATH, so that no real agent or service manager is within reach."""
    folder = home / "bin"
    folder.mkdir()
    for name in ("tmux", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.chdir(home)
    return folder


@pytest.fixture(autouse=True)
def no_self_test(request, monkeypatch):
    """It takes a second of every `doctor`, so only its own tests pay for it."""
    if not request.node.get_closest_marker("self_test"):
        monkeypatch.setattr(check_tmux, "keys", list)


def add_program(folder, name, script=""):
    path = folder / name
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def write_config(text, mode=0o600):
    paths.config_file().parent.mkdir(parents=True, exist_ok=True)
    paths.config_file().write_text(text, encoding="utf-8")
    paths.config_file().chmod(mode)


def telegram_table(bot, **changes):
    values = {"token": bot.token, "chat_id": bot.chat_id, "api_url": bot.url} | changes
    return "[telegram]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


class KnowsChats(TelegramMock):
    def _on_getChat(self, parameters):
        self._check_chat(parameters)
        chat_id = int(parameters["chat_id"])
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
        return {
            "id": chat_id,
            "type": "private" if chat_id > 0 else "supergroup",
            "accent_color_id": 0,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys(gifts, False),
        }


@pytest.fixture
def bot():
    with KnowsChats() as mock:
        yield mock


class FakeManager:
    """Steers tests/cli/fake_manager.py through files beside it."""

    def __init__(self, folder):
        self.folder = folder
        script = Path(__file__).with_name("fake_manager.py").read_text()
        for name in ("systemctl", "loginctl", "launchctl"):
            (folder / name).write_text(f"#!{Path(sys.executable).resolve()} -IS\n{script}")
            (folder / name).chmod(0o755)
        (folder / "calls").touch()

    def set(self, *switches):
        for switch in switches:
            (self.folder / switch).touch()

    @property
    def calls(self):
        return (self.folder / "calls").read_text().splitlines()

    @property
    def pid(self):
        return int((self.folder / "pid").read_text()) if (self.folder / "pid").exists() else None


@pytest.fixture
def manager(programs, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    fake = FakeManager(programs)
    yield fake
    if fake.pid:
        with suppress(ProcessLookupError):
            os.kill(fake.pid, signal.SIGKILL)
