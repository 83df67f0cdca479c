"""`panesitter web`."""

import asyncio
import os
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.support.waiting import eventually
from watcher.frontends.cli.web import web as command
from watcher.frontends.web import credentials


@pytest.fixture
def opened(home, monkeypatch):
    """A desktop, whose opener writes what it was given to this file."""
    (home / "bin").mkdir()
    for name in ("open", "xdg-open"):
        (home / "bin" / name).write_text('#!/bin/sh\necho "$1" > "$HOME/draft" && mv "$HOME/draft" "$HOME/opened"\n')
        (home / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    return home / "opened"


@pytest.mark.slow
def test_with_no_dashboard_it_prints_the_link_and_the_fix(world, port):
    world.configure(web={"port": port})
    done = world.run("web")
    assert (done.returncode, done.stdout) == (0, f"http://127.0.0.1:{port}/?token={credentials.current().token}\n")
    assert done.stderr.startswith("No dashboard is being served. Set enabled = true under [web]")


async def test_the_browser_gets_a_ticket_and_never_the_token(stranger, opened, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    await asyncio.to_thread(command)
    assert "No dashboard" not in capsys.readouterr().err
    await eventually(opened.exists)
    ticket = opened.read_text().strip().removeprefix(f"{stranger.origin}/?token=")
    assert credentials.current().token not in ticket
    assert (await stranger.sign_in(ticket)).status == 303


async def test_another_program_on_the_port_is_named_and_learns_nothing(world, port, capsys):
    seen = []

    async def other(request):
        seen.append(f"{request.url} {request.headers}")
        return web.Response(status=401, headers={"Server": "panesitter"})

    world.configure(web={"port": port})
    async with RawTestServer(other, port=port):
        await asyncio.to_thread(command)
    assert f"another program has port {port}" in capsys.readouterr().err
    assert seen and credentials.current().token not in seen[0]


async def test_new_token_ends_the_old_link(stranger, capsys):
    old = credentials.current().token
    await asyncio.to_thread(command, new_token=True)
    new = capsys.readouterr().out.strip().partition("token=")[2]
    assert [(await stranger.sign_in(token)).status for token in (old, new)] == [401, 303]
