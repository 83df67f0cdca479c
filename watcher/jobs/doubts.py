"""What `doctor` and `jobs add` warn of."""

from watcher.common.errors import UserError
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import programs
from watcher.store import statuses as agents


def doubts(context: Context, job: JobConfig) -> list[str]:
    """What would fail a run now, as far as can be told without one. Each has its fix."""
    found = []
    if job.prompt_file and not job.prompt_file.is_file():
        found.append(f"there is no file at {job.prompt_file} yet; write the prompt there")
    if job.cwd and not job.cwd.is_dir():
        found.append(f"the folder {job.cwd} does not exist; create it, or change cwd")
    elif job.cwd and job.worktree and not any((folder / ".git").exists() for folder in (job.cwd, *job.cwd.parents)):
        found.append(f"a worktree needs a git repository, and {job.cwd} is not in one; change cwd")
    try:
        if not job.session:
            programs.check_agent(context, job)
        elif not context.config.session(job.session):
            agents.one(context.db, job.session, context.socket)
    except UserError as error:
        found.append(str(error))
    return found
