"""What `doctor` and `jobs add` warn of."""

from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import session_runs
from watcher.jobs.prompts import persona_arguments
from watcher.wording import text_of
from watcher.work import programs


def doubts_about(context: Context, job: JobConfig) -> list[Text]:
    """What would fail a run now, as far as can be told without one. Each has its fix."""
    found: list[Text] = []
    if job.prompt_file and not job.prompt_file.is_file():
        found.append(phrase("prompt_file.not_yet", file=str(job.prompt_file)))
    if job.cwd and not job.cwd.is_dir():
        found.append(phrase("job.no_folder", folder=str(job.cwd)))
    elif job.cwd and job.worktree and not any((folder / ".git").exists() for folder in (job.cwd, *job.cwd.parents)):
        found.append(phrase("job.no_repository", folder=str(job.cwd)))
    try:
        if not job.session:
            programs.check_agent(context, job.command)
            persona_arguments(job)
        elif not context.config.session(job.session):
            session_runs.agent_for(context, job.session)
    except UserError as error:
        found.append(text_of(error))
    return found
