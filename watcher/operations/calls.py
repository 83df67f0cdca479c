"""How a front end asks for an operation: it builds a call, which is plain data, and hands that to a client.

@operation
async def mute(context: Context, session: str, seconds: float) -> None: ...

await client.run(mute("work", 60))
"""

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from watcher.context import Context, open_context
from watcher.wording import WordedError

P = ParamSpec("P")
R = TypeVar("R")

OPERATIONS: dict[str, Callable[..., Awaitable[Any]]] = {}
"""Those of the modules that have been imported, by name."""


class CutOffError(WordedError):
    """The link dropped before the host had answered, so the call may have been run."""


@dataclass(frozen=True)
class Call(Generic[R]):
    name: str
    arguments: dict[str, Any]
    host: str = ""

    def on(self, host: str) -> "Call[R]":
        """For a call that names no agent, and is not for this machine."""
        return replace(self, host=host)


def operation(function: Callable[Concatenate[Context, P], Awaitable[R]]) -> Callable[P, Call[R]]:
    """Its arguments and its result must survive JSON."""
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    OPERATIONS[name], signature = function, inspect.signature(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Call[R]:
        _, *arguments = signature.bind(None, *args, **kwargs).arguments.items()
        return Call(name, dict(arguments))

    return call


class Client(Protocol):
    async def run(self, call: Call[R]) -> R: ...

    async def in_thread(self, work: "Callable[[Client], Coroutine[Any, Any, R]]") -> R:
        """For work that is slow enough to hold up the event loop. It must use only the client that it is given."""
        ...


@dataclass(frozen=True)
class LocalClient:
    """Runs calls on this machine."""

    context: Context

    async def run(self, call: Call[R]) -> R:
        result: R = await OPERATIONS[call.name](self.context, **call.arguments)
        return result

    async def in_thread(self, work: Callable[[Client], Coroutine[Any, Any, R]]) -> R:
        import asyncio

        def run() -> R:
            # An SQLite connection serves only the thread that opened it.
            ours = self.context
            with open_context(ours.live_config) as opened:
                return asyncio.run(work(replace(self, context=replace(ours, db=opened.db))))

        return await asyncio.to_thread(run)
