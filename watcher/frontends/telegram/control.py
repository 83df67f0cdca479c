"""/pause, /resume, /stop and /mute, and the buttons that act on a stop or a dialog."""

from functools import partial

from detectors import State
from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.common.times import parse_duration
from watcher.frontends.telegram.agent_choice import AgentReply, choose, choose_incident, known_names, split_name
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import agents, alerts, control
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.policy.asks import Ask
from watcher.wording import WordedError


async def pause(interaction: Interaction, name: str) -> list[BotMessage]:
    act = partial(_ask, interaction.client, Ask.PAUSE)
    return await choose(interaction, name, phrase("bot_which.pause"), act, or_all=True)


async def stop(interaction: Interaction, name: str) -> list[BotMessage]:
    act = partial(_ask, interaction.client, Ask.INTERRUPT)
    return await choose(interaction, name, phrase("bot_which.stop"), act, or_all=True)


async def resume(interaction: Interaction, argument: str) -> list[BotMessage]:
    client = interaction.client
    name, rest = split_name(argument, await known_names(client, argument))
    now = rest.lower() == "now"
    if rest and not now:
        await client.run(agents.matching(name or rest.removesuffix(" now")))  # an unknown name has its own refusal
        raise WordedError(phrase("bot.resume_usage"))

    async def act(agent: AgentStatus) -> BotMessage:
        return _reply(agent, (await client.run(control.resume(agent.id, now=now))).text)

    return await choose(interaction, name, phrase("bot_which.resume"), act, or_all=True)


async def _ask(client: Client, what: Ask, agent: AgentStatus, incident: int | None = None) -> BotMessage:
    return _reply(agent, (await client.run(control.ask(agent.id, what, incident))).text)


def _reply(agent: AgentStatus, text: Text, *, dialog: bool = False) -> BotMessage:
    about = AgentReference(agent.id, dialog=dialog or agent.state is State.NEEDS_INPUT)
    return AgentReply(joined(": ", agent.name, text), about=about, name=agent.name, outcome=text)


async def resume_now(interaction: Interaction, _: str) -> list[BotMessage]:
    act = partial(_ask, interaction.client, Ask.RESUME_NOW)
    return await choose_incident(interaction, phrase("bot_which.resume_now"), act)


async def decline(interaction: Interaction, _: str) -> list[BotMessage]:
    act = partial(_ask, interaction.client, Ask.DECLINE)
    return await choose_incident(interaction, phrase("bot_which.decline"), act)


async def dismiss(interaction: Interaction, _: str) -> list[BotMessage]:
    async def act(agent: AgentStatus, incident: int) -> BotMessage:
        result = await interaction.client.run(control.dismiss(agent.id, incident))
        return _reply(agent, phrase("bot.dismissed") if result.done else result.text, dialog=True)

    return await choose_incident(interaction, phrase("bot_which.dismiss"), act)


async def mute(interaction: Interaction, argument: str) -> list[BotMessage]:
    client = interaction.client
    mutes = await client.run(alerts.mutes())
    if not argument:
        lines = [each.text for each in mutes] or [phrase("bot.mute.none")]
        return [BotMessage(joined("\n", *lines, phrase("bot.mute.usage")))]
    watched = await known_names(client, argument)
    others = [*(each.name for each in mutes), *(job.name for job in interaction.config.jobs)]
    others += [table.name for table in interaction.config.backlogs]
    others += [host.name for host in interaction.config.hosts]
    name, span = split_name(argument, {*watched, *others})
    seconds = _seconds(span)
    await client.run(alerts.mute(name or None, seconds))
    over = phrase("bot.mute.over_for", session=name) if name else phrase("bot.mute.over")
    lines = [each.text for each in await client.run(alerts.mutes())]
    return [BotMessage(joined("\n", phrase("bot.mute.on") if seconds else over, *lines))]


def _seconds(span: str) -> float:
    if span.lower() == "off":
        return 0
    # A bare number may be a session's name, and nobody means seconds.
    if not span[-1:].isalpha():
        raise WordedError(phrase("bot.mute.no_duration"))
    try:
        return parse_duration(span)
    except ValueError:
        raise WordedError(phrase("bot.mute.bad_duration", text=shorten(span, 60))) from None
