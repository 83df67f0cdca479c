"""`status`."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from watcher.frontends.cli.options import (
    AsJson,
    SocketName,
    SocketPath,
    chosen_socket,
    iso,
    print_json,
    printable,
)
from watcher.frontends.cli.table import Table
from watcher.wording import say
from watcher.wording.times import format_clock, format_duration, format_moment

if TYPE_CHECKING:
    from watcher.store.statuses import AgentStatus

app = typer.Typer()

_COLOURS = {
    "working": "green",
    "limited": "yellow",
    "failed": "yellow",
    "needs_input": "bold red",
    "unknown": "magenta",
}


@app.command()
def status(
    as_json: AsJson = False,
    short: Annotated[bool, typer.Option("--short", help="One line, for tmux's status bar.")] = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Show each agent's state, and what happens next."""
    from watcher.context import open_context
    from watcher.frontends.cli.status_line import status_line
    from watcher.operations import alerts, health, jobs
    from watcher.store import statuses as agents

    socket = chosen_socket(socket_name, socket_path)
    if short:
        print(status_line(socket))
        return
    with open_context(socket=socket) as context:
        statuses, state = agents.list_agents(context.db, context.socket), health.health(context)
        now = time.time()
        notes = alerts.mute_lines(context)
        if not as_json and (window := jobs.usage_window(context)):
            estimate = " This is an estimate." if window.estimated else ""
            opened, closes = format_clock(window.start, now), format_moment(window.end, now)
            notes.append(f"Claude's five-hour usage window opened at {opened} and closes at {closes}.{estimate}")
    for warning in state.warnings:
        print(printable(warning), file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print_json([_as_json(agent) for agent in statuses])
    elif statuses:
        _show_table(statuses, now)
    elif state.running:
        print(agents.NONE_YET)
    for note in [] if as_json else notes:
        print(printable(note))


def _as_json(agent: "AgentStatus") -> dict[str, object]:
    same = ("session", "pane", "agent", "state", "why", "paused", "needs_user", "queued", "cwd", "socket")
    times = ("reset_at", "due_at", "since")
    fields = {name: getattr(agent, name) for name in same} | {"why": say(agent.why)}
    return fields | {name: iso(getattr(agent, name)) for name in times}


def _show_table(statuses: "list[AgentStatus]", now: float) -> None:
    from rich.text import Text

    rows = Table("SESSION", "AGENT", "STATE", "FOR", "RESETS", "NEXT")
    for agent in statuses:
        rows.add_row(
            printable(agent.name),
            agent.agent,
            Text(agent.state, _COLOURS.get(agent.state, "")),
            format_duration(now - agent.since),
            format_moment(agent.reset_at, now) if agent.reset_at else "",
            agent.outlook(now),
        )
    rows.show()
