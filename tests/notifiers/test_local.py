"""The console and the desktop."""

import io
import sys

import pytest

from notifiers import DeliveryError, Message
from notifiers.console import ConsoleNotifier
from notifiers.desktop import DesktopNotifier


async def test_console_prints_every_part_without_terminal_escapes(capsys):
    await ConsoleNotifier().send(Message("Title\x1b]0;x\x07", "Body\x9b", "\x1b[2Jone\r\n\ntwo\x1b", "tmux attach"))

    assert capsys.readouterr().out == "Title\n  Body\n  | one\n  | \n  | two\n  $ tmux attach\n"


async def test_console_flushes_and_survives_an_ascii_terminal(monkeypatch):
    output = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output, "ascii"))
    await ConsoleNotifier().send(Message("café \ud800"))

    assert output.getvalue() == b"caf? ?\n"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Installs a program as the only one on PATH. Returns a reader of its arguments, with the token it saw last."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", "1:secret")

    def install(name, status=0):
        program, seen = tmp_path / name, tmp_path / "seen"
        program.write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" "$TELEGRAM_BOT_TOKEN" > "{seen}"\nexit {status}\n')
        program.chmod(0o755)
        return lambda: seen.read_text().split("\0")[:-1]

    return install


async def test_linux_desktop_gets_text_and_no_secret(stand_in):
    seen = stand_in("notify-send")
    await DesktopNotifier("linux").send(Message("--help", "<b>x</b> \\074", silent=True))

    assert seen()[1:] == ["--urgency=low", "--", "--help", "&lt;b&gt;x&lt;/b&gt; \\\\074", ""]


async def test_macos_desktop_gets_text_as_arguments(stand_in):
    seen = stand_in("osascript")
    await DesktopNotifier("darwin").send(Message("-e", '" & beep & "'))

    _, script, *arguments, _ = seen()
    assert "beep" not in script
    assert arguments == ["panesitter", "-e", '" & beep & "']


async def test_desktop_says_what_is_missing(stand_in):
    with pytest.raises(DeliveryError, match="install libnotify"):
        await DesktopNotifier("linux").send(Message("Title"))

    stand_in("notify-send", status=1)
    with pytest.raises(DeliveryError, match="desktop session"):
        await DesktopNotifier("linux").send(Message("Title"))
