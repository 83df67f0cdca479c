"""Starting agents in the folders that the config lists. The watcher opens the window, and this says how it went."""

import time
from dataclasses import dataclass
from enum import StrEnum

from detectors import State
from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase, scrubbed
from watcher.common.readings import quotable
from watcher.common.text import shorten
from watcher.config.commands import agent_in
from watcher.config.model import Project
from watcher.config.prompts import check_fit, vetted
from watcher.context import Context
from watcher.observe.merge import is_tied
from watcher.operations.agents import find
from watcher.operations.calls import operation
from watcher.operations.control import ActionResult
from watcher.operations.waiting import wait_for
from watcher.policy.actions import PromptStatus
from watcher.policy.inputs import Departure, Gone
from watcher.store import agents, lookup, prompts, starts, statuses, watchers
from watcher.store.starts import NewAgent, Reopening, Reply
from watcher.store.statuses import AgentStatus
from watcher.tmux.client import socket_path
from watcher.wording import WordedError, in_english, text_of

_COMES_UP_WITHIN = 20
_RECORDS_FOLLOW_WITHIN = 3
"""Seconds. An agent may draw its screen before it records which conversation it has."""
_STARTING = Departure(Gone.STARTING).reason


@dataclass(frozen=True)
class ProjectInfo:
    name: str
    cwd: str
    session: str


class StartStatus(StrEnum):
    READY = "ready"
    NEEDS_USER = "needs_user"  # a dialog is open, such as the one that asks whether to trust the folder
    STARTING = "starting"  # its window is open, and it has not come up yet
    FAILED = "failed"  # it left at once, or came up in another conversation
    REFUSED = "refused"  # no agent is known to have the prompt, so the sender should keep it


@dataclass(frozen=True)
class StartResult:
    status: StartStatus
    text: Text
    agent_id: int | None = None
    quote: Text = ""
    """The dialog, or the last lines of a command that failed. Masked."""
    attach: str = ""

    @property
    def started(self) -> bool:
        return self.status not in (StartStatus.FAILED, StartStatus.REFUSED)

    @classmethod
    def not_done(cls, reason: Text, *, maybe_done: bool) -> "StartResult":
        return cls(StartStatus.REFUSED, ActionResult.not_done(reason, maybe_done=maybe_done).text)


@operation
async def list_projects(context: Context) -> list[ProjectInfo]:
    return [ProjectInfo(each.name, str(each.cwd), each.session_name) for each in context.config.projects]


@operation
async def new(
    context: Context, project: str, prompt: str | None, source: str, *, wants_answer: bool | None = None
) -> StartResult:
    """It returns once the agent is up, which can take half a minute."""
    try:
        command = context.config.command_of(_listed(context, project))
        wanted = NewAgent(project, "" if prompt is None else vetted(context.config, prompt), source, wants_answer)
        check_fit(agent_in(command, context.live_config.registry.detectors), wanted.prompt)
        return await _start(context, _socket(context), wanted)
    except UserError as error:
        not_kept = phrase("start.prompt_not_kept") if prompt else None
        return StartResult(StartStatus.REFUSED, joined("\n", phrase("refused", reason=text_of(error)), not_kept))


@operation
async def one_to_restart(context: Context, target: str) -> AgentStatus:
    """Like `agents.one`, but of several in a session, one that runs is meant only by its own name."""
    found = await find(context, target)
    meant = [each for each in found if target in (each.own_name, lookup.address(each))] or found
    return lookup.one([each for each in meant if each.can_restart] or meant, target)


@operation
async def restart(context: Context, agent_id: int, incident: int | None = None) -> StartResult:
    """For an agent whose status has `can_restart`. With `incident`, only while that very alert stands."""
    try:
        agent = statuses.by_id(context.db, agent_id)
        if not context.config.projects:
            if agent.state is not State.GONE:
                raise WordedError(phrase("restart_refusal.runs", name=agent.name))
            raise WordedError(phrase("restart_refusal.no_project", name=agent.name, folder=agent.cwd, kind=agent.agent))
        return await _start(context, agent.socket, Reopening(agent_id, incident))
    except UserError as error:
        return StartResult(StartStatus.REFUSED, phrase("refused", reason=text_of(error)))


def _listed(context: Context, project: str) -> Project:
    if not context.config.projects:
        raise WordedError(phrase("start_refusal.none_listed"))
    if not (found := context.config.project(project)):
        names = shorten(", ".join(each.name for each in context.config.projects), 300)
        raise WordedError(phrase("start_refusal.unknown", project=shorten(project, 60), names=names))
    return found


def _socket(context: Context) -> str:
    """The server that was chosen, or that of the only watcher, or the one that tmux itself would take."""
    watched = [socket for socket, beat in watchers.heartbeats(context.db).items() if beat.running]
    if chosen := context.socket or context.host_socket:
        return chosen
    if len(watched) > 1 and socket_path() not in watched:
        raise WordedError(phrase("start_refusal.which_server", sockets=", ".join(watched)))
    return watched[0] if len(watched) == 1 else socket_path()


