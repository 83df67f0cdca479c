"""Starts the named sessions, and restarts their agents."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import structlog

from detectors import Launch, State
from watcher.common.phrases import phrase
from watcher.common.times import Clock
from watcher.config import personas
from watcher.config.commands import detector_for
from watcher.config.live import LiveConfig
from watcher.config.model import Session
from watcher.loop.inboxes import Inboxes
from watcher.loop.problems import Problems
from watcher.loop.reopening import known_id, reopening_command
from watcher.loop.roster import Roster
from watcher.loop.tracked import Tracked
from watcher.observe.departures import DISPLACED
from watcher.policy import departures
from watcher.policy.actions import Note, PromptStatus
from watcher.store import prompts
from watcher.store.agents import Agent
from watcher.store.database import Database, Journal
from watcher.tmux import panes, sessions, versions
from watcher.tmux.client import NoServerError, Tmux
from watcher.wording import WordedError, in_english

log = structlog.get_logger(__name__)


class Launcher:
    def __init__(
        self,
        tmux: Tmux,
        roster: Roster,
        inboxes: Inboxes,
        journal: Journal,
        live_config: LiveConfig,
        clock: Clock,
        problems: Problems,
    ) -> None:
        self._tmux = tmux
        self._roster = roster
        self._inboxes = inboxes
        self._journal = journal
        self._clock = clock
        self._live_config = live_config
        self._problems = problems

    async def missing(self, named: tuple[Session, ...]) -> list[Session]:
        present = await sessions.ids(self._tmux)
        for session in named:
            if session.persona and session.name in present:
                log.warning(
                    "this session runs already, and has its persona only if panesitter started it with one",
                    session=session.name,
                )
        return [session for session in named if session.name not in present]

    async def start(self, session: Session) -> None:
        folder = session.cwd or Path.cwd()
        if not folder.is_dir():
            raise WordedError(phrase("problem.session.no_folder", name=session.name, folder=str(folder)))
        cwd, command = str(folder.resolve()), self._command(session.name)
        detector = detector_for(command, self._live_config.registry.detectors)
        try:
            listing = await panes.list_panes(self._tmux)
            live = {(listing.server, pane_id) for pane_id in listing.panes}
        except NoServerError:
            live = set()
        if "." in session.name and live and not versions.keeps_dots_in_names(await sessions.version(self._tmux)):
            raise WordedError(phrase("problem.session.dot", name=session.name))
        agent = Agent(self._roster.socket, "", "", session.name, detector.name, cwd, started_by_us=True)
        # A project's agent was a guest in the session, and comes back with that project's command.
        own = (each for each in self._roster.alike(agent) if not each.agent.project)
        gone = [each for each in own if (each.agent.server, each.agent.pane) not in live]
        # The one that had the session last, and not one that it had displaced.
        earlier = max(gone, key=lambda each: (each.agent.server != DISPLACED, each.agent.memory.since), default=None)
        carried = None
        if earlier:
            queued = bool(earlier.agent.conversation_id and prompts.waiting(self._journal.db, earlier.agent.id))
            carried = departures.relaunched(earlier.agent.memory, self._clock(), has_queue=queued)
        reopening = self._reopening(earlier.agent) if earlier and carried else None
        command = self._with_persona(session.name, reopening or command)
        server, pane_id = await sessions.start_session(self._tmux, session.name, command, cwd)
        agent = replace(agent, server=server, pane=pane_id)
        if earlier and carried:
            agent = replace(agent, conversation_id=earlier.agent.conversation_id if reopening else "")
            self._roster.update(earlier, replace(earlier.agent, memory=carried))
        tracked = self._roster.admit(agent, earlier)
        tracked.wake()
        self._started(tracked, "started", reopened=reopening is not None)

    async def restart(self, tracked: Tracked, *, afresh: bool) -> None:
        agent = tracked.agent
        reopening = None if afresh else self._reopening(agent)
        problem = f"config persona {agent.session}"
        try:
            command = self._with_persona(agent.session, reopening or self._command(agent.session))
        except WordedError as error:
            self._problems.raise_(problem, phrase("problem.session"), error.text)
            return
        self._problems.clear(problem)
        await sessions.respawn(self._tmux, agent.pane, command)
        # Without a boot prompt to start it off, a fresh conversation gets nothing that was meant for the lost one.
        if reopening is None and (session := self._live_config.config.session(agent.session)) and session.boot_prompt:
            self._roster.update(tracked, replace(tracked.agent, conversation_id=""))
        self._started(tracked, "restarted", reopened=reopening is not None)

    def _started(self, tracked: Tracked, verb: str, *, reopened: bool) -> None:
        agent, how = tracked.agent, phrase("started.reopened") if reopened else phrase("started.afresh")
        log.info(f"{verb} the agent {in_english(how)}", session=agent.session)
        self._roster.record(agent, self._clock(), Note(verb, how))
        session = self._live_config.config.session(agent.session)
        if session and session.boot_prompt and not reopened:
            self._journal.add(
                partial(_queue_boot_prompt, agent_id=agent.id, text=session.boot_prompt, now=self._clock())
            )
            self._inboxes.outdate()

    def _command(self, session_name: str) -> str:
        config = self._live_config.config
        return config.command_of(config.session(session_name))

    def _with_persona(self, session_name: str, command: str) -> str:
        session = self._live_config.config.session(session_name)
        try:
            return personas.added_to(command, session, self._live_config.registry.detectors)
        except WordedError as error:
            raise WordedError(phrase("persona.refused", name=session_name, reason=error.text)) from None

    def _reopening(self, agent: Agent) -> str | None:
        detector = self._live_config.registry.detectors.get(agent.kind)
        others = [tracked.agent for tracked in self._roster if tracked.agent.id != agent.id]
        shared = any((o.kind, o.cwd) == (agent.kind, agent.cwd) and o.memory.state is not State.GONE for o in others)
        command = self._command(agent.session)
        launch = detector.launch if detector else Launch()
        return reopening_command(command, launch, known_id(agent), folder_shared=shared)


def _queue_boot_prompt(db: Database, agent_id: int, text: str, now: float) -> None:
    """It takes the place of one that was meant for an earlier run, which may be held."""
    for prompt in prompts.waiting(db, agent_id):
        if prompt.source == prompts.BOOT:
            prompts.mark(db, prompt.id, PromptStatus.REMOVED)
    prompts.add(db, agent_id, text, prompts.BOOT, now)
