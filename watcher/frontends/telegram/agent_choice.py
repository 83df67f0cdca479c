"""Which agent the owner means: the one named, the one replied to, the only one, or the one whose button is pressed."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from detectors import State
from watcher.common.errors import UserError
from watcher.common.text import shorten
from watcher.context import Context
from watcher.frontends.telegram.buttons import ButtonAction, PendingButtons
from watcher.frontends.telegram.message_index import AgentReference
from watcher.frontends.telegram.replier import BotMessage
from watcher.store import statuses as agents
from watcher.store.statuses import AgentStatus

ForAgent = Callable[[AgentStatus], Awaitable[BotMessage]]

_MOST_BUTTONS = 40


@dataclass(frozen=True)
class Interaction:
    """One command, text or press, as its handler sees it."""

    context: Context
    buttons: PendingButtons
    about: Sequence[AgentReference] | None = ()
    """What the message that it answers is about. None if it answers one of which nothing is known."""


def known_names(context: Context) -> set[str]:
    everyone = agents.list_agents(context.db, context.socket)
    return {name for each in everyone for name in (each.session, each.pane, f"{each.session}:{each.pane}")}


def split_name(text: str, names: Iterable[str]) -> tuple[str, str]:
    """The name that the text starts with, or nothing, and the rest. A name may hold spaces."""
    fitting = (name for name in names if text.startswith(name) and not text[len(name) :][:1].strip())
    name = max(fitting, key=len, default="")
    return name, text[len(name) :].strip()


def candidates(interaction: Interaction, name: str = "") -> list[AgentStatus]:
    if name:
        found = agents.matching(interaction.context.db, name, interaction.context.socket)
        return [each for each in found if each.state is not State.GONE] or found
    everyone = agents.list_agents(interaction.context.db, interaction.context.socket)
    if interaction.about:
        ids = {about.agent_id for about in interaction.about}
        if found := [each for each in everyone if each.id in ids]:
            return found
        raise UserError("that agent is no longer watched")
    if not everyone:
        raise UserError("no agent is being watched")
    return everyone


async def choose(
    interaction: Interaction, name: str, question: str, act: ForAgent, *, or_all: bool = False
) -> list[BotMessage]:
    """Act at once if there is no doubt, and else ask."""
    found = candidates(interaction, name)
    if interaction.about is None and not name:
        question = f"That message is not about an agent on this machine, as far as is known. {question}"
    elif len(found) == 1:
        return [await act(found[0])]
    return [ask(interaction, found, BotMessage(question), act, or_all=or_all)]


def ask(
    interaction: Interaction, found: Sequence[AgentStatus], question: BotMessage, act: ForAgent, *, or_all: bool = False
) -> BotMessage:
    async def act_on(chosen: Sequence[AgentStatus]) -> list[BotMessage]:
        fresh = [agents.by_id(interaction.context.db, agent.id) for agent in chosen]
        return list(await asyncio.gather(*map(act, fresh)))

    shown = found[:_MOST_BUTTONS]
    options: list[tuple[str, ButtonAction]] = [
        (label, partial(act_on, [agent])) for label, agent in zip(labels(shown), shown, strict=True)
    ]
    if or_all and len(found) > 1:
        options.append(("All of them", partial(act_on, found)))
    more = f"\nFor one of the other {len(found) - len(shown)}, give its name." if len(found) > len(shown) else ""
    return replace(question, text=question.text + more, buttons=interaction.buttons.make(options))


def labels(found: Sequence[AgentStatus]) -> list[str]:
    """Agents on different tmux servers can have one name."""
    uses = Counter(agent.name for agent in found)
    return [
        shorten(agent.name, 40) + (f" ({PurePath(agent.socket).name})" if uses[agent.name] > 1 else "")
        for agent in found
    ]
