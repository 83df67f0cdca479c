"""Sending an alert, muting, and finding what a delivered message was about."""

import time
from dataclasses import dataclass

from watcher.alerts.names import TELEGRAM, migration_note
from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.context import Context
from watcher.operations.agents import AgentStatus, AmbiguousAgentError, find_group
from watcher.operations.calls import operation
from watcher.policy.actions import Event
from watcher.store import agents, deliveries, hosts, lookup, watchers


@dataclass(frozen=True)
class Mute:
    name: str
    """An agent's, a session's or a job's, or `HOST/*`. Empty for all of them."""
    until: float

    @property
    def text(self) -> Text:
        if self.name:
            return phrase("muted.session", session=self.name, until=self.until)
        return phrase("muted.everything", until=self.until)


@dataclass(frozen=True)
class AlertedAgent:
    """One agent that a delivered message is about."""

    agent_id: int
    event: Event
    incident: int | None
    passed: bool
    at: float


@operation
async def alert_about_watcher(context: Context, headline: Text, detail: Text) -> None:
    deliveries.notify(context.db, Event.WATCHER, "", headline, detail)


@operation
async def mute(context: Context, name: str | None, seconds: float) -> None:
    """Alerts wait until the mute ends, and then what still matters is sent. Zero seconds ends it.

    One agent is muted by its id, so that the mute outlasts a change of its name.
    """
    if name is None and not seconds:
        deliveries.unmute_all(context.db)
        return
    whom: set[str | int] = {name or deliveries.EVERY_SESSION}
    if name and (found := await _named(context, name)):
        is_job = any(job.name == name for job in context.config.jobs)
        session = lookup.on_this_machine(name) or name
        if via := "" if is_job else found[0].via:
            session = f"{via}/{name.removeprefix(f'{via}/')}"
        others = {each.id for each in found if session != (f"{each.via}/" if each.via else "") + each.session}
        # Ending a mute ends both kinds: an agent that is alone in its session may have been muted by another name.
        whom = set() if seconds and not is_job and len(others) == len(found) else {session}
        whom |= others if seconds else {agent.id for agent in found}
    elif name in context.hosts:
        whom = {f"{name}/*"}
    for each in whom:
        deliveries.mute(context.db, each, time.time() + seconds)


async def _named(context: Context, name: str) -> list[AgentStatus]:
    try:
        return await find_group(context, name)
    except AmbiguousAgentError:
        raise
    except UserError:  # a job, or a session that has gone
        return []


@operation
async def mutes(context: Context) -> list[Mute]:
    found = []
    for whom, until in deliveries.mutes(context.db, time.time()).items():
        if isinstance(whom, str):
            found.append(Mute(whom, until))
        elif agent := agents.get(context.db, whom):
            found.append(Mute(agent.name, until))
        else:
            found += [Mute(each.name, until) for each in hosts.agents_of(context.db, context.hosts.values(), whom)]
    return found


@operation
async def agents_in_message(context: Context, telegram_message_id: int) -> list[AlertedAgent]:
    found = deliveries.in_message(context.db, TELEGRAM, str(telegram_message_id))
    return [
        AlertedAgent(each.alert.agent_id, each.alert.event, each.alert.incident, bool(each.outcome), each.alert.at)
        for each in found
        if each.alert.agent_id is not None
    ]


@operation
async def telegram_chat(context: Context) -> str:
    """The configured chat, or the supergroup that it has become."""
    configured = context.config.telegram.chat_id
    return watchers.read_note(context.db, migration_note(configured)) or configured


@operation
async def follow_telegram_chat(context: Context, new_chat_id: str) -> None:
    """Telegram has made the configured group a supergroup, with this id."""
    watchers.write_note(context.db, migration_note(context.config.telegram.chat_id), new_chat_id)
