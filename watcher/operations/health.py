"""Whether a watcher runs, and what is wrong with it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from detectors import State
from watcher import __version__
from watcher.common.phrases import Text, joined, phrase, scrubbed
from watcher.common.privacy import redact
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.operations.findings import Finding, fault, warning
from watcher.store import hosts, problems, statuses, watchers
from watcher.store.watchers import Heartbeat


@dataclass(frozen=True)
class Health:
    running: bool
    """Whether any watcher runs."""
    warnings: tuple[Finding, ...]
    """Whole sentences, each with its fix."""
    stalled: bool = False
    """A watcher runs, but has stopped looking at its panes."""


@operation
async def health(context: Context) -> Health:
    here = of_watchers(context)
    return replace(here, warnings=(*here.warnings, *_of_hosts(context)))


@operation
async def host_names(context: Context) -> list[str]:
    return list(context.hosts)


def _of_hosts(context: Context) -> Iterator[Finding]:
    for host in (known := context.hosts).values():
        if not host.linked:
            yield fault(phrase("host.absent", absence=host.absence))
        elif not host.overview.running:
            yield fault(phrase("host.unwatched", host=host.name))
        else:
            yield from (warning(phrase("host.warning", host=host.name, text=each)) for each in host.overview.warnings)
        yield from map(warning, host.doubts if host.linked else ())
    if any(host.linked for host in known.values()):
        # The watcher's own alerts go the same way, and may have met the same fault.
        own = {name for socket in watchers.heartbeats(context.db) for name in problems.standing(context.db, socket)}
        yield from (
            fault(text) for name, text in problems.standing(context.db, hosts.OUTBOX).items() if name not in own
        )


def of_watchers(context: Context) -> Health:
    """Those on this machine."""
    beats = [beat for beat in watchers.heartbeats(context.db).values() if context.socket in (None, beat.socket)]
    running = [beat for beat in beats if beat.running]
    if not running:
        last = phrase("health.last_looked", age=time.time() - beats[0].swept_at) if beats else None
        return Health(False, (warning(joined(" ", phrase("health.no_watcher"), last, phrase("health.start_one"))),))
    agents = statuses.list_agents(context.db, context.socket) if len(running) < len(beats) else []
    in_use = {agent.socket for agent in agents if agent.state is not State.GONE}
    unwatched = [beat.socket for beat in beats if beat.socket in in_use and beat not in running]
    found = [fault(phrase("health.no_watcher_on", socket=socket)) for socket in unwatched]
    for beat in running:
        found += _of_heartbeat(beat, "one_of_several" if len(beats) > 1 else "only")
        found += map(fault, problems.standing(context.db, beat.socket).values())
    return Health(True, tuple(found), stalled=any(beat.overdue(time.time()) for beat in running))


def _of_heartbeat(beat: Heartbeat, which: str) -> Iterator[Finding]:
    now = time.time()
    if beat.overdue(now):
        yield fault(phrase(f"health.overdue.{which}", socket=beat.socket, age=now - beat.swept_at))
    if beat.version != __version__:
        order = "older" if _numbers(beat.version) < _numbers(__version__) else "newer"
        # Not a fault: a watcher of another version still does its work.
        yield warning(
            phrase(f"health.version.{order}.{which}", socket=beat.socket, theirs=beat.version, ours=__version__)
        )


def _numbers(version: str) -> list[int]:
    """A word, as in 0.2.0.dev0, sorts before the release itself."""
    return [int(part) if part.isdecimal() else -1 for part in f"{version}.0".split(".")]


@operation
async def report_problem(context: Context, name: str, text: Text) -> None:
    """From a front end inside the watcher: `status` and `doctor` show it until it is reported again with no text."""
    problems.report(context.db, context.host_socket or "", name, scrubbed(text, redact))
