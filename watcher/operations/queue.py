"""Prompts: sending one now, and the queue. All of them go through the watcher's guarded submit."""

import time
from dataclasses import dataclass
from enum import StrEnum

from detectors import Blocker, State
from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.text import count
from watcher.config.prompts import vetted
from watcher.context import Context
from watcher.operations import screens
from watcher.operations.control import PATIENCE, ActionResult, ask, wait_for
from watcher.policy.actions import PromptStatus
from watcher.policy.inputs import Ask
from watcher.policy.queue import takes_owners_text
from watcher.store import agents as stored
from watcher.store import prompts, watchers
from watcher.store import statuses as agents
from watcher.store.database import transaction
from watcher.store.prompts import Prompt
from watcher.store.statuses import AgentStatus
from watcher.wording import say
from watcher.wording.times import format_moment

_RUSH = 7


class SendMode(StrEnum):
    """What to do with text that cannot be submitted at once."""

    QUEUE = "queue"  # wait through anything
    SEND = "send"  # wait, unless a dialog is open: its sender may mean to answer that
    NOW = "now"  # do not wait


class SendStatus(StrEnum):
    SUBMITTED = "submitted"
    QUEUED = "queued"
    REFUSED = "refused"
    UNSURE = "unsure"


@dataclass(frozen=True)
class SendResult:
    status: SendStatus
    text: str
    """The truth about it, in a sentence."""
    dialog_open: bool = False


async def send(
    context: Context,
    agent: AgentStatus,
    text: str,
    source: str,
    mode: SendMode,
    *,
    wants_answer: bool | None = None,
) -> SendResult:
    """With `wants_answer`, the end of its turn is alerted however short that is."""
    try:
        return await _send(context, agent, vetted(context.config, text), source, mode, wants_answer)
    except UserError as error:
        return SendResult(SendStatus.REFUSED, f"Refused: {error}.")


async def _send(
    context: Context, agent: AgentStatus, text: str, source: str, mode: SendMode, wants_answer: bool | None
) -> SendResult:
    look, record = await screens.look(context, agent), stored.get(context.db, agent.id)
    if record is None:
        raise UserError("that agent is no longer watched")
    if look and look.reading.blocker is Blocker.DIALOG and mode is not SendMode.QUEUE:
        what = "asks for permission" if look.reading.permission else "has a dialog open"
        refusal = f"Refused: {agent.name} {what}, and text never answers that. Nothing was stored."
        return SendResult(SendStatus.REFUSED, refusal, dialog_open=True)
    if not watchers.is_watched(context.db, agent.socket):
        obstacle = "no watcher is running"
    elif look is None or look.agent is None:
        obstacle = "the agent is gone from its pane"
    else:
        obstacle = say(look.observation.blocker or "")
    now, memory = time.time(), record.memory
    # A stored prompt keeps its place; a command such as /compact is often what unblocks the rest.
    rush = mode is not SendMode.QUEUE or text.startswith("/")
    with transaction(context.db):
        prompts.check_room(context.db, agent.id, agent.name)
        ahead = [
            prompt
            for prompt in prompts.waiting(context.db, agent.id)
            if prompt.id > memory.turns.queue_held_through or prompt.status is PromptStatus.UNSURE
        ]
        state = look.reading.state if look else State.GONE
        flowing = state is State.IDLE and not memory.stop and not memory.paused
        passes = rush and takes_owners_text(memory.stop, text, doubt=bool(agent.prompts_in_doubt))
        goes_now = not obstacle and (not ahead if flowing else passes)
        if mode is SendMode.NOW and not goes_now:
            raise UserError(f"it cannot be submitted now, because {obstacle or _waits_for(agent, len(ahead))}")
        prompt_id = prompts.add(
            context.db,
            agent.id,
            text,
            source,
            now,
            rush_until=now + _RUSH if rush and goes_now else 0,
            expires=mode is SendMode.NOW,
            wants_answer=wants_answer,
        )
    if goes_now and (result := await wait_for(lambda: _settled(context, agent, prompt_id), PATIENCE)):
        return result
    if mode is SendMode.NOW:
        if prompts.withdraw(context.db, prompt_id):
            raise UserError("the pane was not free in time")
        return SendResult(SendStatus.UNSURE, f"It was still being typed into {agent.name}; look at the screen.")
    return SendResult(SendStatus.QUEUED, _queued(agents.by_id(context.db, agent.id), prompt_id, len(ahead), obstacle))


