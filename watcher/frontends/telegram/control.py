"""/pause, /resume, /stop and /mute, and the buttons on alerts."""

from dataclasses import replace
from functools import partial

from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.common.times import parse_duration
from watcher.frontends.telegram import status
from watcher.frontends.telegram.agent_choice import Interaction, choose, known_names, split_name
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import alerts, control
from watcher.policy.actions import Choice
from watcher.policy.inputs import Ask
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus

_MUTE_USAGE = "/mute 2h, /mute SESSION 2h or /mute off"
_PASSED = "Nothing was done: that has passed."
_BUTTONS: dict[str, tuple[Ask, str]] = {
    Choice.RESUME_NOW: (Ask.RESUME_NOW, "Resume which agent now?"),
    Choice.DECLINE: (Ask.DECLINE, "Which agent should not be resumed?"),
    Choice.DISMISS: (Ask.DISMISS, "Dismiss whose dialog?"),
}


async def pause(interaction: Interaction, name: str) -> list[BotMessage]:
    return await choose(interaction, name, "Pause which agent?", partial(_ask, interaction, Ask.PAUSE), or_all=True)


async def stop(interaction: Interaction, name: str) -> list[BotMessage]:
    return await choose(interaction, name, "Stop whose turn?", partial(_ask, interaction, Ask.INTERRUPT), or_all=True)


async def resume(interaction: Interaction, argument: str) -> list[BotMessage]:
    name, rest = split_name(argument, known_names(interaction.context))
    now = rest.lower() == "now"
    if rest and not now:
        agents.matching(interaction.context.db, name or rest.removesuffix(" now"), interaction.context.socket)
        raise UserError("write /resume SESSION, or /resume SESSION now")

    async def act(agent: AgentStatus) -> BotMessage:
        answer = await control.resume(interaction.context, agent, now=now)
        return BotMessage(f"{agent.name}: {answer.text}", about=AgentReference(agent.id))

    return await choose(interaction, name, "Resume which agent?", act, or_all=True)


async def _ask(interaction: Interaction, what: Ask, agent: AgentStatus, incident: int | None = None) -> BotMessage:
    answer = await control.ask(interaction.context, agent, what, incident)
    return BotMessage(f"{agent.name}: {answer.text}", about=AgentReference(agent.id))


async def press(interaction: Interaction, data: str) -> list[BotMessage]:
    if not interaction.about or (data != Choice.SCREEN and data not in _BUTTONS):
        return [BotMessage("Nothing was done: that button is too old, or belongs to another machine.")]
    if data == Choice.SCREEN:
        return await status.screen(interaction, "")
    # With no incident, the watcher would act on whatever is open now.
    incidents = {
        each.agent_id: each.incident for each in interaction.about if each.incident is not None and not each.passed
    }
    if not incidents:
        return [BotMessage(_PASSED, about=interaction.about[0] if len(interaction.about) == 1 else None)]
    what, question = _BUTTONS[data]

    async def act(agent: AgentStatus) -> BotMessage:
        if what is not Ask.DISMISS:
            return await _ask(interaction, what, agent, incidents[agent.id])
        answer = await control.dismiss(interaction.context, agent, incidents[agent.id])
        text = "Dismissed, which declines. Reply to say what it should do instead." if answer.done else answer.text
        return BotMessage(f"{agent.name}: {text}", about=AgentReference(agent.id, dialog=True))

    standing = [about for about in interaction.about if about.agent_id in incidents]
    return await choose(replace(interaction, about=standing), "", question, act, or_all=True)


async def mute(interaction: Interaction, argument: str) -> list[BotMessage]:
    context = interaction.context
    if not argument:
        return [
            BotMessage("\n".join([*(alerts.mute_lines(context) or ["Nothing is muted."]), f"Write {_MUTE_USAGE}."]))
        ]
    panes = known_names(context)
    name, span = split_name(argument, {*panes, *alerts.mutes(context), *(job.name for job in context.config.jobs)})
    session = agents.matching(context.db, name, context.socket)[0].session if name in panes else name
    seconds = _seconds(span)
    alerts.mute(context, session or None, seconds)
    head = "Muted. Resuming goes on." if seconds else f"The mute{f' of {session}' if session else ''} is over."
    return [BotMessage("\n".join([head, *alerts.mute_lines(context)]))]


def _seconds(span: str) -> float:
    if span.lower() == "off":
        return 0
    # A bare number may be a session's name, and nobody means seconds.
    if not span[-1:].isalpha():
        raise UserError(f"say for how long, as in {_MUTE_USAGE}")
    try:
        return parse_duration(span)
    except ValueError:
        problem = "starts with no watched session, and is no duration of up to a year"
        raise UserError(f"{shorten(span, 60)!r} {problem}; write {_MUTE_USAGE}") from None
