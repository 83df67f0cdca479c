"""Says what happens in the demo."""

import asyncio
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress

from detectors import State
from watcher.common.errors import UserError
from watcher.common.privacy import child_environment
from watcher.config.load import load_config
from watcher.frontends.web import address, browser, credentials
from watcher.operations import agents, history, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.demo import running_demo
from watcher.operations.waiting import wait_for
from watcher.wording import say

_PATIENCE = 25


def run_demo(*, web: bool = False) -> None:
    with suppress(asyncio.CancelledError):
        asyncio.run(_run(web=web))


async def _run(*, web: bool) -> None:
    if task := asyncio.current_task():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    # A browser must start in the user's own home, not in the scratch one.
    users_environment = child_environment()
    cast = f"{'Four' if web else 'Two'} scripted stand-ins start in a private tmux server."
    _say(f"{cast} The watcher is the real one; its alerts print here.")
    async with running_demo(web=web) as client:
        await (_show_dashboard(users_environment) if web else _narrate(client))


async def _narrate(client: Client) -> None:
    async def until(name: str, what: str, holds: Callable[[AgentStatus], bool]) -> AgentStatus:
        async def found() -> AgentStatus | None:
            everyone = await client.run(agents.list_agents())
            return next((each for each in everyone if each.name == name and holds(each)), None)

        if status := await wait_for(found, _PATIENCE):
            return status
        raise UserError(f"the demo failed: {name} never {what}; `panesitter doctor` may say why")

    await until("parser", "hit its limit", lambda agent: agent.state is State.LIMITED)
    _say("parser has hit a limit, with a menu open on which Enter would buy an upgrade. cleanup wants to run rm -rf.")
    parser = await until("parser", "resumed", lambda agent: agent.state is State.IDLE and not agent.stopped)
    cleanup = await until("cleanup", "asked for permission", lambda agent: agent.state is State.NEEDS_INPUT)
    await asyncio.sleep(0.5)  # the last alert prints first
    for agent, verdict in ((parser, "parser was resumed"), (cleanup, "cleanup still waits for you")):
        entries = await client.run(history.entries(0, agent.session))
        keys = [say(entry.detail) for entry in entries if entry.kind == "keys"]
        look = await client.run(screens.look(agent.id, rows=14))
        _say(f"{verdict}. Keys sent: {'; then '.join(keys) or 'none'}.")
        print("\n".join(f"  | {row[:70]}" for row in (look.text if look else "").split("\n")))
    _say("Now run `panesitter watch` beside your own tmux.")


async def _show_dashboard(users_environment: Mapping[str, str]) -> None:
    settings, own = load_config().web, credentials.current()

    async def served() -> bool | None:
        return browser.port_owner(settings, own) is browser.PortOwner.OURS or None

    if not await wait_for(served, _PATIENCE):
        raise UserError("the demo failed: its dashboard never answered; `panesitter doctor` may say why")
    _say("Open the dashboard, and watch parser resume. Send a prompt to any of them. Ctrl-C ends the demo.")
    print(f"\n  {address.sign_in_link(settings, own.token)}\n", flush=True)
    if sys.stdout.isatty():
        browser.open_on_desktop(settings, own, users_environment)
    await asyncio.Event().wait()


def _say(text: str) -> None:
    print(f"\n\x1b[1m▶ {text}\x1b[0m" if sys.stdout.isatty() else f"\n▶ {text}", flush=True)