def _settled(context: Context, agent: AgentStatus, prompt_id: int) -> SendResult | None:
    prompt = prompts.get(context.db, prompt_id)
    match prompt.status if prompt else PromptStatus.REMOVED:
        case PromptStatus.QUEUED | PromptStatus.TYPING:
            return None
        case PromptStatus.REMOVED:
            return SendResult(SendStatus.REFUSED, "Refused: the pane was not free in time.")
        case PromptStatus.UNSURE:
            return SendResult(SendStatus.UNSURE, f"It may not have reached {agent.name}. {_in_doubt(prompt_id)}")
        case _:
            return SendResult(SendStatus.SUBMITTED, f"Submitted to {agent.name}.")


def _in_doubt(prompt_id: int) -> str:
    return f"It stays in the queue with id {prompt_id}: look at the screen, then remove it, or resume to send it again."


def _waits_for(agent: AgentStatus, ahead: int) -> str:
    if agent.prompts_in_doubt:
        return f"prompt {agent.prompts_in_doubt[0]} may have been sent already; remove it, or resume to send it again"
    if agent.stopped:
        due = f", at {format_moment(agent.due_at, time.time())}" if agent.due_at else ""
        return f"the work that {'a limit' if agent.state is State.LIMITED else 'a stop'} cut off is resumed first{due}"
    if agent.paused:
        return "it is paused"
    if agent.state is State.NEEDS_INPUT:
        return "it needs you first"
    return "other prompts go first" if ahead else "the pane is not free yet"


def _queued(agent: AgentStatus, prompt_id: int, ahead: int, obstacle: str) -> str:
    behind = f", behind {count(ahead, 'prompt')}" if ahead else ""
    because = obstacle if obstacle and not (agent.stopped or agent.prompts_in_doubt) else _waits_for(agent, ahead)
    if obstacle == say(phrase("blocker.dialog")):
        because = f"{obstacle}, which this does not answer"
    return f"Queued for {agent.name} with id {prompt_id}{behind}: {because}."


async def continue_now(context: Context, agent: AgentStatus, source: str) -> ActionResult:
    """Resume a stop at once; with no stop, submit the resume text if the box is free."""
    if agent.stopped:
        return await ask(context, agent, Ask.RESUME_NOW)
    text = context.config.settings_for(agent.session).resume_text
    try:
        result = await _send(context, agent, text, source, SendMode.NOW, wants_answer=None)
    except UserError as error:
        return ActionResult(False, f"Refused: {error}.")
    return ActionResult(result.status is SendStatus.SUBMITTED, result.text)


def waiting(context: Context, agent: AgentStatus) -> list[Prompt]:
    return prompts.waiting(context.db, agent.id)


def get(context: Context, prompt_id: int) -> Prompt | None:
    """Its status tells what became of it, and once it has finished, `answer` holds the last lines."""
    return prompts.get(context.db, prompt_id)


def remove(context: Context, prompt_id: int) -> None:
    if not 0 < prompt_id < 2**63 or not _remove(context, prompt_id):
        raise UserError(f"no prompt with the id {prompt_id} is waiting; it may have been sent already")


def _remove(context: Context, prompt_id: int) -> bool:
    """One that is being typed can be removed only if its watcher has died."""
    with transaction(context.db):
        prompt = prompts.get(context.db, prompt_id)
        agent = stored.get(context.db, prompt.agent_id) if prompt and prompt.status is PromptStatus.TYPING else None
        if agent and not watchers.is_watched(context.db, agent.socket):
            prompts.mark(context.db, prompt_id, PromptStatus.REMOVED)
            return True
        return prompts.remove(context.db, prompt_id)


def clear(context: Context, agent: AgentStatus) -> int:
    """Returns how many were removed."""
    with transaction(context.db):
        return sum(_remove(context, prompt.id) for prompt in waiting(context, agent))