async def _start(context: Context, socket: str, wanted: NewAgent | Reopening) -> StartResult:
    if (reply := await _ask_watcher(context, socket, wanted)) is None:
        return StartResult(StartStatus.REFUSED, phrase("start.cut_off"))
    if (agent_id := reply.agent_id) is None:
        raise WordedError(reply.refusal)

    async def came_to_rest() -> bool | None:
        agent, record = statuses.by_id(context.db, agent_id), agents.get(context.db, agent_id)
        about_to_go = agent.state in (State.IDLE, State.WORKING) and _still_waits(context, reply)
        about_to_go = about_to_go and not agent.reserved_prompts
        # One that has just left is given the time for its exit status to be read.
        leaving = agent.state is State.GONE and time.time() - agent.since < 1
        named = record is not None and bool(record.naming.name)
        may_stray = reply.conversation_id and record and not is_tied(record) and _standing(agent) is StartStatus.READY
        unsettled = about_to_go or leaving or (may_stray and time.time() - agent.since < _RECORDS_FOLLOW_WITHIN)
        return (named and _standing(agent) is not StartStatus.STARTING and not unsettled) or None

    await wait_for(came_to_rest, _COMES_UP_WITHIN)
    return _result(context, statuses.by_id(context.db, agent_id), wanted, reply)


async def _ask_watcher(context: Context, socket: str, wanted: NewAgent | Reopening) -> Reply | None:
    """None if it took the request and has not replied."""
    if not watchers.is_watched(context.db, socket):
        raise WordedError(phrase("start_refusal.no_watcher"))
    number = starts.add(context.db, socket, starts.Request(time.time(), wanted))

    async def replied() -> Reply | None:
        return starts.reply_to(context.db, number)

    if reply := await wait_for(replied):
        return reply
    if starts.take(context.db, number):
        raise WordedError(phrase("start_refusal.no_answer"))
    return await wait_for(replied)


def _standing(agent: AgentStatus) -> StartStatus:
    if agent.state is State.UNKNOWN or agent.why == _STARTING:
        return StartStatus.STARTING
    return {State.GONE: StartStatus.FAILED, State.NEEDS_INPUT: StartStatus.NEEDS_USER}.get(
        agent.state, StartStatus.READY
    )


def _still_waits(context: Context, reply: Reply) -> bool:
    prompt = prompts.get(context.db, reply.prompt_id) if reply.prompt_id else None
    return prompt is not None and prompt.status in (PromptStatus.QUEUED, PromptStatus.TYPING)


def _went_astray(context: Context, agent: AgentStatus, reply: Reply) -> bool:
    """With work left for its conversation, the record stays with that one. Else it follows the pane."""
    if not (reply.conversation_id and (record := agents.get(context.db, agent.id))):
        return False
    return agent.why == Departure(Gone.REPLACED).reason or record.conversation_id != reply.conversation_id


def _result(context: Context, agent: AgentStatus, wanted: NewAgent | Reopening, reply: Reply) -> StartResult:
    status, name = _standing(agent), agent.title
    kept = phrase("start.queue_kept", n=agent.queued) if agent.queued else None
    if _went_astray(context, agent, reply):
        text = joined("\n", phrase("start.astray", name=name, conversation=reply.conversation_id), kept)
        return StartResult(StartStatus.FAILED, text, agent.id, attach=agent.attach)
    if status is StartStatus.FAILED:
        text = joined(
            "\n", phrase("start.failed", name=name, why=agent.why), phrase("start.mend", name=agent.name), kept
        )
        return StartResult(status, text, agent.id, scrubbed(agent.evidence, quotable))
    if isinstance(wanted, NewAgent):
        done = phrase("start.started", name=name)
    else:
        done = phrase("start.reopened", name=name) if reply.reopened else phrase("start.afresh", name=name)
    quote = scrubbed(agent.evidence, quotable) if status is StartStatus.NEEDS_USER else ""
    return StartResult(status, joined("\n", done, *_next_steps(context, agent, reply)), agent.id, quote, agent.attach)


def _next_steps(context: Context, agent: AgentStatus, reply: Reply) -> list[Text | None]:
    status = _standing(agent)
    if status is not StartStatus.READY:
        if status is StartStatus.STARTING:
            obstacle = phrase("start.not_up")
        else:
            obstacle = (
                phrase("start.trust") if "trust" in in_english(agent.evidence).lower() else phrase("start.dialog")
            )
        return [obstacle, phrase("start.queue_follows", n=agent.queued) if agent.queued else None]
    prompt = prompts.get(context.db, reply.prompt_id) if reply.prompt_id else None
    if prompt and prompt.status in (PromptStatus.SUBMITTED, PromptStatus.FINISHED):
        return [phrase("start.prompt_submitted")]
    if agent.why == phrase("why.idle") and not (agent.paused or agent.reserved_prompts):
        return [phrase("start.queue_next", n=agent.queued) if agent.queued else phrase("start.ready")]
    return [phrase("start.outlook", outlook=agent.outlook(time.time()))]
