"""What the page can ask for. None of it sends a key of the caller's choosing, or answers a dialog."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any, TypeVar

from aiohttp import web

from watcher.common.errors import UserError
from watcher.common.text import sentence
from watcher.context import Context
from watcher.frontends.web.text import cleaned
from watcher.frontends.web.views import View
from watcher.operations import control, queue
from watcher.operations.queue import SendMode, SendStatus
from watcher.policy.inputs import Ask
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus

T = TypeVar("T")
Body = dict[str, Any]

LARGEST_BODY = 128 * 1024
"""Room for the longest prompt, however JSON spells it."""
_BODY_PATIENCE = 10
_SOURCE = "dashboard"


async def answer(context: Context, request: web.Request) -> web.Response:
    call = _CALLS.get(request.match_info["call"])
    if call is None:
        raise web.HTTPNotFound
    body = await _read_body(request)
    try:
        reply = await call(context, agents.by_id(context.db, int(request.match_info["agent"])), body)
    except UserError as error:
        reply = {"done": False, "text": sentence(str(error))}
    return web.json_response(cleaned(reply))


async def _read_body(request: web.Request) -> Body:
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send JSON.")
    try:
        body = json.loads(await asyncio.wait_for(request.read(), _BODY_PATIENCE))
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError):
        body = None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text="Send a JSON object.")
    return body


def _field(body: Body, name: str, kind: type[T]) -> T:
    value = body.get(name)
    if type(value) is not kind:
        raise web.HTTPBadRequest(text=f"{name} must be of type {kind.__name__}.")
    return value


async def _deliver(context: Context, agent: AgentStatus, body: Body, mode: SendMode) -> View:
    result = await queue.send(context, agent, _field(body, "text", str), _SOURCE, mode)
    done = result.status in (SendStatus.SUBMITTED, SendStatus.QUEUED)
    return {"done": done, "text": result.text, "dialog_open": result.dialog_open}


async def _send(context: Context, agent: AgentStatus, body: Body) -> View:
    return await _deliver(context, agent, body, SendMode.SEND)


async def _queue(context: Context, agent: AgentStatus, body: Body) -> View:
    return await _deliver(context, agent, body, SendMode.QUEUE)


async def _unqueue(context: Context, agent: AgentStatus, body: Body) -> View:
    queue.remove(context, _field(body, "prompt", int))
    return {"done": True, "text": "Removed from the queue."}


async def _continue(context: Context, agent: AgentStatus, body: Body) -> View:
    return asdict(await queue.continue_now(context, agent, _SOURCE))


async def _auto_resume(context: Context, agent: AgentStatus, body: Body) -> View:
    return asdict(await control.ask(context, agent, Ask.UNPAUSE if _field(body, "on", bool) else Ask.PAUSE))


async def _lift_hold(context: Context, agent: AgentStatus, body: Body) -> View:
    return asdict(await control.ask(context, agent, Ask.RESUME))


_CALLS: dict[str, Callable[[Context, AgentStatus, Body], Awaitable[View]]] = {
    "send": _send,
    "queue": _queue,
    "unqueue": _unqueue,
    "continue": _continue,
    "auto-resume": _auto_resume,
    "lift-hold": _lift_hold,
}
