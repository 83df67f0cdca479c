"""/status and /screen."""

import time
from collections.abc import Iterable
from functools import partial

from watcher.common.phrases import Text, joined, phrase
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.frontends.telegram import quota
from watcher.frontends.telegram.agent_choice import choose, named_or_all, with_servers
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotButton, BotMessage
from watcher.operations import alerts, control, health, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.screens import ScreenExcerpt
from watcher.policy.actions import Choice
from watcher.wording import say

SHOW_SCREEN = BotButton(phrase("button.screen"), Choice.SCREEN)
DISMISS = BotButton(phrase("button.dismiss"), Choice.DISMISS)
_PAGE = 3500


async def status(interaction: Interaction, name: str) -> list[BotMessage]:
    client = interaction.client
    found = await named_or_all(client, name)
    blocks = [_describe(agent.name + server, agent) for agent, server in with_servers(found)]
    blocks = blocks or [phrase("listing.no_agents")]
    blocks += await quota.blocks(client) if not name else []
    blocks += [mute.text for mute in await client.run(alerts.mutes())]
    blocks += [joined(" ", "⚠", warning.text) for warning in (await client.run(health.health())).warnings]
    about = AgentReference(found[0].id, dialog=found[0].needs_user) if len(found) == 1 else None
    return [BotMessage(page, about=about) for page in _pages(map(say, blocks))]


def _describe(label: str, agent: AgentStatus) -> Text:
    now, state = time.time(), phrase(f"agent_state.{agent.shown_state}")
    in_session = phrase("bot.status.in_session", agent=agent.agent, session=agent.session)
    kind = agent.agent if agent.own_name == agent.session else in_session
    head = phrase("bot.status", name=label, agent=kind, state=state, age=now - agent.since)
    reset = phrase("outlook.reset", at=agent.reset_at) if agent.reset_at else None
    outlook = joined("; ", shorten(say(agent.outlook(now), now), 400), reset)
    return joined("\n", head, outlook, shorten(mask(agent.whereabouts), 400))


def _pages(blocks: Iterable[str]) -> list[str]:
    pages: list[str] = []
    for block in blocks:
        if pages and len(pages[-1]) + len(block) < _PAGE:
            pages[-1] += f"\n\n{block}"
        else:
            pages.append(block)
    return pages


async def screen(interaction: Interaction, name: str) -> list[BotMessage]:
    return await choose(interaction, name, phrase("bot_which.screen"), partial(_screen_of, interaction.client))


async def _screen_of(client: Client, agent: AgentStatus) -> BotMessage:
    look = await client.run(screens.look(agent.id))
    if look is None:
        return BotMessage(phrase("bot.pane_gone", name=agent.name), about=AgentReference(agent.id))
    incident = await incident_to_dismiss(client, agent, look)
    return BotMessage(
        title=joined(": ", agent.title, phrase(f"agent_state.{look.state}")),
        quote=look.text or phrase("bot.empty_screen"),
        command=agent.attach if look.dialog_open else "",
        buttons=() if incident is None else (DISMISS,),
        about=AgentReference(agent.id, incident, dialog=look.dialog_open),
    )


async def incident_to_dismiss(client: Client, agent: AgentStatus, look: ScreenExcerpt) -> int | None:
    """None unless the screen shows a dialog that can be dismissed."""
    return await client.run(control.incident_of(agent.id, look.evidence)) if look.can_dismiss else None
