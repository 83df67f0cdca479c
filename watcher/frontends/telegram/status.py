"""/status and /screen."""

import time
from collections.abc import Iterable

from detectors import Blocker, Escape
from notifiers import Button
from watcher.common.text import shorten
from watcher.context import Context
from watcher.frontends.telegram.agent_choice import Interaction, choose, labels
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import alerts, control, health, screens
from watcher.operations.screens import PaneReading
from watcher.policy.actions import Choice
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus
from watcher.wording.times import format_duration, format_moment

SHOW_SCREEN = Button("Show screen", Choice.SCREEN)
DISMISS = Button("Dismiss", Choice.DISMISS)
_PAGE = 3500


async def status(interaction: Interaction, name: str) -> list[BotMessage]:
    context = interaction.context
    found = (
        agents.matching(context.db, name, context.socket) if name else agents.list_agents(context.db, context.socket)
    )
    blocks = [_describe(label, agent) for label, agent in zip(labels(found), found, strict=True)]
    warnings = [f"⚠ {warning}" for warning in health.health(context).warnings]
    about = AgentReference(found[0].id, dialog=found[0].needs_user) if len(found) == 1 else None
    blocks = blocks or [agents.NONE_YET]
    return [BotMessage(page, about=about) for page in _pages([*blocks, *alerts.mute_lines(context), *warnings])]


def _describe(label: str, agent: AgentStatus) -> str:
    now = time.time()
    reset = f"; reset at {format_moment(agent.reset_at, now)}" if agent.reset_at else ""
    head = f"{label} ({agent.agent}): {agent.state} for {format_duration(now - agent.since)}"
    return f"{head}\n{shorten(agent.outlook(now), 400)}{reset}"


def _pages(blocks: Iterable[str]) -> list[str]:
    pages: list[str] = []
    for block in blocks:
        if pages and len(pages[-1]) + len(block) < _PAGE:
            pages[-1] += f"\n\n{block}"
        else:
            pages.append(block)
    return pages


async def screen(interaction: Interaction, name: str) -> list[BotMessage]:
    return await choose(interaction, name, "Whose screen?", lambda agent: screen_of(interaction.context, agent))


async def screen_of(context: Context, agent: AgentStatus) -> BotMessage:
    look = await screens.look(context, agent)
    if look is None:
        return BotMessage(f"The pane of {agent.name} has gone.", about=AgentReference(agent.id))
    about = await about_screen(context, agent, look)
    return BotMessage(
        title=f"{agent.name}: {look.reading.state}",
        quote=look.excerpt() or "(the screen is empty)",
        command=agent.attach if about.dialog else "",
        buttons=() if about.incident is None else (DISMISS,),
        about=about,
    )


async def about_screen(context: Context, agent: AgentStatus, look: PaneReading) -> AgentReference:
    """It has an incident only if the screen shows a dialog that can be dismissed."""
    reading = look.reading
    incident = await control.incident_of(context, agent, reading) if reading.escape is Escape.DECLINES else None
    return AgentReference(agent.id, incident, dialog=reading.blocker is Blocker.DIALOG)
