"""The client that front ends use. It runs a call on the machine where its agent is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.common.text import shorten
from watcher.config.live import LiveConfig
from watcher.context import Context, open_context
from watcher.operations.calls import Call, Client, CutOffError, LocalClient
from watcher.wording import WordedError, text_of

R = TypeVar("R")


class RoutingClient(LocalClient):
    async def run(self, call: Call[R]) -> R:
        if call.host and call.host not in self.context.hosts:
            raise WordedError(phrase("host_refusal.unknown", host=shorten(call.host, 60)))
        host = self.context.hosts[call.host] if call.host else self.context.host_of(call.arguments.get("agent_id"))
        if host is None:
            return await super().run(call)
        from watcher.hosts import protocol
        from watcher.operations import remote, wire

        if call.name not in protocol.OPERATIONS:  # it reads the hub's copy
            return await super().run(call)
        try:
            return await (remote.wait if call.name == protocol.ENDLESS else remote.run)(self.context, host, call)
        except UserError as error:
            # A result that can say "not done" does, so that one lost host does not end a call on several agents.
            result_type: Any = wire.result_type(call.name)
            if not hasattr(result_type, "not_done"):
                raise
            result: R = result_type.not_done(text_of(error), maybe_done=isinstance(error, CutOffError))
            return result


@contextmanager
def open_client(
    live_config: LiveConfig | None = None, *, socket: str | None = None, host_socket: str | None = None
) -> Iterator[Client]:
    """The arguments are those of its `Context`."""
    with open_context(live_config, socket=socket, host_socket=host_socket) as context:
        yield RoutingClient(context)


async def on_every_host(context: Context, call: Call[R]) -> tuple[list[R], list[Text]]:
    """The result from each linked host, and a sentence on each that gave none."""
    if not any(host.linked for host in context.hosts.values()):
        return [], []
    from watcher.operations import remote

    return await remote.run_everywhere(context, call)
