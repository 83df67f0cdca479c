"""Whose quota an agent uses: that of its config folder."""

import os

from watcher.observe.processes import AgentProcess
from watcher.observe.records import codex_home
from watcher.observe.records.conversation import Conversation
from watcher.observe.records.session_files import variables_of
from watcher.policy.quota import Account
from watcher.store import usage_feed

_ROLLOUT_DEPTH = 4  # sessions/YYYY/MM/DD


def account_of(agent: AgentProcess, records: Conversation | None) -> Account | None:
    """Its records tell best, since the process that we follow may be a wrapper that sets the folder."""
    kind = agent.detector.name
    if kind == "claude":
        folder = records.file.parent.parent if records and records.file else None
        return Account(kind, os.path.realpath(folder or usage_feed.account_of(variables_of(agent.process))))
    if kind == "codex":
        folders = records.transcript.parents[_ROLLOUT_DEPTH:] if records and records.transcript else ()
        return Account(
            kind, os.path.realpath(folders[0] if folders else codex_home.home_of(variables_of(agent.process)))
        )
    return None
