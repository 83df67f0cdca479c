"""Runs the real watcher, in a scratch home and on a tmux server of its own, beside scripted agents."""

import asyncio
import os
import shlex
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

from watcher.config.load import VARIABLES
from watcher.operations.calls import Client
from watcher.operations.client import open_client
from watcher.tmux import server
from watcher.tmux.client import TmuxError

Scripts = dict[str, tuple[str, list[dict[str, Any]]]]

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


@asynccontextmanager
async def running_demo(*, web: bool) -> AsyncIterator[Client]:
    """Yields a client of its watcher. With `web`, that has four agents and serves the dashboard; without, two."""
    with _scratch_home(web=web) as root:
        tmux_socket = str(root / "tmux")
        try:
            for name, (prompt, steps) in (_WEB_SCRIPTS if web else _SCRIPTS).items():
                server.start_session(tmux_socket, name, _stand_in(root / name, prompt, steps), str(root))
            command = [sys.executable, "-P", "-m", "watcher", "watch", "-S", tmux_socket]
            watcher = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.DEVNULL)
            try:
                with open_client() as client:
                    yield client
            finally:
                with suppress(ProcessLookupError):
                    watcher.terminate()
                await watcher.wait()
        finally:
            with suppress(TmuxError):
                server.kill(tmux_socket)


@contextmanager
def _scratch_home(*, web: bool) -> Iterator[Path]:
    """This process's environment points there from now on."""
    # Under /tmp, because a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="panesitter-demo-", dir="/tmp") as scratch:
        root = Path(scratch).resolve()
        for variable in (*VARIABLES, "TMUX", "TMUX_PANE"):
            os.environ.pop(variable, None)
        os.environ.update(XDG_CONFIG_HOME=str(root), XDG_STATE_HOME=str(root), HOME=str(root), SHELL="/bin/sh")
        (root / "panesitter").mkdir()
        web_config = f"[web]\nenabled = true\nport = {_free_port()}\n" if web else ""
        (root / "panesitter/config.toml").write_text(_CONFIG + web_config)
        yield root


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _stand_in(folder: Path, prompt: str, steps: list[dict[str, Any]]) -> str:
    """Its command. The watcher knows agents by their process, so the script is named as the real one is."""
    folder.mkdir()
    script = folder / "claude"
    script.write_text(
        f"from watcher.tmux.stand_in import StandIn\n"
        f"agent = StandIn({steps!a})\nagent.submit({prompt!a})\nagent.run()\n"
    )
    return shlex.join([sys.executable, str(script)])
