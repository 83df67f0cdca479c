"""Says what is being watched, and how to attach."""

import time
from functools import partial

import structlog

from watcher.common.text import count, shorten
from watcher.edges.alerts.alert import Alert
from watcher.edges.alerts.outbox import Outbox
from watcher.edges.config.model import Config
from watcher.edges.loop.roster import Roster
from watcher.edges.store import watchers
from watcher.edges.store.database import Journal
from watcher.edges.tmux.client import attach_command
from watcher.policy.actions import Event

log = structlog.get_logger(__name__)


def greet(config: Config, roster: Roster, journal: Journal, outbox: Outbox) -> None:
    agents = sorted((tracked.agent for tracked in roster if tracked.process), key=lambda agent: agent.name)
    found = [agent.name for agent in agents]
    named = [session.name for session in config.sessions]
    if named:
        headline = shorten(f"watching {', '.join(named)}", 200)
        detail = "Every agent pane in these sessions is watched."
    elif found:
        headline = shorten(f"watching {count(len(found), 'agent')}: {', '.join(found)}", 200)
        detail = "New agent panes are picked up as they appear."
    else:
        headline = "watching for agents"
        detail = "None runs yet: start one in tmux, and it is picked up."
    command = attach_command(roster.socket, named[0] if named else agents[0].target if agents else None)
    log.info(headline, attach=command)
    # A service that restarts must not say the same thing each time.
    note = f"greeting {roster.socket}"
    said = f"{config.telegram.chat_id} {headline}"
    if watchers.read_note(journal.db, note) != said:
        journal.add(partial(watchers.write_note, name=note, value=said))
        outbox.post(Alert(Event.WATCHER, time.time(), headline, f"{detail} To attach:", command=command, silent=True))
