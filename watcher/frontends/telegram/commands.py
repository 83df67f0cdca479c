"""The commands, which are also the bot's menu and its help."""

from collections.abc import Awaitable, Callable

from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.config.model import Config
from watcher.frontends.telegram import answers, control, projects, prompting, queues, quota, report, status
from watcher.frontends.telegram.incoming import split_command
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import revisions
from watcher.operations.calls import Client
from watcher.wording import WordedError

Handler = Callable[[Interaction, str], Awaitable[list[BotMessage]]]


async def _help(interaction: Interaction, _: str) -> list[BotMessage]:
    offered = await menu(interaction.client, interaction.config)
    lines = [joined(": ", phrase(f"bot_usage.{name}"), description(name)) for name in offered]
    notes = phrase("bot.help", commands=", ".join(interaction.config.prompts.allow_commands) or phrase("none"))
    return [BotMessage(joined("\n\n", joined("\n", *lines), notes), title="panesitter")]


async def _backlog(interaction: Interaction, argument: str) -> list[BotMessage]:
    from watcher.frontends.telegram import backlog  # a watcher loads the backlog only if it is used

    return await backlog.command(interaction, argument)


async def menu(client: Client, config: Config) -> list[str]:
    """Without the commands of features that are not in use. Typed, those still work, and say how to set them up."""
    unused = [] if config.projects else ["new", "restart"]
    boards = await client.run(revisions.of_boards())
    if not (boards or config.backlogs):
        unused.append("backlog")
    return [name for name in MENU if name not in unused]


def description(name: str) -> Text:
    return phrase(f"bot_command.{name}")


MENU: dict[str, Handler] = {
    "status": status.status,
    "screen": status.screen,
    "resume": control.resume,
    "pause": control.pause,
    "mute": control.mute,
    "send": prompting.send,
    "queue": queues.queue_command,
    "stop": control.stop,
    "last": answers.last,
    "plan": answers.plan,
    "report": report.report,
    "quota": quota.quota_command,
    "new": projects.new,
    "restart": projects.restart,
    "backlog": _backlog,
    "help": _help,
}
# Telegram sends /start when a chat with the bot is opened.
COMMANDS = MENU | {"start": MENU["help"]}
ONLY_READ = ("status", "screen", "last", "plan", "report", "quota", "help")
"""They change nothing, so they need not wait behind a slow command. Any other may be meant for the agent of a /new."""


async def run_command(interaction: Interaction, text: str) -> list[BotMessage]:
    name, argument = split_command(text)
    if not name:
        return await prompting.plain(interaction, text)
    if handler := COMMANDS.get(name.lower()):
        return await handler(interaction, argument.strip())
    if f"/{name}" in interaction.config.prompts.allow_commands:
        return await prompting.plain(interaction, f"/{name} {argument}")
    raise WordedError(phrase("bot.unknown_command", name=shorten(name, 40)))
