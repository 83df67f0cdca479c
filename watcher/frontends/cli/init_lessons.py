"""`init --lessons`: three daily lessons."""

from watcher.config.load import load_config
from watcher.operations import jobs

_JOBS = [
    {"name": "morning-lesson", "when": "randomly between 7am and 9am daily", "lesson": "tech"},
    {"name": "noon-lesson", "when": "randomly between 12pm and 1:30pm daily", "lesson": "history"},
    {"name": "evening-lesson", "when": "randomly between 6pm and 8pm daily", "lesson": "psychology"},
]
_COST = "Each is a request to Claude Code: it uses some of your quota, and opens a usage window if none is open."


def add() -> None:
    present = load_config().jobs
    names, times = {job.name for job in present}, {job.when for job in present if job.lesson}
    missing = [job for job in _JOBS if job["name"] not in names and job["when"] not in times]
    for job in missing:
        jobs.add(job)
        print(f"Added {job['name']}: {job['lesson']}, {job['when']}.")
    if missing:
        print("Change a subject in the config file, or switch one off with `panesitter jobs disable NAME`.")
        print(_COST)
    else:
        print("The three lessons are there already; see `panesitter jobs list`.")
