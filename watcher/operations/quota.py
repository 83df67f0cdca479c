"""The quota gauge. It needs no watcher."""

import time
from dataclasses import dataclass, field, replace

from watcher.common.labels import host_name
from watcher.common.phrases import Text, joined, phrase
from watcher.context import Context
from watcher.jobs.windows import UsageWindow
from watcher.observe import quota as sources
from watcher.operations.calls import operation
from watcher.policy import quota, quota_lines
from watcher.policy.quota import Source, Window
from watcher.store import agents
from watcher.store.agents import Agent
from watcher.wording import WordedError


@dataclass(frozen=True)
class QuotaWindow:
    agent: str
    account: str
    """The agent's config folder."""
    window: str
    """`five_hour`, `seven_day`, `seven_day_opus` and the like."""
    used_percent: float | None
    """None if only its reset is known."""
    resets_at: float
    seen_at: float
    source: Source
    runs_out_at: float | None
    """At the present rate, if that is before the reset."""
    in_reserve: bool
    """No more is left than the reserve, so queued prompts and jobs that it covers wait."""

    # The same in words.
    whose: Text
    """The agent, with the folder unless that is the default one."""
    name: Text
    """Such as "5-hour window"."""
    share: Text
    """A clause: its name and its share."""
    notes: tuple[Text, ...]
    """Sentences: its rate, the reserve, and its source and age."""
    host: str = field(default_factory=host_name)

    @property
    def headline(self) -> Text:
        return joined(" ", self.whose, self.share)

    @property
    def details(self) -> tuple[Text, ...]:
        return phrase("reset.coming", at=self.resets_at), *self.notes


@operation
async def windows(context: Context) -> list[QuotaWindow]:
    """Those that have not reset yet, by account, the shortest first."""
    now = time.time()
    here = [
        _described(each, quota_lines.whose(each.account), context.config.quota.reserve, now)
        for each in open_windows(context)
    ]
    return here + [
        replace(
            _described(each.window, f"{name}/{each.whose}", host.overview.reserve, now),
            host=name,
        )
        for name, host in context.hosts.items()
        for each in host.overview.windows
        if each.window.resets_at > now
    ]


@operation
async def usage_window(context: Context) -> UsageWindow | None:
    """Claude's five-hour window, if one is known to be open."""
    from watcher.jobs.usage import window_open_at

    return window_open_at(context, None, time.time())


@operation
async def alerted_prompt(context: Context, agent_id: int, incident: int) -> int:
    """The id of the prompt that the reserve's alert quoted."""
    agent = agents.get(context.db, agent_id)
    if not (agent and (reserved := agent.memory.reserve) and reserved.incident == incident):
        raise WordedError(phrase("refusal.passed"))
    return reserved.prompt_id


def reserve_reason(context: Context, agent: Agent) -> Text:
    """Why its queued prompts wait for a reset. Empty if they do not."""
    reserve = context.config.quota.reserve
    if not (reserve and agent.account):
        return ""
    window = quota.reserve_window(open_windows(context), agent.account, reserve)
    return quota_lines.reserve_reason(window) if window else ""


def open_windows(context: Context) -> list[Window]:
    """This machine's."""
    accounts = filter(None, (agent.account for agent in agents.load(context.db)))
    return quota.windows(sources.samples(context.db, accounts), time.time())


def _described(window: Window, whose: Text, reserve: float, now: float) -> QuotaWindow:
    in_reserve = window.is_in_reserve(reserve)
    kept = phrase("quota.in_reserve", reserve=reserve) if in_reserve and window.share < 100 else None
    return QuotaWindow(
        window.account.agent,
        window.account.folder,
        window.window,
        window.used_percent,
        window.resets_at,
        window.seen_at,
        window.source,
        window.runs_out_at,
        in_reserve,
        whose,
        window.name,
        quota_lines.share(window),
        tuple(filter(None, (quota_lines.pace(window), kept, quota_lines.seen(window, now)))),
    )
