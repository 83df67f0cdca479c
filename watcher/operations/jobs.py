"""Scheduled jobs: when each runs next, how its runs went, and the usage window."""

from watcher.common.phrases import Text
from watcher.context import Context
from watcher.jobs import doubts as job_doubts
from watcher.jobs import overview, usage
from watcher.jobs.overview import JobRun as JobRun
from watcher.jobs.overview import JobStatus as JobStatus
from watcher.jobs.windows import UsageWindow as UsageWindow
from watcher.operations.calls import operation


@operation
async def list_jobs(context: Context) -> list[JobStatus]:
    return overview.list_jobs(context)


@operation
async def list_runs(context: Context, name: str | None = None, limit: int = 20) -> list[JobRun]:
    """Newest first, with keys and passwords masked."""
    return overview.list_runs(context, name, limit)


@operation
async def usage_window(context: Context) -> UsageWindow | None:
    """Claude's five-hour window, if one is known to be open."""
    return usage.usage_window(context)


@operation
async def doubts(context: Context) -> dict[str, list[Text]]:
    """For each enabled job, by name, the clauses that say what would fail a run now. Most lists are empty."""
    return {job.name: list(job_doubts.doubts(context, job)) for job in context.config.jobs if job.enabled}
