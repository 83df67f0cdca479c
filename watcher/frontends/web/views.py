"""What the page is told, as plain data and phrases. A view holds moments, not ages, so it is seldom sent again."""

import time
from collections.abc import Callable

from watcher.common.excerpts import head
from watcher.common.labels import from_home
from watcher.common.phrases import Text, phrase, scrubbed
from watcher.common.privacy import mask
from watcher.common.screen_styles import styled_rows
from watcher.common.times import DAY, MINUTE
from watcher.frontends.web.text import cleaned
from watcher.operations import health, history, jobs, projects, queue, quota, report
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client
from watcher.operations.screens import Snapshot
from watcher.policy.actions import PromptStatus

View = dict[str, object]

_EVENTS_PER_AGENT = 12
_RUNS_PER_JOB = 5
_QUOTE_LENGTH = 400
"""The feed has only the start of what is long. The page fetches the rest when it is asked for."""


async def overview(client: Client, statuses: list[AgentStatus]) -> View:
    warnings = [warning.text for warning in (await client.run(health.health())).warnings]
    return {
        "agents": [await _agent(client, status) for status in statuses],
        "warnings": warnings,
        "projects": [
            {"name": each.name, "cwd": from_home(each.cwd)} for each in await client.run(projects.list_projects())
        ],
    }


async def _agent(client: Client, status: AgentStatus) -> View:
    waiting = await client.run(queue.waiting(status.id)) if status.queued else []
    return vars(status) | {
        "cwd": from_home(status.cwd),
        "title": status.title,
        "own_name": status.own_name,
        "can_compact": status.why == phrase("why.full"),
        "queue": [
            {
                "id": each.id,
                "text": head(each.text, _QUOTE_LENGTH),
                "source": each.source,
                "reserved": each.id in status.reserved_prompts,
                "status": _prompt_status(each.status, is_held=each.id in status.held_prompts),
            }
            for each in waiting
        ],
    }


def _prompt_status(status: PromptStatus, *, is_held: bool) -> str:
    """One in doubt is held too, but the page must tell it from the rest."""
    return "held" if is_held and status is not PromptStatus.UNSURE else status


async def past_day(client: Client, host: str = "") -> View:
    """On one machine. It is `cleaned` already, since that need not look at its many numbers."""
    now = time.time()
    lanes = await client.run(report.timeline(_a_day_before(now), now).on(host))
    return {"lanes": [_lane(lane, now) for lane in lanes]}


async def recent_events(client: Client, agent_id: int) -> View:
    entries = await client.run(history.of_agent(agent_id, _a_day_before(time.time()), _EVENTS_PER_AGENT))
    return {"agent": agent_id, "events": [event(entry, _start_of) for entry in entries]}


def _a_day_before(now: float) -> float:
    return (now - DAY) // (10 * MINUTE) * (10 * MINUTE)


def _lane(lane: report.Lane, now: float) -> View:
    """A span that still lasts has no end. The page adds them up, for whichever hours it shows."""
    now -= 0.001  # what goes by a host's clock and back is rounded
    # To a tenth of a second. `round` would take half of the view's time.
    spans = [(s.state, s.start * 10 // 1 / 10, None if s.end >= now else s.end * 10 // 1 / 10) for s in lane.spans]
    return {"title": cleaned(lane.title), "gone": lane.gone, "spans": spans}


def event(entry: history.Entry, scrub: Callable[[str], str]) -> View:
    return {"at": entry.at, "kind": entry.kind, "detail": scrubbed(entry.detail, scrub)}


def _start_of(text: str) -> str:
    return mask(head(text, _QUOTE_LENGTH))


async def scheduled(client: Client) -> View:
    window = await client.run(quota.usage_window())
    return {
        "window": vars(window) if window else None,
        "jobs": [vars(job) | await runs(client, job.name, _RUNS_PER_JOB) for job in await client.run(jobs.list_jobs())],
    }


async def runs(client: Client, job: str, most: int) -> View:
    found = await client.run(jobs.list_runs(job, most + 1))
    return {
        "runs": [
            vars(run) | {"answer": run.answer.lstrip().partition("\n")[0][:_QUOTE_LENGTH]} for run in found[:most]
        ],
        "has_earlier": len(found) > most,
    }


async def gauge(client: Client) -> View:
    windows = await client.run(quota.windows())
    return {"windows": [vars(window) | {"details": window.details} for window in windows]}


def screen(agent_id: int, snapshot: Snapshot) -> View:
    rows = styled_rows(snapshot.text or "")
    return {"agent": agent_id, "columns": snapshot.columns, "lines": snapshot.lines, "rows": rows}


def no_screen(agent_id: int, reason: Text) -> View:
    return {"agent": agent_id, "rows": [], "missing": reason}
