"""Starts agents in the projects' folders when asked to: new ones, and ones that have left."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import structlog

from detectors import State
from watcher.common.phrases import Phrase, phrase
from watcher.common.times import MINUTE, Clock
from watcher.config import commands, personas
from watcher.config.live import LiveConfig
from watcher.config.model import Project
from watcher.loop.inboxes import Inboxes
from watcher.loop.reopening import known_id, project_of, reopening_command
from watcher.loop.roster import Roster
from watcher.loop.tracked import Tracked
from watcher.observe.facts import Facts
from watcher.observe.records import claude
from watcher.observe.records.session_files import holder_of
from watcher.policy import departures
from watcher.policy.actions import Note
from watcher.policy.inputs import Departure, Gone
from watcher.store import prompts, starts
from watcher.store.agents import Agent
from watcher.store.database import Database, Journal
from watcher.store.starts import NewAgent, Reopening, Reply, Request
from watcher.tmux import sessions
from watcher.tmux.client import Tmux, TmuxError
from watcher.wording import WordedError, in_english

log = structlog.get_logger(__name__)

_EXPIRES = MINUTE


class Starter:
    """It runs between sweeps, so that no sweep finds a new pane before its record is there."""

    def __init__(
        self, tmux: Tmux, roster: Roster, inboxes: Inboxes, journal: Journal, live_config: LiveConfig, clock: Clock
    ) -> None:
        self.waiting: dict[int, Request] = {}
        self._tmux = tmux
        self._roster = roster
        self._inboxes = inboxes
        self._journal = journal
        self._live_config = live_config
        self._clock = clock

    def refresh(self) -> None:
        if self._live_config.config.projects:
            self.waiting = starts.waiting(self._journal.db, self._roster.socket)

    async def serve(self) -> None:
        """Call it just after a sweep: an agent may have come back by itself."""
        waiting, self.waiting = self.waiting, {}
        for number, request in waiting.items():
            wanted = request.wanted
            if isinstance(wanted, NewAgent) and not self._live_config.config.project(wanted.project):
                continue  # the config may have been saved a moment ago
            # Taken before anything starts, so that a crash of ours cannot start it twice.
            if not starts.take(self._journal.db, number) or abs(self._clock() - request.at) > _EXPIRES:
                continue
            try:
                reply = await (self._new(wanted) if isinstance(wanted, NewAgent) else self._reopen(wanted))
            except WordedError as error:
                reply = Reply(refusal=error.text)
            except TmuxError as error:
                reply = Reply(refusal=phrase("start_refusal.tmux", error=str(error)))
            self._journal.add(partial(_answer, number=number, request=request, reply=reply))
            self._inboxes.outdate()
            self._inboxes.catch_up()

    async def _new(self, wanted: NewAgent) -> Reply:
        project = self._live_config.config.project(wanted.project)
        assert project
        agent = await self._open(project, project.session_name, self._command_of(project))
        self._started(self._roster.admit(agent, None), "started", phrase("started.afresh"))
        return Reply(agent.id)

    async def _reopen(self, wanted: Reopening) -> Reply:
        tracked = self._one_that_left(wanted)
        agent = tracked.agent
        if not (project := project_of(agent, self._live_config)):
            raise WordedError(phrase("restart_refusal.no_project", name=agent.name, folder=agent.cwd, kind=agent.kind))
        reopened = _had_a_conversation(agent)
        command = self._reopening(agent, project) if reopened else self._command_of(project)
        session = agent.session if agent.session in await sessions.ids(self._tmux) else project.session_name
        moved = await self._open(project, session, command)
        if reopened:
            moved = replace(moved, kind=agent.kind, cwd=agent.cwd, conversation_id=known_id(agent))
        self._roster.update(tracked, replace(agent, memory=departures.reopened(agent.memory, self._clock())))
        self._roster.admit(moved, tracked)
        self._started(tracked, "restarted", phrase("started.reopened") if reopened else phrase("started.afresh"))
        return Reply(agent.id, reopened=reopened, conversation_id=moved.conversation_id)

    def _one_that_left(self, wanted: Reopening) -> Tracked:
        tracked = next((each for each in self._roster if each.agent.id == wanted.agent_id), None)
        if tracked is None:
            raise WordedError(phrase("refusal.not_watched"))
        agent, departure = tracked.agent, tracked.facts.departure
        same = self._roster.of_conversation(agent.kind, agent.conversation_id) if agent.conversation_id else [tracked]
        if departure is None or tracked.busy or any(each.agent.memory.state is not State.GONE for each in same):
            raise WordedError(phrase("restart_refusal.runs", name=agent.name))
        if departure.how is Gone.STARTING:
            raise WordedError(phrase("restart_refusal.starting", name=agent.name))
        if departure.how is Gone.SUSPENDED:
            raise WordedError(phrase("restart_refusal.suspended", name=agent.name))
        if departure.restartable:
            raise WordedError(phrase("restart_refusal.named", name=agent.name))
        if agent.conversation_file and (pid := holder_of(Path(agent.conversation_file).parent, known_id(agent))):
            raise WordedError(phrase("restart_refusal.elsewhere", name=agent.name, pid=str(pid)))
        attention = agent.memory.attention
        if wanted.incident not in (None, attention and attention.incident):
            raise WordedError(phrase("restart_refusal.old_alert", name=agent.name))
        return tracked

    def _command_of(self, project: Project) -> str:
        command = self._live_config.config.command_of(project)
        if commands.reopens(command, self._live_config.registry.detectors):
            raise WordedError(phrase("start_refusal.reopens", project=project.name))
        return command

    def _reopening(self, agent: Agent, project: Project) -> str:
        command, launch = self._command_of(project), self._live_config.detector(agent.kind).launch
        if not commands.takes_arguments(command, self._live_config.registry.detectors):
            raise WordedError(phrase("restart_refusal.no_arguments", project=project.name))
        # The folder's latest conversation may be that of a neighbour that has left too.
        shared = sum((each.agent.kind, each.agent.cwd) == (agent.kind, agent.cwd) for each in self._roster) > 1
        if reopening := reopening_command(command, launch, known_id(agent), folder_shared=shared):
            return reopening
        raise WordedError(phrase("restart_refusal.no_conversation", name=agent.name))

    async def _open(self, project: Project, session: str, command: str) -> Agent:
        if (only := self._live_config.config.only_watched) and session not in only:
            raise WordedError(phrase("start_refusal.only_named", session=session, project=project.name))
        if not project.cwd.is_dir():
            raise WordedError(phrase("start_refusal.no_folder", project=project.name, folder=str(project.cwd)))
        if program := commands.missing_program(command, project.cwd):
            raise WordedError(phrase("start_refusal.no_program", project=project.name, program=program))
        cwd, kind = (
            str(project.cwd.resolve()),
            commands.detector_for(command, self._live_config.registry.detectors).name,
        )
        command = personas.added_to(command, project, self._live_config.registry.detectors)
        server, pane_id = await sessions.open_window(self._tmux, session, project.name, command, cwd)
        return Agent(self._roster.socket, server, pane_id, session, kind, cwd, project=project.name, project_cwd=cwd)

    def _started(self, tracked: Tracked, verb: str, how: Phrase) -> None:
        log.info(f"{verb} the agent {in_english(how)}", session=tracked.agent.session, pane=tracked.agent.pane)
        self._roster.record(tracked.agent, self._clock(), Note(verb, how))
        tracked.see(Facts(departure=Departure(Gone.STARTING)))
        tracked.placed(by_guess=False)


def _had_a_conversation(agent: Agent) -> bool:
    """With none, an agent refuses to reopen it by its id, and the folder's latest would be an older one."""
    if agent.was_seen_in_use:
        return True
    left_behind = agent.conversation_file and claude.read(
        Path(agent.conversation_file), None, follow_work=False, search=False
    )
    return bool(known_id(agent)) and not (left_behind and left_behind.unused)


def _answer(db: Database, number: int, request: Request, reply: Reply) -> None:
    """The prompt is queued in the transaction that stores its agent."""
    wanted = request.wanted
    if reply.agent_id and isinstance(wanted, NewAgent) and wanted.prompt:
        queued = prompts.add(
            db, reply.agent_id, wanted.prompt, wanted.source, request.at, wants_answer=wanted.wants_answer
        )
        reply = replace(reply, prompt_id=queued)
    starts.answer(db, number, reply)
