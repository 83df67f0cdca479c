"""Asking the watcher to pause, resume, dismiss or interrupt. It looks at the screen again before it answers."""

import time
from dataclasses import dataclass

from detectors import State
from watcher.common.phrases import Text, joined, phrase
from watcher.context import Context
from watcher.operations.calls import operation
from watcher.operations.waiting import wait_for
from watcher.policy.actions import Reply
from watcher.policy.asks import Ask
from watcher.store import agents, prompts, requests, statuses, watchers
from watcher.store.database import transaction
from watcher.store.statuses import AgentStatus

CATCH_UP = 3
"""Seconds in which the watcher will have seen a change on the screen."""
_CAN_WAIT_FOR_A_WATCHER = (Ask.PAUSE, Ask.UNPAUSE, Ask.RESUME, Ask.LIFT_HOLD, Ask.DECLINE)


@dataclass(frozen=True)
class ActionResult:
    done: bool
    text: Text

    @classmethod
    def not_done(cls, reason: Text, *, maybe_done: bool) -> "ActionResult":
        return cls(False, phrase("sentence", clause=reason) if maybe_done else phrase("refused", reason=reason))


@operation
async def ask(context: Context, agent_id: int, what: Ask, incident: int | None = None) -> ActionResult:
    """With `incident`, nothing is done unless that very stop or dialog still stands."""
    agent = statuses.by_id(context.db, agent_id)
    result = await ask_watcher(context, agent, what, incident)
    if what is not Ask.INTERRUPT:
        return result
    if result.done:
        next_step = phrase("next.after_stop_with_queue") if agent.queued else phrase("next.prompt")
        return ActionResult(True, joined(" ", result.text, next_step))
    detector = context.live_config.registry.detectors.get(agent.agent)
    if detector and detector.needs_two_escapes and statuses.by_id(context.db, agent_id).state is State.WORKING:
        return ActionResult(False, phrase("stop.two_escapes"))
    return result


async def ask_watcher(
    context: Context,
    agent: AgentStatus,
    what: Ask,
    incident: int | None = None,
    *,
    text: str = "",
    wants_answer: bool = False,
) -> ActionResult:
    watched = watchers.is_watched(context.db, agent.socket)
    if not watched and what not in _CAN_WAIT_FOR_A_WATCHER:
        refusal = phrase("reply.not_done", reason=phrase("reason.no_watcher"))
        return ActionResult(False, joined(" ", refusal, phrase("health.start_one")))
    request_id = requests.add(context.db, agent.id, what, time.time(), incident, text, wants_answer=wants_answer)
    if not watched:
        return ActionResult(True, joined(" ", phrase("request.waits_for_watcher"), phrase("health.start_one")))

    async def replied() -> Reply | None:
        return requests.reply_to(context.db, request_id)

    if reply := await wait_for(replied):
        return ActionResult(reply.done, reply.text)
    if what in _CAN_WAIT_FOR_A_WATCHER:
        return ActionResult(True, phrase("request.not_answered_yet"))
    requests.take(context.db, request_id)
    return ActionResult(False, phrase("request.timed_out"))


@operation
async def incident_of(context: Context, agent_id: int, evidence: str) -> int | None:
    """The incident of a dialog that was just read, once the watcher has seen that same one."""

    async def seen() -> int | None:
        status = statuses.by_id(context.db, agent_id)
        shown = status.evidence.split() if isinstance(status.evidence, str) else None
        return status.incident if status.state is State.NEEDS_INPUT and shown == evidence.split() else None

    return await wait_for(seen, CATCH_UP)


@operation
async def dismiss(context: Context, agent_id: int, incident: int) -> ActionResult:
    """Decline that very dialog, and give the agent a moment to come to rest, so that words can follow at once."""

    async def at_rest() -> bool | None:
        status = statuses.by_id(context.db, agent_id)
        return (status.incident != incident and status.state not in (State.WORKING, State.UNKNOWN)) or None

    result = await ask_watcher(context, statuses.by_id(context.db, agent_id), Ask.DISMISS, incident)
    if result.done:
        await wait_for(at_rest, CATCH_UP)
    return result


@operation
async def resume(context: Context, agent_id: int, *, now: bool) -> ActionResult:
    """Lift a pause and every hold. With `now`, a stopped agent continues at once."""
    agent = statuses.by_id(context.db, agent_id)
    # It sends prompts to a conversation that they were not meant for, so only when nothing else could have been meant.
    if not (now or agent.paused or agent.held) and (taken := _take_over_queues(context, agent_id)):
        return ActionResult(True, phrase("request.taken_over", n=taken))
    result = await ask_watcher(context, agent, Ask.RESUME)
    if (record := agents.get(context.db, agent_id)) and record.replaced_by:  # nothing goes on until it is reopened
        return result
    if not (now and agent.stopped):
        return result
    forced = await ask_watcher(context, agent, Ask.RESUME_NOW)
    if forced.done or not (agent.paused or agent.held):
        return forced
    return ActionResult(False, joined(" ", phrase("next.not_now"), result.text))  # but the pause or hold was lifted


def _take_over_queues(context: Context, heir_id: int) -> int:
    with transaction(context.db):
        replaced = (each for each in agents.load(context.db) if each.replaced_by == heir_id)
        return sum(prompts.hand_over(context.db, each.id, heir_id) for each in replaced)
