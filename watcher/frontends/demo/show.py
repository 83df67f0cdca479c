"""Runs the real watcher, in a scratch home and on a tmux server of its own, and says what happens."""

import asyncio
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from detectors import State
from watcher.common.errors import UserError
from watcher.edges.config.load import VARIABLES
from watcher.edges.config.setup import Setup
from watcher.edges.tmux import sessions
from watcher.edges.tmux.client import Tmux, TmuxError
from watcher.operations import agents, history, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.context import Context, open_context
from watcher.operations.control import wait_for

_PATIENCE = 25
_SCRIPTS: dict[str, tuple[str, list[dict[str, Any]]]] = {
    "parser": (
        "refactor the parser",
        [
            {"stop": "You've hit your 5-hour limit · resets in 6s", "menu": True, "work": 1},
            {"answer": "The parser is refactored, and all 42 tests pass.", "work": 1},
        ],
    ),
    "cleanup": ("clean the build folder", [{"permission": "rm -rf build/", "work": 1}]),
}
_CONFIG = """
[resume]
margin = "1s"
[alerts]
delay = "3s"
"""


def run_demo() -> None:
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
        (root / "panesitter/config.toml").write_text(_CONFIG)
        asyncio.run(_run(root))


async def _run(root: Path) -> None:
    if task := asyncio.current_task():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    tmux = Tmux(str(root / "tmux"))
    _say("Two scripted stand-ins start in a private tmux server. The watcher is the real one; its alerts print here.")
    try:
        for name, (prompt, steps) in _SCRIPTS.items():
            await sessions.start_session(tmux, name, _stand_in(root / name, prompt, steps), str(root))
        command = [sys.executable, "-P", "-m", "watcher", "watch", "-S", tmux.socket]
        watcher = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
        try:
            with open_context(Setup()) as context:
                await _narrate(context)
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
        f"from watcher.frontends.demo.stand_in import StandIn\n"
        f"agent = StandIn({steps!a})\nagent.submit({prompt!a})\nagent.run()\n"
    )
    return shlex.join([sys.executable, str(script)])


async def _narrate(context: Context) -> None:
    async def until(name: str, what: str, holds: Callable[[AgentStatus], bool]) -> AgentStatus:
        def found() -> AgentStatus | None:
            return next((each for each in agents.list_agents(context) if each.name == name and holds(each)), None)

        if status := await wait_for(found, _PATIENCE):
            return status
        raise UserError(f"the demo failed: {name} never {what}; `panesitter doctor` may say why")

    await until("parser", "hit its limit", lambda agent: agent.state is State.LIMITED)
    _say("parser has hit a limit, with a menu open on which Enter would buy an upgrade. cleanup wants to run rm -rf.")
    parser = await until("parser", "resumed", lambda agent: agent.state is State.IDLE and not agent.stopped)
    cleanup = await until("cleanup", "asked for permission", lambda agent: agent.state is State.NEEDS_INPUT)
    await asyncio.sleep(0.5)  # the last alert prints first
    for agent, verdict in ((parser, "parser was resumed"), (cleanup, "cleanup still waits for you")):
        keys = [entry.detail for entry in history.entries(context, 0, agent.session) if entry.kind == "keys"]
        look = await screens.look(context, agent)
        _say(f"{verdict}. Keys sent: {'; then '.join(keys) or 'none'}.")
        print("\n".join(f"  | {row[:70]}" for row in (look.excerpt(14) if look else "").split("\n")))
    _say("Now run `panesitter watch` beside your own tmux.")


def _say(text: str) -> None:
    print(f"\n\x1b[1m▶ {text}\x1b[0m" if sys.stdout.isatty() else f"\n▶ {text}", flush=True)
