"""Prompts: sending one now, and the queue. All of them go through the watcher's guarded submit."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from detectors import Blocker, Reading, State
from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase
from watcher.config.prompts import check_fit, vetted
from watcher.context import Context
from watcher.operations import quota
from watcher.operations.calls import operation
from watcher.operations.control import ActionResult, ask_watcher
from watcher.operations.waiting import wait_for
from watcher.policy import next_steps
from watcher.policy.actions import PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.inputs import Departure, Gone, Observation
from watcher.policy.memory import Memory
from watcher.policy.queue import takes_owners_text
from watcher.policy.whys import is_held
from watcher.store import agents, hosts, prompts, statuses, watchers
from watcher.store.database import transaction
from watcher.store.prompts import Prompt as Prompt
from watcher.store.statuses import AgentStatus
from watcher.wording import WordedError, text_of

if TYPE_CHECKING:
    from watcher.operations.panes import PaneReading

_RUSH = 7
"""Seconds for which a prompt that is to go at once may pass the queue."""
_BEFORE_A_RESUME = (phrase("blocker.limit_menu"), phrase("blocker.panel"), phrase("blocker.busy"))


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
    text: Text
    dialog_open: bool = False
    prompt_id: int | None = None
    """Set if the prompt was stored."""

    @property
    def taken(self) -> bool:
        return self.status in (SendStatus.SUBMITTED, SendStatus.QUEUED)

    @classmethod
    def not_done(cls, reason: Text, *, maybe_done: bool) -> "SendResult":
        status = SendStatus.UNSURE if maybe_done else SendStatus.REFUSED
        return cls(status, ActionResult.not_done(reason, maybe_done=maybe_done).text)


@operation
async def send(
    context: Context, agent_id: int, text: str, source: str, mode: SendMode, *, wants_answer: bool | None = None
) -> SendResult:
    """With `wants_answer`, the end of its turn is alerted however short that is."""
    try:
        text = vetted(context.config, text)
        return await _send(context, statuses.by_id(context.db, agent_id), text, source, mode, wants_answer)
    except UserError as error:
        return SendResult(SendStatus.REFUSED, phrase("refused", reason=text_of(error)))


async def _send(
    context: Context, agent: AgentStatus, text: str, source: str, mode: SendMode, wants_answer: bool | None
) -> SendResult:
    check_fit(context.live_config.registry.detectors.get(agent.agent), text)
    look, record = await _look_at(context, agent.id), agents.get(context.db, agent.id)
    if record is None:
        raise WordedError(phrase("refusal.not_watched"))
    if look and look.reading.blocker is Blocker.DIALOG and mode is not SendMode.QUEUE:
        if asked := look.observation.asked:
            kind = "plan" if asked.plan else "question"
            refusal = phrase(f"send_at.{kind}", name=agent.name)
            return SendResult(SendStatus.REFUSED, refusal, dialog_open=True)
        if look.reading.permission:
            return SendResult(SendStatus.REFUSED, phrase("send.at_permission", name=agent.name), dialog_open=True)
        return SendResult(SendStatus.REFUSED, phrase("send.at_dialog", name=agent.name), dialog_open=True)
    obstacle, next_step = _obstacle(context, agent, look), _next_step(context, agent, record.memory, look)
    now, memory = time.time(), record.memory
    if look and _is_our_draft(look.observation, memory) and obstacle == look.observation.blocker:
        obstacle, next_step = phrase("reason.typing"), None
    # A stored prompt keeps its place; a command such as /compact is often what unblocks the rest.
    rush = mode is not SendMode.QUEUE or text.startswith("/")
    reserved = quota.reserve_reason(context, record)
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
        # Text that is to go at once is the owner using their reserve, and passes what waits for the reset.
        in_the_way = [
            each for each in ahead if not reserved or each.uses_reserve or each.status is not PromptStatus.QUEUED
        ]
        keeps_reserve = bool(reserved) and mode is SendMode.QUEUE
        goes_now = not obstacle and (not (in_the_way or keeps_reserve) if flowing else passes)
        if mode is SendMode.NOW and not goes_now:
            reason = phrase("refusal.not_now", reason=obstacle or _waits_for(agent, len(ahead)))
            return SendResult(SendStatus.REFUSED, joined(" ", phrase("refused", reason=reason), next_step))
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
    if goes_now and (result := await wait_for(lambda: _settled(context, agent, prompt_id))):
        if look and look.reading.planning and result.status is SendStatus.SUBMITTED:
            result = replace(result, text=joined(" ", result.text, phrase("send.in_plan_mode")))
        return replace(result, prompt_id=None if result.status is SendStatus.REFUSED else prompt_id)
    if mode is SendMode.NOW:
        if prompts.withdraw(context.db, prompt_id):
            raise WordedError(phrase("refusal.pane_not_free"))
        return SendResult(SendStatus.UNSURE, phrase("send.still_typing", name=agent.name), prompt_id=prompt_id)
    queued = _queued(statuses.by_id(context.db, agent.id), prompt_id, len(ahead), obstacle, reserved)
    return SendResult(SendStatus.QUEUED, joined(" ", queued, next_step), prompt_id=prompt_id)


async def _look_at(context: Context, agent_id: int) -> "PaneReading | None":
    from watcher.operations.panes import read_agent  # slow to import, and listing a queue reads no pane

    return await read_agent(context, agent_id)


def _is_our_draft(seen: Observation, memory: Memory) -> bool:
    """Our move may have begun or ended while the screen was read, so the records from before and after both count."""
    typed = memory.keys.keystroke
    ours = (seen.holds_our_text and not (typed and typed.disowned)) or bool(typed and typed.move)
    return ours and not seen.obstacle and seen.reading.blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT)


def _obstacle(context: Context, agent: AgentStatus, look: "PaneReading | None") -> Text | None:
    if not watchers.is_watched(context.db, agent.socket):
        return phrase("reason.no_watcher")
    blocker = look.observation.blocker if look else None
    return blocker if look and look.agent else blocker or phrase("reason.agent_gone")


def _next_step(context: Context, agent: AgentStatus, memory: Memory, look: "PaneReading | None") -> Text | None:
    """For a prompt that cannot go at once. None if it only has to wait its turn."""
    if not watchers.is_watched(context.db, agent.socket):
        return phrase("health.start_one")
    seen = look.observation if look else Observation(Reading(State.GONE, ""), departure=Departure(Gone.WITH_PANE))
    seen = replace(seen, departure=replace(seen.departure, reopenable=agent.can_restart))
    if remedy := next_steps.remedy(seen, memory, context.config.settings_for(agent.session)):
        return remedy
    if agent.prompts_in_doubt:  # its reason says what to do
        return None
    if memory.paused or (memory.stop and memory.stop.hold):
        return phrase("next.resume")
    if seen.compact_command:
        return phrase("next.compact")
    return phrase("next.look") if seen.reading.state is State.NEEDS_INPUT else None


async def _settled(context: Context, agent: AgentStatus, prompt_id: int) -> SendResult | None:
    prompt = prompts.get(context.db, prompt_id)
    match prompt.status if prompt else PromptStatus.REMOVED:
        case PromptStatus.QUEUED | PromptStatus.TYPING:
            return None
        case PromptStatus.REMOVED:
            return SendResult(SendStatus.REFUSED, phrase("refused", reason=phrase("refusal.pane_not_free")))
        case PromptStatus.UNSURE:
            return SendResult(SendStatus.UNSURE, phrase("send.in_doubt", name=agent.name, prompt=prompt_id))
        case _:
            return SendResult(SendStatus.SUBMITTED, phrase("send.submitted", name=agent.name))


def _waits_for(agent: AgentStatus, ahead: int) -> Text:
    if agent.prompts_in_doubt:
        return phrase("prompt_waits.in_doubt", prompt=agent.prompts_in_doubt[0])
    if agent.stopped:
        cause = "limit" if agent.state is State.LIMITED else "stop"
        if agent.due_at:
            return phrase(f"resumed_first_at.{cause}", at=agent.due_at)
        return phrase("prompt_waits.resume_held") if agent.paused or agent.held else phrase(f"resumed_first.{cause}")
    if agent.paused:
        return phrase("reason.paused")
    if agent.state is State.NEEDS_INPUT:
        return phrase("prompt_waits.needs_user")
    return phrase("prompt_waits.others") if ahead else phrase("prompt_waits.pane")


def _queued(agent: AgentStatus, prompt_id: int, ahead: int, obstacle: Text | None, reserved: Text) -> Text:
    resume_passes_it = agent.stopped and not is_held(agent.why) and obstacle in _BEFORE_A_RESUME
    reason = obstacle if obstacle and not resume_passes_it else _waits_for(agent, ahead)
    if agent.prompts_in_doubt and reason is obstacle:
        reason = joined("; ", obstacle, _waits_for(agent, ahead))
    if obstacle == phrase("blocker.dialog"):
        reason = phrase("prompt_waits.dialog")
    if reserved and not agent.stopped:
        passes = reason in (phrase("blocker.busy"), phrase("prompt_waits.others"), phrase("prompt_waits.pane"))
        reason = reserved if passes else joined("; ", reason, reserved)
    how = phrase("reserve.how", prompt=prompt_id) if reserved and not agent.stopped else None
    if ahead:
        return joined(" ", phrase("send.queued_behind", name=agent.name, prompt=prompt_id, n=ahead, reason=reason), how)
    return joined(" ", phrase("send.queued", name=agent.name, prompt=prompt_id, reason=reason), how)


@operation
async def use_reserve(context: Context, prompt_id: int) -> ActionResult:
    """Let one queued prompt go though only the reserve is left. Whatever else holds it still does."""
    prompt = prompts.get(context.db, prompt_id) if 0 < prompt_id < 2**63 else None
    if prompt is None or prompt.status is not PromptStatus.QUEUED:
        raise WordedError(_on_a_host(context, prompt_id) or phrase("reserve.not_waiting", prompt=prompt_id))
    agent, look = statuses.by_id(context.db, prompt.agent_id), await _look_at(context, prompt.agent_id)
    prompts.let_use_reserve(context.db, prompt_id)
    obstacle = _obstacle(context, agent, look)
    if agent.stopped or agent.paused or agent.prompts_in_doubt:
        obstacle = _waits_for(agent, 0)
    elif prompt_id in agent.held_prompts:
        obstacle = phrase("reserve.held_too")
    if not obstacle and (result := await wait_for(lambda: _settled(context, agent, prompt_id))):
        return ActionResult(result.status is SendStatus.SUBMITTED, result.text)
    return ActionResult(True, phrase("reserve.allowed", prompt=prompt_id, reason=obstacle or _waits_for(agent, 0)))


@operation
async def continue_now(context: Context, agent_id: int, source: str) -> ActionResult:
    """Resume a stop at once; with no stop, submit the resume text if the box is free."""
    agent = statuses.by_id(context.db, agent_id)
    if agent.stopped:
        return await ask_watcher(context, agent, Ask.RESUME_NOW)
    text = context.config.settings_for(agent.session).resume_text
    try:
        result = await _send(context, agent, text, source, SendMode.NOW, wants_answer=None)
    except UserError as error:
        return ActionResult(False, phrase("refused", reason=text_of(error)))
    return ActionResult(result.status is SendStatus.SUBMITTED, result.text)


@operation
async def waiting(context: Context, agent_id: int) -> list[Prompt]:
    """In the order in which they go."""
    if host := context.host_of(agent_id):
        return hosts.queue_of(context.db, host.name, agent_id)
    return prompts.waiting(context.db, agent_id)


@operation
async def remove(context: Context, prompt_id: int) -> None:
    if not 0 < prompt_id < 2**63 or not _remove(context, prompt_id):
        raise WordedError(_on_a_host(context, prompt_id) or phrase("refusal.no_such_prompt", prompt=prompt_id))


def _on_a_host(context: Context, prompt_id: int) -> Text | None:
    """For a number that was given without its host."""
    ids = [
        str(agent.prompt_name(prompt_id))
        for agent in hosts.agents_of(context.db, context.hosts.values())
        if any(each.id == prompt_id for each in hosts.queue_of(context.db, agent.via, agent.id))
    ]
    return phrase("host_refusal.other_prompt", prompt=prompt_id, ids=", ".join(ids)) if ids else None


def _remove(context: Context, prompt_id: int) -> bool:
    """One that is being typed can be removed only if its watcher has died."""
    with transaction(context.db):
        prompt = prompts.get(context.db, prompt_id)
        agent = agents.get(context.db, prompt.agent_id) if prompt and prompt.status is PromptStatus.TYPING else None
        if agent and not watchers.is_watched(context.db, agent.socket):
            prompts.mark(context.db, prompt_id, PromptStatus.REMOVED)
            return True
        return prompts.remove(context.db, prompt_id)


@operation
async def clear(context: Context, agent_id: int) -> int:
    """Returns how many were removed."""
    with transaction(context.db):
        return sum(_remove(context, prompt.id) for prompt in prompts.waiting(context.db, agent_id))
