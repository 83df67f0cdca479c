"""`init`'s step for three daily lessons."""

import typer

from watcher.config.load import load_config
from watcher.operations import jobs
from watcher.operations.init import claude_settings

_JOBS = [
    {"name": "morning-lesson", "when": "randomly between 7am and 9am daily", "lesson": "tech"},
    {"name": "noon-lesson", "when": "randomly between 12pm and 1:30pm daily", "lesson": "history"},
    {"name": "evening-lesson", "when": "randomly between 6pm and 8pm daily", "lesson": "psychology"},
]
_COST = "Each is a request to Claude Code: it uses some of your quota, and opens a usage window if none is open."


def offer(*, may_ask: bool) -> None:
    """Only a yes adds them."""
    if not claude_settings.claude_is_used():
        return
    print(f"\npanesitter can send you a short lesson in the morning, at noon and in the evening.\n{_COST}")
    if may_ask and typer.confirm("Add three daily lessons?", default=False):
        _add_missing()
    else:
        print("`panesitter init --lessons` adds them.")


def add() -> None:
    if _add_missing():
        print(_COST)


def _add_missing() -> bool:
    present = load_config().jobs
    names, times = {job.name for job in present}, {job.when for job in present if job.lesson}
    missing = [job for job in _JOBS if job["name"] not in names and job["when"] not in times]
    for job in missing:
        jobs.add(job)
        print(f"Added {job['name']}: {job['lesson']}, {job['when']}.")
    if missing:
        print("Change a subject in the config file, or switch one off with `panesitter jobs disable NAME`.")
    else:
        print("The three lessons are there already; see `panesitter jobs list`.")
    return bool(missing)
