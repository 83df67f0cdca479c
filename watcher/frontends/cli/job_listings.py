"""Jobs and runs as lines of text."""

from datetime import datetime

from watcher.common.errors import UserError
from watcher.common.privacy import redact
from watcher.common.text import count, sentence, shorten
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import overview, planning, store
from watcher.jobs.overview import JobRun
from watcher.wording.times import format_clock, format_duration
from watcher.work import worktrees

_FOLDERS_LISTED = 10


def warnings(context: Context) -> list[str]:
    if overview.any_watcher(context):
        return []
    return ["No watcher is running, and jobs start only while one is. Start one with `panesitter watch`."]


def next_runs(context: Context, job: JobConfig, now: float) -> list[str]:
    zone, starts = planning.timing_of(context, job).zone, planning.forecast(context, job, now)
    lines = (
        [sentence(f"it {note}" if starts else note)] if (note := overview.job_status(context, job, now).note) else []
    )
    if starts:
        lines.append("It runs once:" if len(starts) == 1 else "Next runs:")
    for start, settled in starts:
        local = datetime.fromtimestamp(start, zone)
        distance = f"in {format_duration(start - now)}" if settled else "for example"
        lines.append(f"  {local:%a %Y-%m-%d %H:%M %Z} ({distance if start > now else 'now'})")
    return lines


def history_row(run: JobRun, now: float) -> list[str]:
    return [
        str(run.id),
        run.job,
        format_clock(run.started_at, now),
        run.status,
        "" if run.duration is None else format_duration(run.duration),
        "" if run.tokens is None else f"{run.tokens:,}",
        shorten((run.ok and run.answer[:1000]) or run.detail, 70),
    ]


def one_job(context: Context, job: JobConfig, now: float) -> list[str]:
    lines = [f"{key}: {_setting(value)}" for key, value in job if key in job.model_fields_set]
    if job.templates:
        used, size = len(planning.state_of(context, job, now).pool_used), len(job.templates) * (len(job.topics) or 1)
        lines.append(f"{used} of the pool's {size} prompts are used.")
    lines += ["", *next_runs(context, job, now)]
    runs = store.runs(context.db, job.name)
    if kept := dict.fromkeys(run.worktree.path for run in runs if run.worktree and worktrees.exists(run.worktree)):
        lines += ["", "Worktrees:", *(f"  {path}" for path in kept)]
    if folders := worktrees.kept_folders(job):
        lines += ["", "Kept files:", *(f"  {folder}" for folder in folders[:_FOLDERS_LISTED])]
        if older := folders[_FOLDERS_LISTED:]:
            lines.append(f"  and {count(len(older), 'older folder')} beside them")
    return [*lines, "", *(one_run(context, runs[0].id, now) if runs else ["It has not run yet."])]


def _setting(value: object) -> str:
    if isinstance(value, tuple):
        return _setting("; ".join(map(str, value)))
    if isinstance(value, float):
        return format_duration(value)
    return str(value).lower() if isinstance(value, bool) else shorten(redact(str(value)), 300)


def one_run(context: Context, number: int, now: float) -> list[str]:
    record = store.get_run(context.db, number) if 0 < number < 2**63 else None
    if record is None:
        raise UserError(f"there is no run {number}; `panesitter jobs history` lists them")
    run = overview.describe(context, record)
    facts = [
        run.status,
        f"started {format_clock(run.started_at, now)}" + (" by hand" if record.manual else ""),
        "" if run.duration is None else f"took {format_duration(run.duration)}",
        "" if run.tokens is None else f"{run.tokens:,} tokens",
    ]
    lines = [f"Run {run.id} of {run.job}: {', '.join(filter(None, facts))}."]
    lines += filter(None, [record.prompt and f"Prompt: {record.prompt}", run.detail])
    return [*lines, "", run.answer] if run.answer else lines
