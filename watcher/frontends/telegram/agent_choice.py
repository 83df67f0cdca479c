"""Which agent the owner means: the one named, the one replied to, the only one, or the one whose button is pressed."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from watcher.common.labels import with_session
from watcher.common.phrases import Text, joined, phrase
from watcher.frontends.telegram.buttons import ButtonAction
from watcher.frontends.telegram.interaction import Interaction
from watcher.frontends.telegram.replier import BotMessage
from watcher.operations import agents
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.wording import WordedError, say

ForAgent = Callable[[AgentStatus], Awaitable[BotMessage | list[BotMessage]]]

PASSED = joined(" ", phrase("reply.not_done", reason=phrase("refusal.passed")), phrase("bot.see_status"))
MOST_BUTTONS = 40
_MOST_APART = 10
"""Telegram takes about a message a second, and every later answer waits behind them."""
_NAMES_IN_A_MESSAGE = 70


@dataclass(frozen=True)
class AgentReply(BotMessage):
    """Its text is an agent's name and this outcome, so many agents can share one."""

    name: str = ""
    outcome: Text = ""


async def named_or_all(client: Client, name: str) -> list[AgentStatus]:
    return await client.run(agents.matching(name) if name else agents.list_agents())


async def known_names(client: Client, text: str) -> list[str]:
    return await client.run(agents.names(text))


def readings(text: str, names: Iterable[str]) -> list[tuple[str, str]]:
    """Each name that the text starts with, and the rest, longest name first. A name may hold spaces."""
    fitting = (name for name in names if text.startswith(name) and not text[len(name) :][:1].strip())
    return [(name, text[len(name) :].strip()) for name in sorted(fitting, key=len, reverse=True)]


def split_name(text: str, names: Iterable[str]) -> tuple[str, str]:
    """The longest name that the text starts with, or nothing, and the rest."""
    return next(iter(readings(text, names)), ("", text.strip()))


async def candidates(interaction: Interaction, name: str = "") -> list[AgentStatus]:
    found = await named_or_all(interaction.client, name)
    if name:
        return agents.present(found)
    if interaction.about:
        ids = {about.agent_id for about in interaction.about}
        if replied_to := [each for each in found if each.id in ids]:
            return replied_to
        raise WordedError(phrase("refusal.not_watched"))
    if not found:
        raise WordedError(phrase("bot.no_agents"))
    return found


async def choose(
    interaction: Interaction, name: str, question: Text, act: ForAgent, *, or_all: bool = False
) -> list[BotMessage]:
    """Act at once if there is no doubt, and else ask."""
    found = await candidates(interaction, name)
    if interaction.about is None and not name:
        question = joined(" ", phrase("bot.unknown_message"), question)
    elif len(found) == 1:
        return await _act_on_each(act, found)
    return [ask(interaction, found, BotMessage(question), act, or_all=or_all)]


async def choose_incident(
    interaction: Interaction, question: Text, act: Callable[[AgentStatus, int], Awaitable[BotMessage]]
) -> list[BotMessage]:
    """Act on the stop or dialog that the message showed. With none, the watcher would act on whatever is open now."""
    about = interaction.about or ()
    incidents = {each.agent_id: each.incident for each in about if each.incident is not None and not each.passed}
    if not incidents:
        return [BotMessage(PASSED, about=about[0] if len(about) == 1 else None)]
    still_open = replace(interaction, about=[each for each in about if each.agent_id in incidents])
    return await choose(still_open, "", question, lambda agent: act(agent, incidents[agent.id]), or_all=True)


def ask(
    interaction: Interaction, found: Sequence[AgentStatus], question: BotMessage, act: ForAgent, *, or_all: bool = False
) -> BotMessage:
    async def act_on(chosen: Sequence[AgentStatus]) -> list[BotMessage]:
        fresh = [await interaction.client.run(agents.by_id(agent.id)) for agent in chosen]
        return await _act_on_each(act, fresh)

    shown = found[:MOST_BUTTONS]
    options: list[tuple[Text, ButtonAction]] = [
        (label, partial(act_on, [agent])) for label, agent in zip(labels(shown), shown, strict=True)
    ]
    if or_all and len(found) > 1:
        options.append((phrase("bot.all_agents"), partial(act_on, found)))
    more = phrase("bot.more_agents", n=len(found) - len(shown)) if len(found) > len(shown) else None
    return replace(question, text=joined("\n", question.text, more), buttons=interaction.buttons.make(options))


async def _act_on_each(act: ForAgent, chosen: Sequence[AgentStatus]) -> list[BotMessage]:
    results = await asyncio.gather(*map(act, chosen))
    messages = [message for each in results for message in (each if isinstance(each, list) else [each])]
    return _by_outcome(messages) if len(messages) > _MOST_APART else messages


def _by_outcome(messages: Sequence[BotMessage]) -> list[BotMessage]:
    alike, merged = defaultdict(list), []
    for message in messages:
        if isinstance(message, AgentReply):
            alike[say(message.outcome)].append(message)
        else:
            merged.append(message)
    for outcome, replies in alike.items():
        for start in range(0, len(replies), _NAMES_IN_A_MESSAGE):
            some = replies[start : start + _NAMES_IN_A_MESSAGE]
            names = ", ".join(_fitted(each.name) for each in some)
            merged.append(BotMessage(joined(": ", names, outcome)) if len(some) > 1 else some[0])
    return merged


def labels(found: Sequence[AgentStatus]) -> list[str]:
    return [with_session(_fitted(agent.name), _fitted(agent.session)) + server for agent, server in with_servers(found)]


def with_servers(found: Sequence[AgentStatus]) -> list[tuple[AgentStatus, str]]:
    """Agents on different tmux servers can have one name. Those come with their server's, to put after it."""
    servers = Counter(name for name, _ in {(each.name, each.socket) for each in found})
    return [(each, f" ({PurePath(each.socket).name})" if servers[each.name] > 1 else "") for each in found]


def _fitted(name: str) -> str:
    """The end stays, since a number there may be all that tells two names apart."""
    return name if len(name) <= 40 else f"{name[:31]}…{name[-8:]}"
