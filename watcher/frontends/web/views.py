"""What the page is told, as plain data. Nothing in a view moves with the clock, so a still one is not sent again."""

import time
from dataclasses import asdict
from pathlib import Path

from watcher.common.text import shorten
from watcher.common.times import DAY, MINUTE
from watcher.context import Context
from watcher.frontends.web.text import styled_rows
from watcher.operations import health, history, jobs, queue
from watcher.operations.screens import Snapshot
from watcher.policy.actions import PromptStatus
from watcher.store import events
from watcher.store.statuses import AgentStatus
from watcher.wording import say

View = dict[str, object]

_EVENTS_PER_AGENT = 12
_RUNS_PER_JOB = 5
_QUOTE_LENGTH = 400
_ANSWER_LENGTH = 4000


def overview(context: Context, statuses: list[AgentStatus]) -> View:
    return {"agents": [_agent(context, status) for status in statuses], "warnings": health.health(context).warnings}


def _agent(context: Context, status: AgentStatus) -> View:
    waiting = queue.waiting(context, status) if status.queued else []
    return asdict(status) | {
        "why": say(status.why),
        "cwd": _from_home(status.cwd),
        "queue": [
            {
                "id": each.id,
                "text": shorten(each.text, _QUOTE_LENGTH),
                "source": each.source,
                "status": _standing(each.status, is_held=each.id in status.held_prompts),
            }
            for each in waiting
        ],
    }


def _standing(status: PromptStatus, *, is_held: bool) -> str:
    """One in doubt is held too, but the page must tell it from the rest."""
    return "held" if is_held and status is not PromptStatus.UNSURE else status


def _from_home(folder: str) -> str:
    path = Path(folder)
    return str("~" / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else folder


def past_day(context: Context, statuses: list[AgentStatus]) -> View:
    """A span that still lasts has no end."""
    now = time.time()
    since = (now - DAY) // (10 * MINUTE) * (10 * MINUTE)
    timeline, entries = events.timeline(context.db, since, time.time()), history.entries(context, since)
    return {
        str(status.id): {
            "spans": [
                (span.state, round(span.start), None if span.end >= now else round(span.end))
                for span in timeline.get(status.id, ())
            ],
            "events": [
                {"at": entry.at, "kind": entry.kind, "detail": shorten(say(entry.detail), _QUOTE_LENGTH)}
                for entry in [entry for entry in entries if entry.agent_id == status.id][-_EVENTS_PER_AGENT:]
            ],
        }
        for status in statuses
    }


def scheduled(context: Context) -> View:
    window = jobs.usage_window(context)
    return {
        "window": asdict(window) if window else None,
        "jobs": [
            asdict(job) | {"runs": [_run(run) for run in jobs.list_runs(context, job.name, _RUNS_PER_JOB)]}
            for job in jobs.list_jobs(context)
        ],
    }


def _run(run: jobs.JobRun) -> View:
    answer = run.answer if len(run.answer) <= _ANSWER_LENGTH else run.answer[:_ANSWER_LENGTH] + "…"
    return asdict(run) | {"answer": answer}


def screen(agent_id: int, snapshot: Snapshot) -> View:
    columns, lines = map(int, snapshot.pane.size.split("x"))
    return {"agent": agent_id, "columns": columns, "lines": lines, "rows": styled_rows(snapshot.capture)}


def no_screen(agent_id: int, reason: str) -> View:
    return {"agent": agent_id, "rows": [], "missing": reason}
