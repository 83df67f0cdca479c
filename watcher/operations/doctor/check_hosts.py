"""`doctor` on `[[hosts]]`. It makes a link of its own to each, so it needs no watcher."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from watcher.common.errors import UserError
from watcher.common.phrases import phrase
from watcher.common.tasks import monotonic
from watcher.config.hosts import HostConfig
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.operations import health
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.wording import text_of

_SLOW = 1
_PATIENCE = 10


def hosts(live_config: LiveConfig) -> Iterator[Finding]:
    if not (listed := live_config.config.hosts):
        return
    from watcher.store import hubs

    with open_context(live_config) as context:
        known, this_machine = context.hosts, hubs.machine(context.db)

    async def check_all() -> list[list[Finding]]:
        machines: dict[str, str] = {}
        return await asyncio.gather(*(_check(host, this_machine, machines) for host in listed))

    for host, found in zip(listed, asyncio.run(check_all()), strict=True):
        yield from found
        kept = known.get(host.name)
        # A service has another environment than this terminal, and often no ssh-agent.
        if found[0] == _answers(host) and kept and kept.hub_pid and not kept.linked:
            yield warning(phrase("host_doctor.only_from_here", host=host.name))


def _answers(host: HostConfig) -> Finding:
    return ok(phrase("host_doctor.answers", host=host.name, ssh=host.ssh))


async def _check(host: HostConfig, this_machine: str, machines: dict[str, str]) -> list[Finding]:
    """`machines` has the name under which each has answered."""
    from watcher.hosts.connection import NoAnswerError, NotSentError, connect
    from watcher.hosts.rewriting import Arrival
    from watcher.operations import remote, wire

    name = host.name
    try:
        async with connect(host) as connection:
            connection.check_is_new(this_machine, machines)
            machines[connection.machine] = name
            listening = asyncio.create_task(connection.listen(lambda news, size: None))
            try:
                started = monotonic()
                await asyncio.wait_for(connection.ping(), _PATIENCE)
                took = monotonic() - started
                body = await connection.request(wire.encode_call(health.health()), _PATIENCE)
            finally:
                listening.cancel()
                with suppress(asyncio.CancelledError):
                    await listening  # raises why the link has ended, if it has
        state = remote.read_response(health.health(), body, Arrival(name, host.ssh, connection.clock_ahead))
    except UserError as error:
        return [fault(phrase("host_doctor.no_link", host=name, reason=text_of(error)))]
    except (TimeoutError, NotSentError, NoAnswerError):
        return [fault(phrase("host_doctor.too_slow", host=name, ssh=host.ssh))]
    found = [_answers(host), *map(warning, connection.doubts)]
    if took > _SLOW:
        found.append(warning(phrase("host_doctor.slow", host=name, took=took)))
    if connection.banner:
        found.append(warning(phrase("host_doctor.banner", host=name, banner=connection.banner)))
    if not state.running:
        return [*found, fault(phrase("host.unwatched", host=name))]
    return [*found, *(warning(phrase("host.warning", host=name, text=each.text)) for each in state.warnings)]
