"""Jobs and runs as lines of text."""

from watcher.common.text import count, shorten
from watcher.operations.jobs import JobDetails, JobForecast, JobRun, RunDetails
from watcher.wording import say
from watcher.wording.times import format_clock, format_duration

_FOLDERS_LISTED = 10
_TOPICS_LISTED = 5


def next_runs(forecast: JobForecast, now: float) -> list[str]:
    lines = [say(forecast.note, now)] if forecast.note else []
    if forecast.starts:
        lines.append("It runs once:" if len(forecast.starts) == 1 else "Next runs:")
    for start in forecast.starts:
        distance = f"in {format_duration(start.at - now)}" if start.settled else "for example"
        lines.append(f"  {start.local} ({distance if start.at > now else 'now'})")
    return lines


def history_row(run: JobRun, now: float) -> list[str]:
    return [
        str(run.id),
        run.job,
        format_clock(run.started_at, now),
        run.status,
        "" if run.duration is None else format_duration(run.duration),
        "" if run.tokens is None else f"{run.tokens:,}",
        shorten((run.ok and run.answer[:1000]) or say(run.detail, now), 70),
    ]


def one_job(job: JobDetails, now: float) -> list[str]:
    lines = [f"{key}: {value}" for key, value in job.settings.items()]
    if job.pool_size:
        lines.append(f"{job.pool_used} of the pool's {job.pool_size} prompts are used.")
    if job.latest_topics:
        lines.append(f"Latest topics: {'; '.join(reversed(job.latest_topics[-_TOPICS_LISTED:]))}")
    lines += ["", *next_runs(job.forecast, now)]
    if job.worktrees:
        lines += ["", "Worktrees:", *(f"  {path}" for path in job.worktrees)]
    if job.kept_folders:
        lines += ["", "Kept files:", *(f"  {folder}" for folder in job.kept_folders[:_FOLDERS_LISTED])]
        if older := job.kept_folders[_FOLDERS_LISTED:]:
            lines.append(f"  and {count(len(older), 'older folder')} beside them")
    return [*lines, "", *(one_run(job.last_run, now) if job.last_run else ["It has not run yet."])]


def one_run(details: RunDetails, now: float) -> list[str]:
    run = details.run
    facts = [
        run.status,
        f"started {format_clock(run.started_at, now)}" + (" by hand" if details.manual else ""),
        "" if run.duration is None else f"took {format_duration(run.duration)}",
        "" if run.tokens is None else f"{run.tokens:,} tokens",
    ]
    lines = [f"Run {run.id} of {run.job}: {', '.join(filter(None, facts))}."]
    lines += filter(None, [details.prompt and f"Prompt: {details.prompt}", say(run.detail, now)])
    return [*lines, "", run.answer] if run.answer else lines
