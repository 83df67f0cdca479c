"""Asking the watcher to pause, resume, dismiss or interrupt. It answers from a fresh look."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from detectors import Reading, State
from watcher.common.text import count
from watcher.context import Context
from watcher.policy.inputs import Ask
from watcher.store import requests, watchers
from watcher.store.statuses import AgentStatus, by_id
from watcher.wording import say

T = TypeVar("T")

PATIENCE = 10
_CATCH_UP = 3
_KEEPS = (Ask.PAUSE, Ask.UNPAUSE, Ask.RESUME, Ask.DECLINE)


@dataclass(frozen=True)
class ActionResult:
    done: bool
    text: str


async def wait_for(found: Callable[[], T | None], patience: float = PATIENCE) -> T | None:
    """Polls, because the watcher may be another process."""
    deadline = time.monotonic() + patience
    while (result := found()) is None and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return result


async def ask(context: Context, agent: AgentStatus, what: Ask, incident: int | None = None) -> ActionResult:
    """With `incident`, nothing is done unless that very stop or dialog still stands."""
    watched = watchers.is_watched(context.db, agent.socket)
    if not watched and what not in _KEEPS:
        return ActionResult(False, "Nothing was done: no watcher is running.")
    request_id = requests.add(context.db, agent.id, what, time.time(), incident)
    if not watched:
        return ActionResult(True, "No watcher is running; this takes effect when one starts.")
    if reply := await wait_for(lambda: requests.reply_to(context.db, request_id)):
        return ActionResult(reply.done, say(reply.text))
    if what in _KEEPS:
        return ActionResult(True, "The watcher has not answered yet; this takes effect when it does.")
    requests.take(context.db, request_id)
    return ActionResult(False, "The watcher did not answer in time; look at the screen before you try again.")


async def incident_of(context: Context, agent: AgentStatus, dialog: Reading) -> int | None:
    """The incident of a dialog that was just read, once the watcher has seen that same one."""

    def seen() -> int | None:
        status = by_id(context.db, agent.id)
        same = status.state is State.NEEDS_INPUT and status.evidence.split() == dialog.evidence.split()
        return status.incident if same else None

    return await wait_for(seen, _CATCH_UP)


async def dismiss(context: Context, agent: AgentStatus, incident: int) -> ActionResult:
    """Decline that very dialog, and give the agent a moment to come to rest, so that words can follow at once."""

    def at_rest() -> bool | None:
        status = by_id(context.db, agent.id)
        return (status.incident != incident and status.state not in (State.WORKING, State.UNKNOWN)) or None

    answer = await ask(context, agent, Ask.DISMISS, incident)
    if answer.done:
        await wait_for(at_rest, _CATCH_UP)
    return answer


async def resume(context: Context, agent: AgentStatus, *, now: bool) -> ActionResult:
    """Lift a pause and every hold. With `now`, a stopped agent continues at once."""
    answer = await ask(context, agent, Ask.RESUME)
    if now and agent.stopped:
        answer = await ask(context, agent, Ask.RESUME_NOW)
    released = f" The queue goes on, with {count(len(agent.held_prompts), 'prompt')} that had been held."
    return ActionResult(
        answer.done, answer.text + (released if agent.held_prompts and not agent.prompts_in_doubt else "")
    )
