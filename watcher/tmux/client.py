"""Bounded calls to one tmux server."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.privacy import child_environment

TIMEOUT = 5


class TmuxError(Exception):
    """tmux failed or did not answer, which is not the same as a pane being gone."""


class NoServerError(TmuxError):
    pass


@dataclass(frozen=True)
class Result:
    output: str
    error: str
    status: int


def means_no_server(error: str) -> bool:
    return error.startswith(("no server running", "server exited")) or error.endswith("(No such file or directory)")


def _socket_folder() -> Path:
    return Path(os.environ.get("TMUX_TMPDIR") or "/tmp").resolve() / f"tmux-{os.getuid()}"


def socket_path(name: str | None = None, path: Path | None = None) -> str:
    """The server that tmux itself would choose, given `-L name` or `-S path`."""
    inherited = os.environ.get("TMUX", "").partition(",")[0]
    if path or (inherited and not name):
        return str(Path(path or inherited).resolve())
    return str(_socket_folder() / (name or "default"))


@cache
def _usual_folder() -> Path:
    return Path("/tmp").resolve() / f"tmux-{os.getuid()}"


def attach_command(socket: str, target: str) -> str:
    """With no target, the command that opens a new session."""
    return shlex.join(["tmux", *_server_options(socket), *(["attach", "-t", target] if target else ["new"])])


@lru_cache(maxsize=16)
def _server_options(socket: str) -> tuple[str, ...]:
    path = Path(socket)
    # The reader's shell may not have our TMUX_TMPDIR, so a name serves only in the usual folder.
    if path.parent != _usual_folder():
        return "-S", socket
    return () if path.name == "default" else ("-L", path.name)


def session_target(session: str, pane_id: str) -> str:
    """What to give `attach -t`, which reads a dot, a colon or a leading sign as more than a name."""
    if re.search(r":|\A[$@%=]|\A\Z", session):
        return pane_id
    return f"{session}:" if "." in session else session


def find_tmux() -> str:
    if program := shutil.which("tmux"):
        return program
    raise UserError("tmux is not on PATH; install it (apt install tmux, or brew install tmux)")


def installed_version() -> str:
    """Such as `tmux 3.6a`; empty if tmux does not say."""
    command = [find_tmux(), "-V"]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT, env=child_environment()
        )
    except subprocess.TimeoutExpired:
        return ""
    return "" if done.returncode else done.stdout.strip()


class Tmux:
    def __init__(self, socket: str, *, users_config: bool = True) -> None:
        """`users_config` says whether a server that we start reads the user's tmux.conf."""
        self.socket = socket
        # Without -u, a C locale turns tabs and every non-ASCII character of the output into "_".
        self._prefix = [find_tmux(), "-u", *([] if users_config else ["-f", os.devnull]), "-S", socket]
        # A server that we start keeps our environment for all its sessions.
        self._environment = child_environment()

    async def run(self, *commands: Sequence[str], stdin: str = "", wrapper: Sequence[str] = ()) -> Result:
        """Run commands in one call. The first that fails ends the list, and `error` says why.

        A `wrapper` is a program to run tmux under. It is not shown tmux's arguments, in which it might expand a `$`.
        """
        import asyncio  # not at the top: `status` and `next` use this module, and run no event loop

        arguments = [*self._prefix, *(word for command in commands for word in (*command, ";"))][:-1]
        if wrapper:
            arguments, stdin = [*wrapper, "xargs", "-0", arguments[0]], "\0".join(arguments[1:])
        try:
            done = await asyncio.to_thread(
                subprocess.run,
                arguments,
                input=stdin.encode(errors="surrogateescape"),
                capture_output=True,
                timeout=TIMEOUT,
                env=self._environment,
                start_new_session=True,  # Ctrl-C is for the watcher, not for a write under way
            )
        except subprocess.TimeoutExpired:
            raise TmuxError(f"tmux did not answer in {TIMEOUT}s") from None
        except OSError as failure:
            raise TmuxError(f"cannot run tmux: {failure.strerror}") from None
        error = done.stderr.decode(errors="replace").strip() or (f"status {done.returncode}" if done.returncode else "")
        if means_no_server(error):
            raise NoServerError(error)
        return Result(done.stdout.decode(errors="replace"), error if done.returncode else "", done.returncode)

    async def output(self, *commands: Sequence[str], stdin: str = "") -> str:
        result = await self.run(*commands, stdin=stdin)
        if result.error:
            raise TmuxError(result.error)
        return result.output
