"""The agents of tmux servers that nobody watches any more. No watcher is left to see them go."""

import time
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from detectors import State
from watcher.common.phrases import phrase
from watcher.common.times import DAY
from watcher.policy.memory import Process
from watcher.store import agents, problems, watchers
from watcher.store.agents import Agent
from watcher.store.database import Database


def still_worth_showing(
    db: Database, stored: Iterable[Agent], with_prompts: Container[int], *, however_old: bool
) -> Iterator[Agent]:
    """Watched agents, and for a while the others: as last seen while their server runs, and then as gone."""
    now = time.time()
    last_seen = {socket: beat.swept_at for socket, beat in watchers.heartbeats(db).items() if not beat.running}
    for agent in stored:
        if agent.socket not in last_seen:
            yield agent
            continue
        since, kept_for = last_seen[agent.socket], agent.kept_for(has_prompts=agent.id in with_prompts)
        if not _server_has_ended(agent):
            if however_old or now - since < max(kept_for, DAY):
                yield agent
        elif now - since < kept_for:
            gone = replace(agent.memory, state=State.GONE, since=since, why=phrase("why.server_ended"), due_at=None)
            yield replace(agent, memory=replace(gone, attention=None, process=Process()))


def forget(db: Database, own_socket: str, before: float) -> None:
    """Servers that were last watched before that moment, and have ended."""
    for socket, beat in watchers.heartbeats(db).items():
        if socket == own_socket or beat.swept_at >= before or beat.running:
            continue
        left = agents.load(db, socket)
        if all(map(_server_has_ended, left)):
            for agent in left:
                agents.forget(db, agent.id)
            watchers.forget(db, socket)
            problems.clear_all(db, socket)


def _server_has_ended(agent: Agent) -> bool:
    pid, started_at = agent.server.split("/")
    return watchers.ended_or_replaced(int(pid), int(started_at))
