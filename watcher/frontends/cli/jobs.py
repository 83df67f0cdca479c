"""`jobs`."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from watcher.common.phrases import phrase
from watcher.frontends.cli.options import AsJson, iso, print_json, print_said, printable
from watcher.frontends.cli.table import Table
from watcher.wording import WordedError, say
from watcher.wording.times import format_moment

app = typer.Typer()
jobs_app = typer.Typer(help="Start work on a schedule, around usage limits.", no_args_is_help=True)
app.add_typer(jobs_app, name="jobs")


def _job_names(incomplete: str) -> list[str]:
    from watcher.operations import jobs

    return [name for name in jobs.names() if name.startswith(incomplete)]


_NAME = typer.Argument(metavar="NAME", help="A job's name.", autocompletion=_job_names)
Name = Annotated[str, _NAME]
OptionalName = Annotated[str | None, _NAME]
_WHEN = 'Such as "every weekday at 9am", "every 4 hours", "tomorrow at 3pm", "each usage window" or "0 9 * * 1-5".'
_LESSON = "Or ask for a lesson: tech, english, medical, legal, psychology or history."


@jobs_app.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    when: Annotated[str, typer.Option(metavar="TEXT", help=_WHEN)],
    prompt: Annotated[str | None, typer.Option(metavar="TEXT", help="What to ask.")] = None,
    prompt_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Or read the prompt from this file at each run.")
    ] = None,
    template: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Or pick the prompt from these.")] = None,
    topic: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Fills a template's {topic}.")] = None,
    lesson: Annotated[str | None, typer.Option(metavar="SUBJECT", help=_LESSON)] = None,
    lesson_description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Describes a --lesson subject of your own.")
    ] = None,
    persona: Annotated[Path | None, typer.Option(metavar="FILE", help="Add this to Claude's system prompt.")] = None,
    cwd: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Run Claude Code here, with no pane. Default: this folder.")
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or give the prompt to the agent in this tmux session.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Such as haiku.")] = None,
    timeout: Annotated[str | None, typer.Option(metavar="TIME", help="For each turn. Default: 30m.")] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Default: this machine's.")] = None,
    blackout: Annotated[
        list[str] | None, typer.Option(metavar="HOURS", help="Never start in these hours, such as 23:00-07:00.")
    ] = None,
    active_hours: Annotated[str | None, typer.Option(metavar="HOURS", help="Start only in these hours.")] = None,
    random_offset: Annotated[
        str | None, typer.Option(metavar="TIME", help="With 'each usage window', wait a random time up to this.")
    ] = None,
    notify: Annotated[str | None, typer.Option(metavar="WHEN", help="always (the default) or trouble.")] = None,
    all_clear: Annotated[
        str | None, typer.Option(metavar="WORD", help="Send no alert if this is the whole answer.")
    ] = None,
    worktree: Annotated[bool, typer.Option("--worktree", help="Work in a fresh git worktree and branch.")] = False,
    remote: Annotated[str | None, typer.Option(metavar="NAME", help="Push that branch to this remote.")] = None,
) -> None:
    """Add a job to the config file, and show when it will run.

    Repeat --template, --topic and --blackout to give several. `verify` commands go in the config file.
    """
    from watcher.frontends.cli import job_listings
    from watcher.frontends.cli.client import perform
    from watcher.operations import jobs

    for option, value in (("--timeout", timeout), ("--random-offset", random_offset)):
        if value and not value.strip()[-1:].isalpha():
            raise WordedError(phrase("cli.job.needs_unit", option=option))
    folder = cwd if session else cwd or Path.cwd()
    settings = {
        "name": name,
        "when": when,
        "prompt": prompt,
        "prompt_file": prompt_file and str(prompt_file.absolute()),
        "templates": template,
        "topics": topic,
        "lesson": lesson,
        "lesson_description": lesson_description,
        "persona": persona and str(persona.absolute()),
        "cwd": folder and str(folder.resolve()),
        "session": session,
        "model": model,
        "timeout": timeout,
        "timezone": timezone,
        "blackout": blackout,
        "active_hours": active_hours,
        "random_offset": random_offset,
        "notify": notify,
        "all_clear": all_clear,
        "worktree": worktree or None,
        "remote": remote,
    }
    jobs.add({key: value for key, value in settings.items() if value is not None})
    name = name.strip()
    print_said(phrase("cli.job.added", name=name), *job_listings.next_runs(perform(jobs.forecast(name)), time.time()))
    _warn_if_no_watcher()
    print_said(*(phrase("sentence", clause=doubt) for doubt in perform(jobs.doubts())[name]))


def _warn_if_no_watcher() -> None:
    from watcher.frontends.cli.client import perform
    from watcher.operations import jobs

    if not perform(jobs.can_start()):
        print_said(phrase("cli.job.no_watcher"))


@jobs_app.command("list")
def list_jobs(as_json: AsJson = False) -> None:
    """Show each job, and when it runs next."""
    from watcher.frontends.cli.client import perform
    from watcher.frontends.cli.job_listings import status_of
    from watcher.operations import jobs

    listed, last = perform(jobs.list_jobs()), perform(jobs.last_statuses())
    if as_json:
        print_json(
            [
                vars(job) | {"next_run": iso(job.next_run), "note": say(job.note), "last": last.get(job.name)}
                for job in listed
            ]
        )
    elif listed:
        rows, now = Table.of_columns("job", "when", "next", "last", "note"), time.time()
        at_once = say(phrase("page.time.now"))
        for job in listed:
            start = "" if job.next_run is None else format_moment(job.next_run, now) if job.next_run > now else at_once
            rows.add_row(job.name, printable(job.when), start, status_of(last.get(job.name)), printable(say(job.note)))
        rows.show()
        _warn_if_no_watcher()
    else:
        print_said(phrase("cli.job.none"))


@jobs_app.command()
def remove(name: Name) -> None:
    """Take a job out of the config file. Its history stays."""
    from watcher.operations import jobs

    jobs.remove(name)
    print_said(phrase("cli.job.removed", name=name))


@jobs_app.command()
def enable(name: Name) -> None:
    """Switch a job on again."""
    from watcher.frontends.cli import job_listings
    from watcher.frontends.cli.client import perform
    from watcher.operations import jobs

    jobs.set_enabled(name, True)
    print_said(phrase("cli.job.enabled", name=name), *job_listings.next_runs(perform(jobs.forecast(name)), time.time()))


@jobs_app.command()
def disable(name: Name) -> None:
    """Switch a job off. A run that is under way goes on."""
    from watcher.operations import jobs

    jobs.set_enabled(name, False)
    print_said(phrase("cli.job.disabled", name=name))


@jobs_app.command()
def run(name: Name) -> None:
    """Run a job now, and print its answer.

    The exit code is 1 on a failure, a denied permission or a limit. Only a job with a `session` needs a watcher.
    """
    import asyncio

    from watcher.operations import jobs

    on_news = partial(print_said, to_error=True)
    try:
        ended = asyncio.run(jobs.run_by_hand(name, on_news))
    except asyncio.CancelledError:
        on_news(phrase("cli.job.stopped", name=name))
        raise typer.Exit(130) from None
    print_said(*filter(None, [ended.answer]))
    on_news(*filter(None, [ended.detail]))
    raise typer.Exit(0 if ended.ok else 1)


@jobs_app.command()
def history(
    name: OptionalName = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=10_000, metavar="N", help="How many runs.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show the latest runs, of one job or of all."""
    from watcher.frontends.cli import job_listings
    from watcher.frontends.cli.client import perform
    from watcher.operations import jobs

    runs = perform(jobs.history(name, limit))
    if as_json:
        print_json([vars(each) | {"started_at": iso(each.started_at), "detail": say(each.detail)} for each in runs])
    elif runs:
        rows = Table.of_columns("run", "job", "started", "status", "took", "tokens", "result")
        for each in runs:
            rows.add_row(*map(printable, job_listings.history_row(each, time.time())))
        rows.show()
    else:
        print_said(phrase("cli.job.no_runs"))


@jobs_app.command("show")
def show_job(
    name: OptionalName = None,
    number: Annotated[int | None, typer.Option("--run", metavar="NUMBER", help="A run from `jobs history`.")] = None,
) -> None:
    """Show a job and its latest answer, or one run."""
    from watcher.frontends.cli import job_listings
    from watcher.frontends.cli.client import perform
    from watcher.operations import jobs

    if number is not None:
        print_said(*job_listings.one_run(perform(jobs.show_run(number))))
    elif name is not None:
        print_said(*job_listings.one_job(perform(jobs.show_job(name)), time.time()))
    else:
        raise WordedError(phrase("cli.job.which"))
