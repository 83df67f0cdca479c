"""What the page can ask for. None of it approves anything, or sends a key of the caller's choosing."""

from collections.abc import Awaitable, Callable

from aiohttp import web

from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.frontends.web import boards, details, dialogs
from watcher.frontends.web.bodies import Body, field, read_body
from watcher.frontends.web.text import cleaned
from watcher.frontends.web.views import View
from watcher.operations import agents, control, projects, queue
from watcher.operations.calls import Client
from watcher.operations.queue import SendMode, SendStatus
from watcher.policy.asks import Ask
from watcher.wording import text_of

_SOURCE = "dashboard"


async def answer(client: Client, request: web.Request) -> web.Response:
    """Every reply has `done`. One that is not done has a `text` that says why."""
    name, agent_id = request.match_info["call"], request.match_info.get("agent")
    if name not in (_FOR_AN_AGENT if agent_id else _FOR_NO_AGENT):
        raise web.HTTPNotFound
    body = await read_body(request)
    try:
        if agent_id:
            agent = await client.run(agents.by_id(int(agent_id)))
            reply = await _FOR_AN_AGENT[name](client, agent.id, body)
        else:
            reply = await _FOR_NO_AGENT[name](client, body)
    except UserError as error:
        reply = {"done": False, "text": phrase("sentence", clause=text_of(error))}
    return web.json_response(cleaned({"done": True} | reply))


async def _deliver(client: Client, agent_id: int, body: Body, mode: SendMode) -> View:
    result = await client.run(queue.send(agent_id, field(body, "text", str), _SOURCE, mode))
    in_doubt = result.status is SendStatus.UNSURE
    return {"done": result.taken, "text": result.text, "dialog_open": result.dialog_open, "in_doubt": in_doubt}


async def _send(client: Client, agent_id: int, body: Body) -> View:
    return await _deliver(client, agent_id, body, SendMode.SEND)


async def _queue(client: Client, agent_id: int, body: Body) -> View:
    return await _deliver(client, agent_id, body, SendMode.QUEUE)


async def _unqueue(client: Client, agent_id: int, body: Body) -> View:
    agent = await client.run(agents.by_id(agent_id))
    await client.run(queue.remove(field(body, "prompt", int)).on(agent.via))
    return {"text": phrase("dashboard.removed")}


async def _continue(client: Client, agent_id: int, body: Body) -> View:
    return vars(await client.run(queue.continue_now(agent_id, _SOURCE)))


async def _auto_resume(client: Client, agent_id: int, body: Body) -> View:
    return vars(await client.run(control.ask(agent_id, Ask.UNPAUSE if field(body, "on", bool) else Ask.PAUSE)))


async def _lift_hold(client: Client, agent_id: int, body: Body) -> View:
    return vars(await client.run(control.ask(agent_id, Ask.LIFT_HOLD)))


async def _use_reserve(client: Client, agent_id: int, body: Body) -> View:
    agent = await client.run(agents.by_id(agent_id))
    return vars(await client.run(queue.use_reserve(field(body, "prompt", int)).on(agent.via)))


async def _restart(client: Client, agent_id: int, body: Body) -> View:
    return _started(await client.run(projects.restart(agent_id)))


async def _new(client: Client, body: Body) -> View:
    return _started(await client.run(projects.new(field(body, "project", str), field(body, "text", str), _SOURCE)))


def _started(result: projects.StartResult) -> View:
    return {"done": result.started, "text": result.text, "agent_id": result.agent_id}


_FOR_AN_AGENT: dict[str, Callable[[Client, int, Body], Awaitable[View]]] = {
    "send": _send,
    "queue": _queue,
    "unqueue": _unqueue,
    "continue": _continue,
    "auto-resume": _auto_resume,
    "lift-hold": _lift_hold,
    "use-reserve": _use_reserve,
    "restart": _restart,
    "dialog": dialogs.describe,
    "answer": dialogs.answer,
    "dismiss": dialogs.dismiss,
    "compact": dialogs.compact,
    "last-answer": details.last_answer,
    "prompt": details.prompt,
    "activity": details.activity,
}
_FOR_NO_AGENT: dict[str, Callable[[Client, Body], Awaitable[View]]] = {
    "new": _new,
    "report": details.whole_report,
    "job-runs": details.job_runs,
    "job-answer": details.job_answer,
    "cards": boards.cards,
    "card": boards.card,
    "retry-card": boards.retry,
    "drop-card": boards.drop,
    "stop-run": boards.stop,
}
CHANGE_A_BOARD = ("retry-card", "drop-card", "stop-run")
