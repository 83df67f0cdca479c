"""The quota, as jobs are timed by it."""

from typing import TYPE_CHECKING

from detectors.usage import FIVE_HOUR
from watcher.common.phrases import phrase
from watcher.common.times import DAY
from watcher.context import Context
from watcher.jobs import store
from watcher.jobs.windows import UsageWindow, window_at
from watcher.observe import quota as sources
from watcher.policy.actions import Alert, Event
from watcher.policy.quota import Window
from watcher.store import agents, marks, usage, watchers
from watcher.work.programs import AGENT, account_of

if TYPE_CHECKING:
    from watcher.config.jobs import JobConfig
    from watcher.config.work import WorkConfig


def reserve_window(context: Context, job: "JobConfig", now: float) -> Window | None:
    """A job in a session waits in that queue instead."""
    from watcher.work import usage as headless_usage  # `status` comes here, and runs no turn

    return None if job.session else headless_usage.reserve_window(context, job, now)


def tell_of_reserve(context: Context, job: "JobConfig", now: float) -> None:
    if window := reserve_window(context, job, now):
        detail = phrase("job.reserved.detail", share=window.share, window=window.name, name=job.name)
        headline, until = phrase("job.reserved"), window.resets_at
        alert = Alert(Event.JOB, headline, detail, reset_at=until, at=now, name=job.name, session=job.name)
        usage.tell_once(context.db, f"job {job.name}", until, alert)


def uses_account_of(context: Context, job: "WorkConfig | None", agent_id: int) -> bool:
    """An agent whose account is not known is taken to."""
    agent = agents.get(context.db, agent_id) if job else None
    return not (job and agent and agent.account) or agent.account == account_of(context, job.command)


def window_open_at(context: Context, job: "WorkConfig | None", moment: float) -> UsageWindow | None:
    """The five-hour window of that job's account, or else of any, if one is known to be open."""
    account = account_of(context, job.command) if job else None
    resets = [
        sample.usage.resets_at
        for sample in sources.of_claude(context.db)
        if (sample.account.agent, sample.usage.window) == (AGENT, FIVE_HOUR) and account in (None, sample.account)
    ]
    # From a day's start, so that the estimate does not slide with the time of asking.
    since = (moment // DAY - 2) * DAY
    activity = [
        (run.started_at, run.ended_at or run.started_at)
        for run in store.runs_since(context.db, since)
        if run.tokens and (account is None or account == account_of(context, run.command))
    ]
    subjects = marks.subjects(context.db, since)
    ids = [each.agent_id for each in subjects if each.agent == AGENT and uses_account_of(context, job, each.agent_id)]
    # What an agent did after the last sweep is not known.
    seen_until = max((beat.swept_at for beat in watchers.heartbeats(context.db).values()), default=0)
    return window_at(moment, resets, activity, lambda at: marks.next_work(context.db, ids, max(at, since), seen_until))
