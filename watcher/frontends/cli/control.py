"""`pause` and `resume`."""

from typing import Annotated

import typer

from watcher.frontends.cli.options import SocketName, SocketPath, Target, chosen_socket, printable

app = typer.Typer()


@app.command()
def pause(target: Target, socket_name: SocketName = None, socket_path: SocketPath = None) -> None:
    """Stop typing into a session automatically. Its alerts go on."""
    _ask(target, chosen_socket(socket_name, socket_path), pause=True)


@app.command()
def resume(
    target: Target,
    now: Annotated[bool, typer.Option("--now", help="Continue at once, without waiting for the reset.")] = False,
    socket_name: SocketName = None,
    socket_path: SocketPath = None,
) -> None:
    """Undo a pause, and lift a hold on a resume or a queue."""
    _ask(target, chosen_socket(socket_name, socket_path), pause=False, now=now)


def _ask(target: str, socket: str | None, *, pause: bool, now: bool = False) -> None:
    import asyncio

    from watcher.context import open_context
    from watcher.operations import control
    from watcher.policy.inputs import Ask
    from watcher.store import statuses as agents

    async def ask_one(agent: agents.AgentStatus) -> bool:
        answer = await (control.ask(context, agent, Ask.PAUSE) if pause else control.resume(context, agent, now=now))
        print(printable(f"{agent.name}: {answer.text}"))
        return answer.done

    async def ask_all() -> bool:
        return all(await asyncio.gather(*map(ask_one, agents.matching(context.db, target, context.socket))))

    with open_context(socket=socket) as context:
        if not asyncio.run(ask_all()):
            raise typer.Exit(1)
