"""`init`'s dialogue: finds the agents, connects Telegram, and writes the config."""

import sys

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.config.live import LiveConfig
from watcher.frontends.cli import init_claude_line, init_lessons, init_telegram
from watcher.frontends.cli.options import printable
from watcher.operations.init import saving, survey
from watcher.operations.init.inputs import InitFlags, gather
from watcher.operations.service import service_manager


def run_init(flags: InitFlags, socket: str, server_flags: str) -> None:
    """`server_flags` is how the user chose the server, for the commands that are suggested."""
    may_ask = sys.stdin.isatty() and not flags.yes
    if flags.statusline is not None and flags == InitFlags(statusline=flags.statusline, yes=flags.yes):
        init_claude_line.change(install=flags.statusline, may_ask=may_ask)
        return
    if flags == InitFlags(lessons=True, yes=flags.yes):
        init_lessons.add()
        return
    inputs = gather(flags, sys.stdin.readline)
    if flags.telegram and not may_ask:
        init_telegram.check_enough_is_given(flags, inputs)
    live_config = LiveConfig()
    live_config.config = inputs.config
    _show_agents(live_config, socket)
    telegram = init_telegram.connect(flags, inputs, may_ask=may_ask) if flags.telegram else None
    saving.save(flags, telegram)
    print(f"\nSaved {paths.config_file()}, which only you can read.")
    if flags.sessions and not inputs.config.sessions:
        print("From now on only named sessions are watched; add your others with --session too.")
    if not (telegram or inputs.saved_token or inputs.config.notify):
        print("Without Telegram or a [[notify]] URL, alerts are only printed.")
    if telegram and telegram.chat_id.startswith("-") and not (telegram.owners or telegram.send_only):
        print("The bot takes orders from nobody in this group; name yourself with --owner ID, or use --pair.")
    if telegram:
        _warn_of_overrides()
    if flags.statusline is None:
        init_claude_line.offer(may_ask=may_ask)
    else:
        print()
        init_claude_line.change(install=flags.statusline, may_ask=may_ask)
    if flags.lessons:
        print()
        init_lessons.add()
    _show_next_steps(socket, server_flags)


def _show_agents(live_config: LiveConfig, socket: str) -> None:
    names, found = live_config.registry.detectors, survey.agents_on_path(live_config)
    print(f"Agents on PATH: {', '.join(found)}" if found else f"Agents on PATH: none of {', '.join(names)}")
    try:
        in_tmux = survey.agents_in_tmux(live_config, socket)
    except UserError as error:
        print(f"Agents in tmux: unknown, because {error}\n")
        return
    running = ", ".join(f"{session} ({agent})" for session, agent in in_tmux)
    print(f"Agents in tmux: {printable(shorten(running, 300)) or 'none yet'}\n")


def _warn_of_overrides() -> None:
    try:
        variables = survey.telegram_overrides()
    except UserError as error:
        print(f"This shell has a variable that will stop the watcher: {error}.")
        return
    for variable in variables:
        print(f"{variable} in this shell says otherwise, and wins over the file; unset it.")


def _show_next_steps(socket: str, server_flags: str) -> None:
    if survey.is_watched(socket):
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
