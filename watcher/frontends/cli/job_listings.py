"""Jobs and runs as lines of text."""

from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.operations.jobs import JobDetails, JobForecast, JobRun, RunDetails
from watcher.wording import say
from watcher.wording.times import format_clock, format_duration

_FOLDERS_LISTED = 10
_TOPICS_LISTED = 5


def next_runs(forecast: JobForecast, now: float) -> list[Text]:
    lines = [forecast.note] if forecast.note else []
    if forecast.starts:
        lines.append(phrase("cli.job.runs_once") if len(forecast.starts) == 1 else phrase("cli.job.next_runs"))
    for start in forecast.starts:
        ahead = phrase("page.time.in", duration=format_duration(start.at - now))
        distance = ahead if start.settled else phrase("cli.job.for_example")
        lines.append(f"  {start.local} ({say(distance if start.at > now else phrase('page.time.now'))})")
    return lines


def status_of(status: str | None) -> str:
    return say(phrase(f"run_status.{status}")) if status else ""


def history_row(run: JobRun, now: float) -> list[str]:
    return [
        str(run.id),
        run.job,
        format_clock(run.started_at, now),
        status_of(run.status),
        "" if run.duration is None else format_duration(run.duration),
        "" if run.tokens is None else say(phrase("cli.number", value=run.tokens)),
        shorten((run.ok and run.answer[:1000]) or say(run.detail, now), 70),
    ]


def one_job(job: JobDetails, now: float) -> list[Text]:
    lines: list[Text] = [f"{key}: {value}" for key, value in job.settings.items()]
    if job.pool_size:
        lines.append(phrase("cli.job.pool", used=job.pool_used, n=job.pool_size))
    if job.latest_topics:
        lines.append(phrase("cli.job.topics", topics=joined("; ", *reversed(job.latest_topics[-_TOPICS_LISTED:]))))
    lines += ["", *next_runs(job.forecast, now)]
    if job.worktrees:
        lines += ["", phrase("cli.job.worktrees"), *(f"  {path}" for path in job.worktrees)]
    if job.kept_folders:
        lines += ["", phrase("cli.job.kept_files"), *(f"  {folder}" for folder in job.kept_folders[:_FOLDERS_LISTED])]
        if older := job.kept_folders[_FOLDERS_LISTED:]:
            lines.append(phrase("cli.job.older_folders", n=len(older)))
    return [*lines, "", *(one_run(job.last_run) if job.last_run else [phrase("page.job.no_runs")])]


def one_run(details: RunDetails) -> list[Text]:
    run, at = details.run, details.run.started_at
    facts = joined(
        ", ",
        status_of(run.status),
        phrase("cli.run.started_by_hand", at=at) if details.manual else phrase("cli.run.started", at=at),
        None if run.duration is None else phrase("cli.run.took", took=run.duration),
        None
        if run.tokens is None
        else phrase("page.run.tokens", n=run.tokens, count=phrase("cli.number", value=run.tokens)),
    )
    lines: list[Text] = [phrase("cli.run", run=run.id, job=run.job, facts=facts)]
    lines += filter(None, [details.prompt and phrase("cli.run.prompt", prompt=details.prompt), run.detail])
    return [*lines, "", run.answer] if run.answer else lines
