"""`status`."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from detectors.usage import FIVE_HOUR
from watcher.common.phrases import joined, phrase
from watcher.frontends.cli.options import (
    AsJson,
    SocketName,
    SocketPath,
    iso,
    print_json,
    printable,
)
from watcher.frontends.cli.table import Styled, Table
from watcher.wording import say
from watcher.wording.times import format_duration, format_moment

if TYPE_CHECKING:
    from watcher.operations.agents import AgentStatus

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
    from watcher.frontends.cli.status_line import status_line
    from watcher.operations import servers

    socket = servers.chosen_socket(socket_name, socket_path)
    if short:
        print(status_line(socket))
        return
    from watcher.frontends.cli.client import look_up
    from watcher.operations import agents, health

    statuses, state = look_up(agents.list_agents(), socket), look_up(health.health(), socket)
    for warning in state.warnings:
        print(printable(say(warning.text)), file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print_json([_as_json(agent) for agent in statuses])
        return
    from watcher.common.labels import host_name
    from watcher.operations import alerts, quota

    if statuses:
        _show_table(statuses, time.time())
    elif state.running:
        print(say(phrase("listing.no_agents")))
    for mute in look_up(alerts.mutes()):
        print(printable(say(mute.text)))
    windows = look_up(quota.windows())
    for each in windows:
        print(printable(say(joined(". ", each.headline, joined(" ", *each.details)))))
    if any((each.host, each.agent, each.window) == (host_name(), "claude", FIVE_HOUR) for each in windows):
        return
    if window := look_up(quota.usage_window(), socket):
        estimated = phrase("listing.window_estimated") if window.estimated else None
        print(say(joined(" ", phrase("listing.window", start=window.start, end=window.end), estimated)))


def _as_json(agent: "AgentStatus") -> dict[str, object]:
    same = ("session", "pane", "agent", "state", "why", "paused", "needs_user", "queued", "cwd", "socket")
    times = ("reset_at", "due_at", "since")
    fields = {"name": agent.own_name} | {name: getattr(agent, name) for name in same} | {"why": say(agent.why)}
    fields |= {"branch": agent.branch or None, "topic": agent.topic or None, "host": agent.host, "lost": agent.lost}
    return fields | {name: iso(getattr(agent, name)) for name in times}


def _show_table(statuses: "list[AgentStatus]", now: float) -> None:
    rows = Table.of_columns("name", "session", "agent", "state", "for", "resets", "next_step")
    for agent in statuses:
        prose = [Styled(say(agent.outlook(now), now))]
        if agent.whereabouts and sys.stdout.isatty():  # piped, an agent keeps to one line
            prose.append(Styled(printable(agent.whereabouts), "dim"))
        rows.add_row(
            printable(agent.name),
            printable(agent.session),
            agent.agent,
            Styled(say(phrase(f"agent_state.{agent.shown_state}")), _COLOURS.get(agent.state, "")),
            format_duration(now - agent.since),
            format_moment(agent.reset_at, now) if agent.reset_at else "",
            *prose,
        )
    rows.show()
