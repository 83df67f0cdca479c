"""/quota, and the button on the reserve's alert."""

from watcher.common.phrases import Text, joined, phrase
from watcher.frontends.telegram.agent_choice import choose_incident
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import queue, quota
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client


async def quota_command(interaction: Interaction, _: str) -> list[BotMessage]:
    return [BotMessage(joined("\n\n", *(await blocks(interaction.client) or [phrase("quota.unknown")])))]


async def blocks(client: Client) -> list[Text]:
    return [joined("\n", each.headline, *each.details) for each in await client.run(quota.windows())]


async def use_reserve(interaction: Interaction, _: str) -> list[BotMessage]:
    """For the prompt that the alert quoted, so that a second press sends no other."""

    async def act(agent: AgentStatus, incident: int) -> BotMessage:
        prompt_id = await interaction.client.run(quota.alerted_prompt(agent.id, incident))
        result = await interaction.client.run(queue.use_reserve(prompt_id).on(agent.via))
        return BotMessage(result.text, about=AgentReference(agent.id))

    return await choose_incident(interaction, phrase("bot_which.prompt"), act)
