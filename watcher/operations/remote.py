"""Running a call on a host, through the link that the hub's watcher keeps."""

import asyncio
import math
import time
from dataclasses import replace
from typing import TypeVar

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.common.privacy import holds_secret
from watcher.context import Context
from watcher.hosts import protocol, relay
from watcher.hosts.relay import Relayed
from watcher.hosts.rewriting import Arrival
from watcher.operations import wire
from watcher.operations.calls import Call, CutOffError
from watcher.store import hosts
from watcher.store.hosts import Host
from watcher.wording import WordedError, text_of

R = TypeVar("R")

_PATIENCE = 60
_PATIENCE_FOR_ALL = 8
_PATIENCE_FOR_LINK = 40
_ONLY_READ = (
    "agents.",
    "answers.",
    "control.incident_of",
    "health.health",
    "history.",
    "questions.asking",
    "quota.",
    "report.",
    "screens.",
    "turns.",
)


class _UnansweredError(WordedError):
    """The call changed nothing, so it can be made again."""


async def run(context: Context, host: Host, call: Call[R], patience: float = _PATIENCE) -> R:
    """It is sent now or never, and never again."""
    if not host.linked:
        raise _UnansweredError(host.absence)
    names = {name.partition("/")[2] for each in hosts.agents_of(context.db, [host]) for name in (each.name, each.title)}
    arrival = Arrival(host.name, host.ssh, host.clock_ahead, names)
    request = wire.encode_call(Call(call.name, arrival.departing(call.arguments)))
    if holds_secret(request):
        raise WordedError(phrase("refusal.holds_secret"))
    if len(request.encode()) > protocol.LONGEST_OTHER:
        raise WordedError(phrase("host_refusal.request_too_long", host=host.name))
    outcome = await relay.ask(
        context.db, Relayed(host.name, request, None if call.name == protocol.ENDLESS else patience)
    )
    if outcome.kind != "answered" and call.name.startswith(_ONLY_READ):
        raise _UnansweredError(phrase("host_refusal.no_answer", host=host.name))
    if outcome.kind == "not_sent":
        raise WordedError(phrase("host_refusal.not_sent", host=host.name))
    if outcome.kind == "cut_off":
        raise CutOffError(phrase("host_refusal.cut_off", host=host.name))
    return await asyncio.to_thread(read_response, call, outcome.body, arrival)  # it may be megabytes


def read_response(call: Call[R], body: str, arrival: Arrival) -> R:
    try:
        protocol.check_shape(body)
    except ValueError:
        raise WordedError(phrase("host_refusal.unreadable", host=arrival.host)) from None
    try:
        return arrival(wire.decode_response(call, body))
    except UserError as error:
        raise WordedError(arrival(text_of(error))) from None


async def wait(context: Context, host: Host, call: Call[R]) -> R:
    """For the end of a turn. That can take hours, so it outlasts a link that drops and is soon back."""
    seconds = call.arguments.get("seconds")
    end = math.inf if seconds is None else time.monotonic() + seconds
    while True:
        left = seconds and max(0, end - time.monotonic())
        try:
            return await run(context, host, Call(call.name, call.arguments | {"seconds": left}))
        except _UnansweredError:
            long_lost = not host.linked and time.time() - (host.heard_at or 0) > _PATIENCE_FOR_LINK
            if long_lost or time.monotonic() >= end:
                raise
        await asyncio.sleep(0.5)
        host = context.hosts.get(host.name) or replace(host, linked=False)


async def run_everywhere(context: Context, call: Call[R]) -> tuple[list[R], list[Text]]:
    """For a call that only reads."""
    missing: list[Text] = []

    async def on(host: Host) -> list[R]:
        try:
            return [await run(context, host, call, _PATIENCE_FOR_ALL)]
        except UserError as error:
            reason = phrase("host_refusal.slow") if isinstance(error, _UnansweredError) else text_of(error)
            missing.append(phrase("host.left_out", host=host.name, reason=reason))
            return []

    results = await asyncio.gather(*(on(host) for host in context.hosts.values() if host.linked))
    return [result for each in results for result in each], missing
