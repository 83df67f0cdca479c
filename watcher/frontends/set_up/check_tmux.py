"""Checks of tmux, the detectors, and the panes that they read."""

import asyncio
import re
import subprocess
from collections.abc import Iterator

from detectors import State
from watcher.common.privacy import child_environment
from watcher.common.text import count
from watcher.edges.config.setup import Setup
from watcher.edges.tmux.client import TIMEOUT, find_tmux
from watcher.frontends.set_up.findings import Finding, fault, ok, warning
from watcher.operations.screens import look_at_panes

_OLDEST = (3, 2, "a")


def version() -> Iterator[Finding]:
    program = find_tmux()
    try:
        done = subprocess.run(
            [program, "-V"], capture_output=True, text=True, errors="replace", timeout=TIMEOUT, env=child_environment()
        )
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode:
        yield fault(f"`{program} -V` fails; install tmux again")
        return
    name = done.stdout.strip()
    number = re.fullmatch(r"tmux (?:next-)?(\d+)\.(\d+)([a-z]?).*", name)
    if not number:
        yield warning(f"{program} calls itself {name!r}; make sure that it is 3.2a or newer")
    elif (int(number[1]), int(number[2]), number[3]) < _OLDEST:
        yield fault(f"{name} is too old; install 3.2a or newer")
    else:
        yield ok(f"{name} at {program}")


def plug_ins(setup: Setup) -> Iterator[Finding]:
    for problem in setup.registry.problems:
        yield fault(f"{problem}; upgrade or uninstall its package")
    yield ok(f"reads {', '.join(setup.registry.detectors)}")


def panes(setup: Setup, socket: str) -> Iterator[Finding]:
    looks = [look for look in asyncio.run(look_at_panes(setup, socket)) if look.agent]
    named, readable = {session.name for session in setup.config.sessions}, 0
    for look in looks:
        pane, reading = look.pane, look.reading
        who = f"{look.agent} in {pane.session} ({pane.id})"
        for problem in reading.problems:
            yield warning(f"{who}: {problem}; see `panesitter explain {pane.id}`")
        if named and pane.session not in named:
            yield warning(f"{who} is not watched, because only named sessions are; add it to [[sessions]]")
        elif reading.state is State.UNKNOWN:
            yield warning(
                f"the screen of {who} cannot be read, so it would not be resumed; "
                f"close any view that is open or enlarge the pane, and see `panesitter explain {pane.id}`"
            )
        else:
            readable += 1
    if readable:
        yield ok(f"can read {count(readable, 'agent pane')} on {socket}")
    elif not looks:
        yield ok(f"no agent runs on {socket} yet")
