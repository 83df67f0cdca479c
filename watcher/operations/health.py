"""Who watches the watcher."""

import time
from dataclasses import dataclass

from detectors import State
from watcher import __version__
from watcher.common.privacy import redact
from watcher.context import Context
from watcher.store import problems, watchers
from watcher.store.statuses import list_agents
from watcher.wording import say
from watcher.wording.times import format_duration


@dataclass(frozen=True)
class Health:
    running: bool
    """Whether any watcher runs."""
    warnings: tuple[str, ...]
    """Whole sentences, each with its fix."""


def health(context: Context) -> Health:
    now = time.time()
    beats = [beat for beat in watchers.heartbeats(context.db).values() if context.socket in (None, beat.socket)]
    running = [beat for beat in beats if beat.running]
    if not running:
        last = f" The last one looked {format_duration(now - beats[0].swept_at)} ago." if beats else ""
        fix = "Start one with `panesitter watch` or as a service (`panesitter service --help`)."
        return Health(False, (f"No watcher is running.{last} {fix}",))
    agents = list_agents(context.db, context.socket) if len(running) < len(beats) else []
    in_use = {agent.socket for agent in agents if agent.state is not State.GONE}
    warnings = [f"No watcher is running on {b.socket}." for b in beats if b.socket in in_use and b not in running]
    for beat in running:
        where = f" on {beat.socket}" if len(beats) > 1 else ""
        if beat.overdue(now):
            age = format_duration(now - beat.swept_at)
            warnings.append(f"The last sweep of the watcher{where} is {age} old. See `panesitter log`, or restart it.")
        if beat.version != __version__:
            older = "older" if _numbers(beat.version) < _numbers(__version__) else "newer"
            warnings.append(
                f"The running watcher{where} is {older} ({beat.version}) than this one ({__version__}); restart it."
            )
        warnings.extend(map(say, problems.standing(context.db, beat.socket).values()))
    return Health(True, tuple(warnings))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def report_problem(context: Context, name: str, text: str) -> None:
    """From a front end inside the watcher: `status` and `doctor` show it until it is reported again with no text."""
    problems.report(context.db, context.host_socket or "", name, redact(text))


def recall(context: Context, name: str) -> str:
    """A small value that a front end keeps across restarts; empty if there is none."""
    return watchers.read_note(context.db, name)


def remember(context: Context, name: str, value: str) -> None:
    watchers.write_note(context.db, name, value)
