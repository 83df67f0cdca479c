"""Calls through libtmux, for when a person is waiting. It has no timeout, and hands our environment to tmux."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from watcher.common.masking.keys import BOT_TOKEN
from watcher.common.privacy import child_environment
from watcher.tmux.client import TIMEOUT, NoServerError, TmuxError, find_tmux, means_no_server

if TYPE_CHECKING:
    from libtmux import Server

R = TypeVar("R")

_one_at_a_time = threading.Lock()


def clean_environment() -> dict[str, str]:
    """Bot tokens are known by their shape too, since `next` and the demo do not load the user's config."""
    return {name: value for name, value in child_environment().items() if not BOT_TOKEN.search(value)}


@contextmanager
def _without_secrets() -> Iterator[None]:
    with _one_at_a_time:
        hidden = {name: os.environ.pop(name) for name in os.environ.keys() - clean_environment().keys()}
        try:
            yield
        finally:
            os.environ.update(hidden)


def on_server(socket: str, work: "Callable[[Server], R]") -> R:
    """Raises TmuxError if that fails or takes too long."""
    from libtmux import Server
    from libtmux.exc import LibTmuxException

    server = Server(socket_path=socket, config_file=os.devnull, tmux_bin=find_tmux())
    result: Future[R] = Future()

    def run() -> None:
        try:
            result.set_result(work(server))
        except Exception as error:
            result.set_exception(error)

    with _without_secrets():
        # A daemon, so that a server that never answers does not keep us from exiting.
        threading.Thread(target=run, daemon=True).start()
        try:
            return result.result(TIMEOUT)
        except TimeoutError:
            raise TmuxError(f"tmux did not answer in {TIMEOUT}s") from None
        except LibTmuxException as error:
            raise TmuxError(str(error)) from None


def command(socket: str, *words: str) -> list[str]:
    """Its lines. libtmux's own listings pass a failure off as an empty list, and choke on a newline in a folder."""
    return _run(socket, "-N", *words)  # -N starts no server


def _run(socket: str, *words: str) -> list[str]:
    # Under a C locale, tmux garbles all but ASCII without -u, which libtmux's own methods do not give.
    done = on_server(socket, lambda server: server.cmd("-u", *words))
    if done.returncode:
        error = " ".join(done.stderr) or f"status {done.returncode}"
        raise NoServerError(error) if means_no_server(error) else TmuxError(error)
    return done.stdout


def start_session(socket: str, name: str, shell_command: str, cwd: str) -> None:
    """Starts the server too, without the user's tmux.conf."""
    _run(socket, "new-session", "-d", "-s", name, "-c", cwd, "-x", "120", "-y", "40", shell_command)


def kill(socket: str) -> None:
    on_server(socket, lambda server: server.kill())
