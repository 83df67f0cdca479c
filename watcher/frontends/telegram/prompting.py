"""The owner's text: plain, as a reply, after /send or after /queue."""

import difflib
from collections.abc import Awaitable, Callable
from functools import partial

from detectors import State
from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.config.prompts import vetted
from watcher.frontends.telegram import questions
from watcher.frontends.telegram.agent_choice import ask, candidates, choose, known_names, readings
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.frontends.telegram.status import DISMISS, SHOW_SCREEN, incident_to_dismiss
from watcher.operations import agents, queue, screens
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.queue import SendMode, SendStatus
from watcher.wording import WordedError, text_of

SOURCE = "telegram"

_Submit = Callable[[str, AgentStatus], Awaitable[BotMessage]]


async def plain(interaction: Interaction, text: str) -> list[BotMessage]:
    return await _to(interaction, "", text, await _sender(interaction))


async def send(interaction: Interaction, argument: str) -> list[BotMessage]:
    return await _addressed(interaction, argument, await _sender(interaction))


async def store(interaction: Interaction, argument: str) -> list[BotMessage]:
    return await _addressed(interaction, argument, partial(_submit, interaction.client, SendMode.QUEUE))


async def _sender(interaction: Interaction) -> _Submit:
    """Text that may be an answer to a dialog is never queued: by its turn, it would answer something else."""
    answers_dialog = interaction.about is None or any(about.dialog for about in interaction.about)
    # Noted now, because a dialog may close while the owner is choosing an agent.
    everyone = await interaction.client.run(agents.list_agents())
    asking = {agent.id: agent.incident for agent in everyone if agent.state is State.NEEDS_INPUT}

    async def submit(text: str, agent: AgentStatus) -> BotMessage:
        if agent.id in asking and (answered := await questions.reply(interaction, agent, asking[agent.id], text)):
            return answered
        mode = SendMode.NOW if answers_dialog or agent.id in asking else SendMode.SEND
        return await _submit(interaction.client, mode, text, agent)

    return submit


async def _addressed(interaction: Interaction, argument: str, submit: _Submit) -> list[BotMessage]:
    possible = readings(argument, await known_names(interaction.client, argument))
    name, text = possible[0] if possible else ("", argument)
    if not text:
        raise WordedError(phrase("bot.no_text"))
    if len(possible) > 1:
        return await _to_one_of(interaction, possible, submit)
    if name or text.startswith("/"):
        return await _to(interaction, name, text, submit)
    return [await _confirm(interaction, text, submit)]


async def _to(interaction: Interaction, name: str, text: str, submit: _Submit) -> list[BotMessage]:
    vetted(interaction.config, text)
    return await choose(interaction, name, phrase("bot_which.prompt"), partial(submit, text))


async def _to_one_of(interaction: Interaction, possible: list[tuple[str, str]], submit: _Submit) -> list[BotMessage]:
    """With agents called "fix" and "fix login", only the owner knows where the name ends in "fix login now"."""
    meant: dict[int, tuple[AgentStatus, str]] = {}
    for name, text in possible:
        for agent in await candidates(interaction, name):
            meant.setdefault(agent.id, (agent, text))
    if len(meant) == 1:
        return await _to(interaction, *possible[0], submit)
    question = BotMessage(phrase("bot.several_names", names=", ".join(repr(name) for name, _ in possible)))
    found = [agent for agent, _ in meant.values()]
    return [ask(interaction, found, question, lambda agent: submit(meant[agent.id][1], agent))]


async def _confirm(interaction: Interaction, text: str, submit: _Submit) -> BotMessage:
    """The first word names no agent. It may be a mistyped name or the start of the prompt, and only the owner knows."""
    word, *rest = text.split(maxsplit=1)
    names = {name.lower(): name for name in await known_names(interaction.client, word)}
    if alike := difflib.get_close_matches(word[:100].lower(), names, cutoff=0.7):
        meant = [agent for name in alike for agent in await candidates(interaction, names[name])]
        found = list({agent.id: agent for agent in meant}.values())
        text, question = "".join(rest), phrase("bot.mistyped_name", name=shorten(word, 40))
    else:
        found, question = await candidates(interaction), phrase("bot.no_name", name=shorten(word, 40))
    try:
        vetted(interaction.config, text)
    except UserError as error:
        raise WordedError(phrase("bot.no_name_and_unfit", name=shorten(word, 40), reason=text_of(error))) from None
    return ask(interaction, found, BotMessage(question, quote=shorten(text, 300)), partial(submit, text))


async def _submit(client: Client, mode: SendMode, text: str, agent: AgentStatus) -> BotMessage:
    result = await client.run(queue.send(agent.id, text, SOURCE, mode, wants_answer=True))
    if result.dialog_open:
        return await _refusal_for_dialog(client, agent, result.text)
    if result.status is SendStatus.REFUSED and mode is SendMode.NOW and not agent.lost:
        with_hint = joined("\n", result.text, phrase("bot.queue_instead", name=agent.name))
        return BotMessage(with_hint, buttons=(SHOW_SCREEN,), about=AgentReference(agent.id, dialog=True))
    buttons = (SHOW_SCREEN,) if result.status is SendStatus.UNSURE else ()
    return BotMessage(result.text, buttons=buttons, about=AgentReference(agent.id))


async def _refusal_for_dialog(client: Client, agent: AgentStatus, refusal: Text) -> BotMessage:
    """It lists what the owner can do instead."""
    look = await client.run(screens.look(agent.id))
    incident = await incident_to_dismiss(client, agent, look) if look else None
    dismiss = None if incident is None else phrase("bot.dialog.dismiss")
    return BotMessage(
        joined("\n", refusal, dismiss, phrase("bot.dialog.queue", name=agent.name), phrase("bot.dialog.attach")),
        quote=look.evidence if look else "",
        command=agent.attach,
        buttons=(SHOW_SCREEN,) if incident is None else (SHOW_SCREEN, DISMISS),
        about=AgentReference(agent.id, incident, dialog=True),
    )
