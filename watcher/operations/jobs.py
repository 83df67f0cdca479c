"""Scheduled jobs: when each runs next, how its runs went, and the usage window."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from watcher.common.phrases import Text, phrase, scrubbed
from watcher.common.privacy import mask
from watcher.common.tasks import until_signalled
from watcher.config.load import load_config
from watcher.context import Context, open_context
from watcher.jobs import details, overview
from watcher.jobs.details import JobDetails as JobDetails
from watcher.jobs.details import RunDetails as RunDetails
from watcher.jobs.doubts import doubts_about
from watcher.jobs.overview import JobForecast as JobForecast
from watcher.jobs.overview import JobRun as JobRun
from watcher.jobs.overview import JobStatus as JobStatus
from watcher.jobs.store import RunStatus as RunStatus
from watcher.operations.calls import operation


@operation
async def list_jobs(context: Context) -> list[JobStatus]:
    now = time.time()
    return overview.job_statuses(context, now)


@operation
async def list_runs(context: Context, name: str | None = None, limit: int = 20) -> list[JobRun]:
    """Newest first, with keys and passwords masked."""
    runs = overview.list_runs(context, name, limit)
    return [replace(run, answer=mask(run.answer), detail=scrubbed(run.detail, mask)) for run in runs]


@operation
async def last_statuses(context: Context) -> dict[str, str]:
    """By name, for the jobs that have run."""
    return {job.name: run.status for job in context.config.jobs for run in overview.list_runs(context, job.name, 1)}


@operation
async def history(context: Context, name: str | None, limit: int) -> list[JobRun]:
    """Not masked, like `show_job` and `show_run`: for the user's own terminal. Refuses a name that no job ever had."""
    runs = overview.list_runs(context, name, limit) if (name or "").isprintable() else []
    if name is not None and not runs:
        overview.find(context, name)
    return runs


@operation
async def show_job(context: Context, name: str) -> JobDetails:
    return details.of_job(context, overview.find(context, name), time.time())


@operation
async def show_run(context: Context, number: int) -> RunDetails:
    return details.of_run(context, number)


@operation
async def forecast(context: Context, name: str) -> JobForecast:
    return overview.forecast(context, overview.find(context, name), time.time())


@operation
async def can_start(context: Context) -> bool:
    """Jobs start only while a watcher runs."""
    return overview.any_watcher(context)


@operation
async def doubts(context: Context) -> dict[str, list[Text]]:
    """For each enabled job, by name, the clauses that say what would fail a run now. Most lists are empty."""
    return {job.name: doubts_about(context, job) for job in context.config.jobs if job.enabled}


# The rest work only on this machine: they use its config file, or this process's signals.


def names() -> list[str]:
    return [job.name for job in load_config().jobs]


def add(settings: Mapping[str, object]) -> None:
    from watcher.jobs import editing

    with open_context() as context:
        editing.add(context, settings)


def as_written(name: str) -> dict[str, object]:
    from watcher.jobs import editing

    return editing.as_written(name)


def change(name: str, changes: Mapping[str, str]) -> None:
    """An empty value takes its setting out."""
    from watcher.jobs import editing

    with open_context() as context:
        editing.change(context, name, changes)


def remove(name: str) -> None:
    from watcher.jobs import editing

    with open_context() as context:
        editing.remove(context, name)


def set_enabled(name: str, enabled: bool) -> None:
    from watcher.jobs import editing

    with open_context() as context:
        editing.set_enabled(context, name, enabled)


async def run_by_hand(name: str, on_news: Callable[[Text], None]) -> JobRun:
    """SIGINT, SIGTERM and SIGHUP cancel it."""
    return await until_signalled(run_here(name, on_news))


async def run_here(name: str, on_news: Callable[[Text], None], on_text: Callable[[str], None] | None = None) -> JobRun:
    """Not masked. `on_text` is given a headless agent's words as it writes them."""
    from watcher.jobs import runner

    with open_context() as context:
        job = overview.find(context, name)
        if job.session:
            on_news(phrase("session_run.waiting", session=job.session))
        return overview.describe(context, await runner.run_now(context, job, on_news, on_text))
