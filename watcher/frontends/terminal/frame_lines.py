"""What the frame around the tabs says: the count of agents, and the list of all keys."""

from collections.abc import Sequence

from textual.content import Content

from watcher.common.phrases import phrase
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.text import ACCENT, BAD, QUIET, cell, dotted, lines, words
from watcher.operations.agents import AgentStatus


def counts(agents: Sequence[AgentStatus]) -> Content:
    waiting = sum(agent.needs_user for agent in agents)
    count = words(phrase("page.agents.count", n=len(agents)), QUIET) if agents else None
    return dotted(count, words(phrase("page.agents.waiting", n=waiting), f"bold {BAD}") if waiting else None)


def all_keys(keys: Sequence[Key], *, on_agents_tab: bool) -> Content:
    by_cap = {key.cap: key for key in reversed(keys) if key.label}
    rows = (cell(words(cap, f"bold {ACCENT}"), 10) + words(key.label) for cap, key in reversed(by_cap.items()))
    unread = words(phrase("terminal.help.unread"), QUIET) if on_agents_tab else None
    return lines(lines(*rows), lines(unread, words(phrase("page.promise"), QUIET)), between="\n\n")
