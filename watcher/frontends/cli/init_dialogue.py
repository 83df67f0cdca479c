"""`init`: finds the agents, connects Telegram, and writes the config."""

import asyncio
import shutil
import sys
from pathlib import Path

import tomlkit

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.config.edit import editing_config
from watcher.config.live import LiveConfig
from watcher.config.load import read_text, variables_in_effect
from watcher.config.model import Telegram
from watcher.context import open_context
from watcher.frontends.cli import init_telegram
from watcher.frontends.cli.options import printable
from watcher.operations.init.inputs import InitFlags, gather
from watcher.operations.init.template import TEMPLATE
from watcher.operations.screens import read_panes
from watcher.operations.service import service_manager
from watcher.store import watchers


def run_init(flags: InitFlags, socket: str, server_flags: str) -> None:
    """`server_flags` is how the user chose the server, for the commands that are suggested."""
    inputs = gather(flags)
    may_ask = sys.stdin.isatty() and not flags.yes
    if flags.telegram and not may_ask:
        init_telegram.check_enough_is_given(flags, inputs)
    live_config = LiveConfig()
    live_config.config = inputs.config
    _show_agents(live_config, socket)
    telegram = init_telegram.connect(flags, inputs, may_ask=may_ask) if flags.telegram else None
    with editing_config(TEMPLATE, environment={}) as document:
        if telegram:
            _put_telegram(document, telegram)
        if flags.command:
            document.setdefault("watch", tomlkit.table())["command"] = flags.command
        # From the document, since the file may have changed while the questions were asked.
        named = {str(session.get("name")).strip() for session in document.get("sessions", ())}
        for name in dict.fromkeys(flags.sessions):
            if name not in named:
                document.setdefault("sessions", tomlkit.aot()).append({"name": name, "cwd": str(Path.cwd())})
    print(f"\nSaved {paths.config_file()}, which only you can read.")
    if flags.sessions and not inputs.config.sessions:
        print("From now on only named sessions are watched; add your others with --session too.")
    if not (telegram or inputs.saved_token or inputs.config.notify):
        print("Without Telegram or a [[notify]] URL, alerts are only printed.")
    if telegram and telegram.chat_id.startswith("-") and not (telegram.owners or telegram.send_only):
        print("The bot takes orders from nobody in this group; name yourself with --owner ID, or use --pair.")
    if telegram:
        _warn_of_overrides()
    _show_next_steps(socket, server_flags)


def _show_agents(live_config: LiveConfig, socket: str) -> None:
    names = list(live_config.registry.detectors)
    found = [name for name in names if shutil.which(name)]
    print(f"Agents on PATH: {', '.join(found)}" if found else f"Agents on PATH: none of {', '.join(names)}")
    try:
        looks = asyncio.run(read_panes(live_config, socket))
    except UserError as error:
        print(f"Agents in tmux: unknown, because {error}\n")
        return
    running = ", ".join(f"{look.pane.session} ({look.agent})" for look in looks if look.agent)
    print(f"Agents in tmux: {printable(shorten(running, 300)) or 'none yet'}\n")


def _put_telegram(document: tomlkit.TOMLDocument, settings: Telegram) -> None:
    table = document.setdefault("telegram", tomlkit.table())
    values = settings.model_dump(mode="json", exclude={"events"})
    for key, value in values.items():
        if value and table.get(key) != value:
            table[key] = value
        elif not value and table.get(key):
            del table[key]


def _warn_of_overrides() -> None:
    try:
        variables = variables_in_effect(read_text(paths.config_file()))
    except UserError as error:
        print(f"This shell has a variable that will stop the watcher: {error}.")
        return
    for variable in variables:
        if variable.startswith("TELEGRAM"):
            print(f"{variable} in this shell says otherwise, and wins over the file; unset it.")


def _show_next_steps(socket: str, server_flags: str) -> None:
    if _is_watched(socket):
        print("The running watcher picks this up by itself.")
        steps = {"status": "see how the agents stand"}
    elif service_manager().file.exists():
        steps = {"service start": "watch in the background"}
    else:
        steps = {
            f"watch{server_flags}": "watch in this terminal, or",
            f"service install{server_flags}": "watch in the background, from now on",
        }
    steps[f"doctor{server_flags}"] = "check everything"
    print("\nNext:")
    for command, purpose in steps.items():
        print(f"  panesitter {command:<{max(map(len, steps))}}   {purpose}")


def _is_watched(socket: str) -> bool:
    try:
        with open_context() as context:
            return watchers.is_watched(context.db, socket)
    except UserError:
        return False
