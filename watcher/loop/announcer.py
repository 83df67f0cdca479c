"""Says what is watched, what is not, and how to attach."""

import time
from collections.abc import Iterable
from functools import partial

import structlog

from detectors import State
from watcher.alerts.alert import Alert
from watcher.alerts.outbox import Outbox
from watcher.common.text import count, shorten
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.loop.executor import cause_of
from watcher.loop.roster import Roster
from watcher.observe.processes import ProcessTable
from watcher.policy.actions import Event
from watcher.store import prompts, watchers
from watcher.store.database import Journal
from watcher.tmux.client import attach_command, session_target
from watcher.tmux.panes import Listing

log = structlog.get_logger(__name__)

_ONLY_NAMED = "Once any session is named, only named ones are watched."


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(dict.fromkeys(names)), 200)


class Announcer:
    def __init__(self, roster: Roster, journal: Journal, outbox: Outbox) -> None:
        self._roster = roster
        self._journal = journal
        self._outbox = outbox

    def greet(self, live_config: LiveConfig, listing: Listing) -> None:
        agents = sorted((tracked.agent for tracked in self._roster if tracked.process), key=lambda agent: agent.name)
        if named := [session.name for session in live_config.config.sessions]:
            table, detectors = ProcessTable(), live_config.registry.detectors.values()
            others = (pane for pane in listing.panes.values() if pane.session not in named)
            left_out = _listed(pane.session for pane in others if table.find_agent(pane.pid, detectors))
            headline, target = f"watching {_listed(named)}", session_target(named[0], f"={named[0]}")
            detail = f"Not watched: {left_out}. {_ONLY_NAMED}" if left_out else "Every agent pane there is watched."
        elif agents:
            headline = f"watching {count(len(agents), 'agent')}: {_listed(agent.name for agent in agents)}"
            detail, target = "New agent panes are picked up as they appear.", agents[0].target
        else:
            headline, detail, target = (
                "watching for agents",
                "None runs yet: start one in tmux, and it is picked up.",
                "",
            )
        command = attach_command(self._roster.socket, target)
        log.info(headline, attach=command)
        # A service that restarts must not say the same thing each time.
        note, said = f"greeting {self._roster.socket}", f"{live_config.config.telegram.chat_id} {headline} {detail}"
        if watchers.read_note(self._journal.db, note) != said:
            self._journal.add(partial(watchers.write_note, name=note, value=said))
            self._outbox.post(Alert(Event.WATCHER, time.time(), headline, detail, command=command, silent=True))

    def restrict_to(self, config: Config) -> None:
        """Watch only the sessions that the config names. A pending resume is not dropped in silence."""
        dropped = self._roster.restrict_to({session.name for session in config.sessions})
        for agent in dropped:
            self._outbox.resolve_all(cause_of(agent, ""), "it is no longer watched")
        waiting = [agent for agent in dropped if agent.memory.stop or prompts.waiting(self._journal.db, agent.id)]
        if present := [agent for agent in dropped if agent.memory.state is not State.GONE or agent in waiting]:
            headline = f"no longer watches {_listed(agent.name for agent in present)}"
            unsent = f" Resumes and prompts for {_listed(a.name for a in waiting)} will not be sent." if waiting else ""
            log.warning(headline)
            self._outbox.post(Alert(Event.WATCHER, time.time(), headline, _ONLY_NAMED + unsent, silent=not waiting))
