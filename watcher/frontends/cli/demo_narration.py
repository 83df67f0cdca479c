"""Runs the real watcher, in a scratch home and on a tmux server of its own, and says what happens."""

import asyncio
import os
import shlex
import signal
import socket
import sys
import tempfile
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from detectors import State
from watcher.common.errors import UserError
from watcher.common.privacy import child_environment
from watcher.config.live import LiveConfig
from watcher.config.load import VARIABLES
from watcher.context import Context, open_context
from watcher.frontends.web import address, browser, credentials
from watcher.operations import history, screens
from watcher.operations.control import wait_for
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus
from watcher.tmux import sessions
from watcher.tmux.client import Tmux, TmuxError
from watcher.wording import say

Scripts = dict[str, tuple[str, list[dict[str, Any]]]]

_PATIENCE = 25
_SCRIPTS: Scripts = {
    "parser": (
        "refactor the parser",
        [
            {"stop": "You've hit your 5-hour limit · resets in 6s", "menu": True, "work": 1},
            {"answer": "The parser is refactored, and all 42 tests pass.", "work": 1},
        ],
    ),
    "cleanup": ("clean the build folder", [{"permission": "rm -rf build/", "work": 1}]),
}
# The limit lasts long enough to open the page and watch it end.
_WEB_SCRIPTS: Scripts = {
    "parser": (
        "refactor the parser",
        [
            {"stop": "You've hit your 5-hour limit · resets in 30s", "menu": True, "work": 3},
            {"answer": "The parser is refactored, and all 42 tests pass.", "work": 8},
        ],
    ),
    "cleanup": _SCRIPTS["cleanup"],
    "migration": ("move the orders table", [{"stop": "You've hit your 5-hour limit · resets in 2h 10m", "work": 2}]),
    "docs": ("document the public API", [{"answer": "Every public function is documented.", "work": 600}]),
}
_CONFIG = """
[resume]
margin = "1s"
[alerts]
delay = "3s"
"""


def run_demo(*, web: bool = False) -> None:
    # A browser must start in the user's own home, not in the scratch one.
    users_environment = child_environment()
    # Under /tmp, because a socket's path must be short.
    with (
        tempfile.TemporaryDirectory(prefix="panesitter-demo-", dir="/tmp") as scratch,
        suppress(asyncio.CancelledError),
    ):
        root = Path(scratch).resolve()
        for variable in (*VARIABLES, "TMUX", "TMUX_PANE"):
            os.environ.pop(variable, None)
        os.environ.update(XDG_CONFIG_HOME=str(root), XDG_STATE_HOME=str(root), HOME=str(root), SHELL="/bin/sh")
        (root / "panesitter").mkdir()
        web_config = f"[web]\nenabled = true\nport = {_free_port()}\n" if web else ""
        (root / "panesitter/config.toml").write_text(_CONFIG + web_config)
        if web:
            asyncio.run(_run(root, "Four", _WEB_SCRIPTS, partial(_host, users_environment)))
        else:
            asyncio.run(_run(root, "Two", _SCRIPTS, _narrate))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


async def _run(root: Path, how_many: str, scripts: Scripts, present: Callable[[Context], Awaitable[None]]) -> None:
    if task := asyncio.current_task():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    tmux = Tmux(str(root / "tmux"))
    cast = f"{how_many} scripted stand-ins start in a private tmux server."
    _say(f"{cast} The watcher is the real one; its alerts print here.")
    try:
        for name, (prompt, steps) in scripts.items():
            await sessions.start_session(tmux, name, _stand_in(root / name, prompt, steps), str(root))
        command = [sys.executable, "-P", "-m", "watcher", "watch", "-S", tmux.socket]
        watcher = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
        try:
            with open_context(LiveConfig()) as context:
                await present(context)
        finally:
            with suppress(ProcessLookupError):
                watcher.terminate()
            await watcher.wait()
    finally:
        with suppress(TmuxError):
            await tmux.run(["kill-server"])


def _stand_in(folder: Path, prompt: str, steps: list[dict[str, Any]]) -> str:
    """Its command. The watcher knows agents by their process, so the script is named as the real one is."""
    folder.mkdir()
    script = folder / "claude"
    script.write_text(
        f"from watcher.tmux.stand_in import StandIn\n"
        f"agent = StandIn({steps!a})\nagent.submit({prompt!a})\nagent.run()\n"
    )
    return shlex.join([sys.executable, str(script)])


async def _narrate(context: Context) -> None:
    async def until(name: str, what: str, holds: Callable[[AgentStatus], bool]) -> AgentStatus:
        def found() -> AgentStatus | None:
            return next(
                (each for each in agents.list_agents(context.db, context.socket) if each.name == name and holds(each)),
                None,
            )

        if status := await wait_for(found, _PATIENCE):
            return status
        raise UserError(f"the demo failed: {name} never {what}; `panesitter doctor` may say why")

    await until("parser", "hit its limit", lambda agent: agent.state is State.LIMITED)
    _say("parser has hit a limit, with a menu open on which Enter would buy an upgrade. cleanup wants to run rm -rf.")
    parser = await until("parser", "resumed", lambda agent: agent.state is State.IDLE and not agent.stopped)
    cleanup = await until("cleanup", "asked for permission", lambda agent: agent.state is State.NEEDS_INPUT)
    await asyncio.sleep(0.5)  # the last alert prints first
    for agent, verdict in ((parser, "parser was resumed"), (cleanup, "cleanup still waits for you")):
        keys = [say(entry.detail) for entry in history.entries(context, 0, agent.session) if entry.kind == "keys"]
        look = await screens.look(context, agent)
        _say(f"{verdict}. Keys sent: {'; then '.join(keys) or 'none'}.")
        print("\n".join(f"  | {row[:70]}" for row in (look.excerpt(14) if look else "").split("\n")))
    _say("Now run `panesitter watch` beside your own tmux.")


async def _host(users_environment: Mapping[str, str], context: Context) -> None:
    settings, own = context.config.web, credentials.current()
    if not await wait_for(lambda: browser.port_owner(settings, own) is browser.PortOwner.OURS or None, _PATIENCE):
        raise UserError("the demo failed: its dashboard never answered; `panesitter doctor` may say why")
    _say("Open the dashboard, and watch parser resume. Send a prompt to any of them. Ctrl-C ends the demo.")
    print(f"\n  {address.sign_in_link(settings, own.token)}\n", flush=True)
    if sys.stdout.isatty():
        browser.open_on_desktop(settings, own, users_environment)
    await asyncio.Event().wait()


def _say(text: str) -> None:
    print(f"\n\x1b[1m▶ {text}\x1b[0m" if sys.stdout.isatty() else f"\n▶ {text}", flush=True)
