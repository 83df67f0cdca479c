"""`pause` and `resume`."""

from pathlib import Path
from typing import Annotated

import typer

from watcher.frontends.cli.options import SocketName, SocketPath, Target, printable

app = typer.Typer()


@app.command()
def pause(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Stop automatic typing into an agent, or a whole session. Alerts go on."""
    _ask(target, socket_name, socket_path, pause=True)


@app.command()
def resume(
    target: Target,
    now: Annotated[bool, typer.Option("--now", help="Continue at once, without waiting for the reset.")] = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Undo a pause, or let a held agent or queue go on."""
    _ask(target, socket_name, socket_path, pause=False, now=now)


def _ask(target: str, socket_name: str | None, socket_path: Path | None, *, pause: bool, now: bool = False) -> None:
    import asyncio

    from watcher.operations import agents, control, servers
    from watcher.operations.client import open_client
    from watcher.policy.asks import Ask
    from watcher.wording import say

    async def ask_one(agent: agents.AgentStatus) -> bool:
        result = await client.run(control.ask(agent.id, Ask.PAUSE) if pause else control.resume(agent.id, now=now))
        print(printable(f"{agent.name}: {say(result.text)}"))
        return result.done

    async def ask_all() -> bool:
        return all(await asyncio.gather(*map(ask_one, await client.run(agents.group(target)))))

    with open_client(socket=servers.chosen_socket(socket_name, socket_path)) as client:
        if not asyncio.run(ask_all()):
            raise typer.Exit(1)
