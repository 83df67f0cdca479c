"""The limits and the reserve that hold jobs back at one moment."""

from detectors.models import limit_covers
from watcher.config.jobs import JobConfig
from watcher.context import Context
from watcher.jobs import store
from watcher.jobs.store import RunStatus
from watcher.jobs.usage import reserve_window, uses_account_of
from watcher.store import statuses as agents
from watcher.work.programs import AGENT

_LIMITS_CONSULTED = 10


class Holds:
    """Finding them reads every agent, so it is done once for all the jobs that use one command and model."""

    def __init__(self, context: Context, now: float) -> None:
        self.now = now
        self._context = context
        self._found: dict[object, tuple[float, float]] = {}

    def on(self, job: JobConfig) -> tuple[float, float]:
        """Until when a limit holds it, and until when the reserve does."""
        if job.session:  # the session's queue waits through both
            return 0, 0
        if (key := (job.command, job.model)) not in self._found:
            reserved = reserve_window(self._context, job, self.now)
            self._found[key] = _limited_until(self._context, job), reserved.resets_at if reserved else 0
        return self._found[key]


def _limited_until(context: Context, job: JobConfig) -> float:
    """Only limits that surely apply. If we miss one, the run fails at no cost and is deferred."""
    limited = store.runs_with(context.db, RunStatus.LIMIT, _last_success(context), _LIMITS_CONSULTED)
    resets = [run.reset_at for run in limited if run.command == (job.command or "") and run.limit_covers(job.model)]
    if not job.command:
        resets += [
            each.reset_at
            for each in agents.list_agents(context.db, context.socket)
            if each.agent == AGENT
            and each.reset_at
            and uses_account_of(context, job, each.id)
            and isinstance(each.evidence, str)
            and limit_covers(each.evidence, job.model)
        ]
    return max((reset_at + context.config.resume.margin for reset_at in resets if reset_at), default=0)


def _last_success(context: Context) -> int:
    """The id of the newest run that got an answer, which shows that earlier limits are over."""
    newest = (store.runs_with(context.db, status, limit=1) for status in (RunStatus.OK, RunStatus.ALL_CLEAR))
    return max((run.id for found in newest for run in found if run.tokens), default=0)
