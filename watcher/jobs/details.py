"""All that `jobs show` tells of one job or one run. Not masked: it is for the user's own terminal."""

from dataclasses import dataclass

from watcher.common.phrases import phrase
from watcher.common.privacy import redact
from watcher.common.text import shorten
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import lessons, overview, planning, store
from watcher.jobs.overview import JobForecast, JobRun
from watcher.wording import WordedError
from watcher.wording.language import ENGLISH, speaking
from watcher.wording.times import format_duration
from watcher.work import kept_files, worktrees


@dataclass(frozen=True)
class RunDetails:
    run: JobRun
    manual: bool
    prompt: str


@dataclass(frozen=True)
class JobDetails:
    settings: dict[str, str]
    """Those that the config file gives."""
    pool_used: int
    pool_size: int
    forecast: JobForecast
    worktrees: list[str]
    kept_folders: list[str]
    """Newest first. They outlast the history of their runs."""
    last_run: RunDetails | None
    latest_topics: tuple[str, ...] = ()


def of_run(context: Context, number: int) -> RunDetails:
    run = store.get_run(context.db, number) if 0 < number < 2**63 else None
    if run is None:
        raise WordedError(phrase("run.unknown", number=number))
    return RunDetails(overview.describe(context, run), run.manual, run.prompt)


def of_job(context: Context, job: JobConfig, now: float) -> JobDetails:
    runs, state = store.runs(context.db, job.name), planning.state_of(context, job, now)
    return JobDetails(
        {key: _setting(getattr(job, key)) for key in job.given},
        len(state.pool_used),
        lessons.pool_size(job) or len(job.templates) * (len(job.topics) or 1),
        overview.forecast(context, job, now),
        list(dict.fromkeys(run.worktree.path for run in runs if run.worktree and worktrees.exists(run.worktree))),
        sorted(map(str, kept_files.folder().glob(f"{job.short_name}.*")), reverse=True),
        of_run(context, runs[0].id) if runs else None,
        state.latest_topics if job.lesson else (),
    )


def _setting(value: object) -> str:
    if isinstance(value, tuple):
        return _setting("; ".join(map(str, value)))
    if isinstance(value, float):
        with speaking(ENGLISH):  # as the config has it
            return format_duration(value)
    return str(value).lower() if isinstance(value, bool) else shorten(redact(str(value)), 300)
