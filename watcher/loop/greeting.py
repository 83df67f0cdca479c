"""Says what is watched, what is not, and how to attach."""

from collections.abc import Iterable
from functools import partial

import structlog

from detectors import State
from watcher.alerts.outbox import Outbox
from watcher.common.labels import with_session
from watcher.common.phrases import joined, phrase
from watcher.common.text import shorten
from watcher.config.live import LiveConfig
from watcher.config.model import Config
from watcher.loop.roster import Roster
from watcher.observe.processes import ProcessTable
from watcher.policy.actions import Alert, Event
from watcher.store import prompts, watchers
from watcher.store.agents import Agent
from watcher.store.database import Journal
from watcher.tmux.client import attach_command, session_target
from watcher.tmux.panes import Listing
from watcher.wording import in_english

log = structlog.get_logger(__name__)

_ONLY_NAMED = phrase("watching.only_named")


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(dict.fromkeys(names)), 200)


def _titles(agents: Iterable[Agent]) -> str:
    return _listed(with_session(agent.name, agent.session) for agent in agents)


class Greeter:
    def __init__(self, roster: Roster, journal: Journal, outbox: Outbox) -> None:
        self._roster = roster
        self._journal = journal
        self._outbox = outbox

    def greet(self, live_config: LiveConfig, listing: Listing, table: ProcessTable) -> None:
        agents = sorted((each.agent for each in self._roster if each.facts.process), key=lambda agent: agent.name)
        if live_config.config.only_watched:
            named = [session.name for session in live_config.config.sessions]
            detectors = live_config.registry.detectors.values()
            others = (pane for pane in listing.panes.values() if pane.session not in named)
            left_out = _listed(pane.session for pane in others if table.find_agent(pane.pid, detectors))
            headline, target = phrase("watching.named", names=_listed(named)), session_target(named[0], f"={named[0]}")
            warning = joined(" ", phrase("watching.left_out", names=left_out), _ONLY_NAMED)
            detail = warning if left_out else phrase("watching.named.all")
        elif agents:
            headline = phrase("watching.agents", n=len(agents), names=_titles(agents))
            detail, target = phrase("watching.agents.detail"), agents[0].target
        else:
            headline, detail, target = phrase("watching.nobody"), phrase("watching.nobody.detail"), ""
        command = attach_command(self._roster.socket, target)
        log.info(in_english(headline), attach=command)
        # A service that restarts must not say the same thing each time.
        note = f"greeting {self._roster.socket}"
        said = f"{live_config.config.telegram.chat_id} {in_english(headline)} {in_english(detail)}"
        if watchers.read_note(self._journal.db, note) != said:
            self._journal.add(partial(watchers.write_note, name=note, value=said))
            self._outbox.post(Alert(Event.WATCHER, headline, detail, command=command, silent=True))

    def restrict_to(self, config: Config) -> None:
        """Watch only the sessions that the config names. A pending resume is not dropped in silence."""
        dropped = self._roster.restrict_to(config.only_watched)
        for agent in dropped:
            self._outbox.resolve_all(agent.cause(), phrase("outcome.unwatched"))
        waiting = [agent for agent in dropped if agent.memory.stop or prompts.waiting(self._journal.db, agent.id)]
        if present := [agent for agent in dropped if agent.memory.state is not State.GONE or agent in waiting]:
            headline = phrase("unwatched", names=_titles(present))
            unsent = phrase("unwatched.unsent", names=_titles(waiting)) if waiting else None
            log.warning(in_english(headline))
            self._outbox.post(Alert(Event.WATCHER, headline, joined(" ", _ONLY_NAMED, unsent), silent=not waiting))
