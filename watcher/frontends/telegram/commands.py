"""The commands, which are also the bot's menu and its help."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.frontends.telegram import control, prompting, queues, status
from watcher.frontends.telegram.agent_choice import Interaction
from watcher.frontends.telegram.incoming import split_command
from watcher.frontends.telegram.replier import BotMessage


@dataclass(frozen=True)
class Command:
    arguments: str
    description: str
    run: Callable[[Interaction, str], Awaitable[list[BotMessage]]]


async def _help(interaction: Interaction, _: str) -> list[BotMessage]:
    lines = [f"/{name} {command.arguments}".strip() + f": {command.description}" for name, command in MENU.items()]
    passing = ", ".join(interaction.context.config.prompts.allow_commands) or "none"
    notes = [
        "Reply to an alert to send your words to that agent.",
        f"The agent's own commands that pass: {passing}.",
        "Nothing here approves a permission or runs a shell command. Dismiss a dialog, then say what to do.",
    ]
    return [BotMessage("\n".join([*lines, "", *notes]), title="panesitter")]


MENU = {
    "status": Command("[SESSION]", "each agent's state, and what happens next", status.status),
    "screen": Command("[SESSION]", "the bottom of an agent's screen", status.screen),
    "send": Command("SESSION TEXT", "send a prompt", prompting.send),
    "queue": Command("[SESSION [TEXT]]", "list, remove or store prompts that wait their turn", queues.queue_command),
    "pause": Command("[SESSION]", "type nothing automatically", control.pause),
    "resume": Command("[SESSION] [now]", "lift a pause or a hold; with now, skip the wait", control.resume),
    "stop": Command("[SESSION]", "interrupt the running turn", control.stop),
    "mute": Command("[SESSION] 2h", "hold alerts for a while; off ends that", control.mute),
    "help": Command("", "what the bot can do", _help),
}
# Telegram sends /start when a chat with the bot is opened.
COMMANDS = MENU | {"start": MENU["help"]}


async def run_command(interaction: Interaction, text: str) -> list[BotMessage]:
    name, argument = split_command(text)
    if not name:
        return await prompting.plain(interaction, text)
    if command := COMMANDS.get(name.lower()):
        return await command.run(interaction, argument.strip())
    if f"/{name}" in interaction.context.config.prompts.allow_commands:
        return await prompting.plain(interaction, f"/{name} {argument}")
    raise UserError(f"/{shorten(name, 40)} is not a command of the bot, nor one that passes to the agent; see /help")
