"""The owner's text: plain, as a reply, after /send or after /queue."""

import difflib
from collections.abc import Awaitable, Callable
from functools import partial

from detectors import State
from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.config.prompts import vetted
from watcher.context import Context
from watcher.frontends.telegram.agent_choice import Interaction, ask, candidates, choose, known_names, split_name
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.frontends.telegram.status import DISMISS, SHOW_SCREEN, about_screen
from watcher.operations import queue, screens
from watcher.operations.queue import SendMode, SendStatus
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus

SOURCE = "telegram"

_Submit = Callable[[str, AgentStatus], Awaitable[BotMessage]]


async def plain(interaction: Interaction, text: str) -> list[BotMessage]:
    return await _to(interaction, "", text, _sender(interaction))


async def send(interaction: Interaction, argument: str) -> list[BotMessage]:
    return await _addressed(interaction, argument, _sender(interaction))


async def store(interaction: Interaction, argument: str) -> list[BotMessage]:
    return await _addressed(interaction, argument, partial(_submit, interaction.context, SendMode.QUEUE))


def _sender(interaction: Interaction) -> _Submit:
    """Words that may be meant for a dialog must not wait, and meet something else later."""
    answers_dialog = interaction.about is None or any(about.dialog for about in interaction.about)
    # Noted now, because a dialog may close while the owner is choosing an agent.
    asking = {
        agent.id
        for agent in agents.list_agents(interaction.context.db, interaction.context.socket)
        if agent.state is State.NEEDS_INPUT
    }

    def submit(text: str, agent: AgentStatus) -> Awaitable[BotMessage]:
        mode = SendMode.NOW if answers_dialog or agent.id in asking else SendMode.SEND
        return _submit(interaction.context, mode, text, agent)

    return submit


async def _addressed(interaction: Interaction, argument: str, submit: _Submit) -> list[BotMessage]:
    name, text = split_name(argument, known_names(interaction.context))
    if not text:
        raise UserError("there is no text; write /send SESSION TEXT")
    if name or text.startswith("/"):
        return await _to(interaction, name, text, submit)
    return [_confirm(interaction, text, submit)]


async def _to(interaction: Interaction, name: str, text: str, submit: _Submit) -> list[BotMessage]:
    vetted(interaction.context.config, text)
    return await choose(interaction, name, "Which agent is that for?", partial(submit, text))


def _confirm(interaction: Interaction, text: str, submit: _Submit) -> BotMessage:
    """The first word names no agent. It may be a mistyped name or the start of the prompt, and only the owner knows."""
    word, *rest = text.split(maxsplit=1)
    names = {name.lower(): name for name in known_names(interaction.context)}
    unknown = f"No agent is called {shorten(word, 40)!r}, so nothing was sent."
    if alike := difflib.get_close_matches(word[:100].lower(), names, cutoff=0.7):
        found = list({agent.id: agent for name in alike for agent in candidates(interaction, names[name])}.values())
        text, question = "".join(rest), "If you meant one of these, press it to send this:"
    else:
        found, question = (
            candidates(interaction),
            "If that word is part of the prompt, press an agent to send all of this:",
        )
    try:
        vetted(interaction.context.config, text)
    except UserError as error:
        raise UserError(f"no agent is called {shorten(word, 40)!r}, and as for the text, {error}") from None
    return ask(interaction, found, BotMessage(f"{unknown} {question}", quote=shorten(text, 300)), partial(submit, text))


async def _submit(context: Context, mode: SendMode, text: str, agent: AgentStatus) -> BotMessage:
    result = await queue.send(context, agent, text, SOURCE, mode, wants_answer=True)
    if result.dialog_open:
        return await _refusal_for_dialog(context, agent, result.text)
    if result.status is SendStatus.REFUSED and mode is SendMode.NOW:
        hint = f"To have it wait its turn, write /queue {agent.name} TEXT."
        return BotMessage(f"{result.text}\n{hint}", buttons=(SHOW_SCREEN,), about=AgentReference(agent.id, dialog=True))
    return BotMessage(
        result.text,
        buttons=(SHOW_SCREEN,) if result.status is SendStatus.UNSURE else (),
        about=AgentReference(agent.id),
    )


async def _refusal_for_dialog(context: Context, agent: AgentStatus, refusal: str) -> BotMessage:
    look = await screens.look(context, agent)
    incident = (await about_screen(context, agent, look)).incident if look else None
    ways = [
        "• Dismiss it, which declines, and then say what to do." if incident is not None else "",
        f"• Store a prompt for later: /queue {agent.name} TEXT",
        "• Answer it in person, with the command below.",
    ]
    return BotMessage(
        "\n".join(filter(None, [refusal, *ways])),
        quote=look.reading.evidence if look else "",
        command=agent.attach,
        buttons=(SHOW_SCREEN,) if incident is None else (SHOW_SCREEN, DISMISS),
        about=AgentReference(agent.id, incident, dialog=True),
    )
