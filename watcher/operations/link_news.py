"""What a host has to tell its hub: whatever differs from what this link has told already."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from watcher.common.errors import UserError
from watcher.common.times import MINUTE
from watcher.context import Context
from watcher.hosts.protocol import AgentChanged, Alerted, News, QueueChanged, UpToDate
from watcher.hosts.rewriting import leaving
from watcher.operations import health, quota
from watcher.policy import quota_lines
from watcher.policy.prompts import MAX_LENGTH
from watcher.store import hubs, prompts, statuses
from watcher.store.hosts import HostWindow, Overview
from watcher.store.prompts import Prompt
from watcher.store.statuses import AgentStatus


class NewsFeed:
    def __init__(self, context: Context, hub: str) -> None:
        self.hub = hub
        self._context = context
        self._statuses: dict[int, AgentStatus] = {}
        self._queues: dict[int, list[Prompt]] = {}
        self._overview: object = None
        self._alerts: set[tuple[str, bool]] = set()

    def news(self) -> Iterator[News]:
        """Alerts come last, so that the hub knows the agent that a button is pressed for. They are read first."""
        alerts = {(each.id, bool(each.outcome)): each for each in hubs.waiting(self._context.db, self.hub)}
        yield from self._changes()
        yield from (
            Alerted(forwarded=leaving(each, MAX_LENGTH)) for key, each in alerts.items() if key not in self._alerts
        )
        self._alerts = set(alerts)

    def _changes(self) -> Iterator[News]:
        listed = {each.id: each for each in statuses.list_agents(self._context.db)}
        queues = defaultdict(list)
        for prompt in prompts.waiting(self._context.db):
            queues[prompt.agent_id].append(prompt)
        changes: list[News] = [
            *(
                AgentChanged(status=leaving(each, MAX_LENGTH))
                for each in listed.values()
                if each != self._statuses.get(each.id)
            ),
            *(
                QueueChanged(agent_id=each, prompts=tuple(queues[each]))
                for each in listed
                if queues[each] != self._queues.get(each, [])
            ),
        ]
        left, overview = tuple(self._statuses.keys() - listed.keys()), self._read_overview()
        if changes or left or _gist(overview) != self._overview:
            yield from (*changes, UpToDate(overview=leaving(overview, MAX_LENGTH), left=left))
        self._statuses, self._queues, self._overview = listed, {each: queues[each] for each in listed}, _gist(overview)

    def _read_overview(self) -> Overview:
        context, reserve = self._context, 0.0
        with suppress(UserError):  # the watcher reports a broken config
            if edited := context.live_config.edited():
                context.live_config.adopt(edited)
            reserve = context.config.quota.reserve
        state = health.of_watchers(context)
        windows = tuple(HostWindow(each, quota_lines.whose(each.account)) for each in quota.open_windows(context))
        warnings = tuple(each.text for each in state.warnings if state.running)
        return Overview(state.running, warnings, windows, reserve, state.stalled)


def _gist(overview: Overview) -> object:
    """A window's rate moves with the clock, which is no news."""
    windows = (each.window for each in overview.windows)
    steady = [replace(each, rate=None, runs_out_at=each.runs_out_at and each.runs_out_at // MINUTE) for each in windows]
    return replace(overview, windows=()), steady
