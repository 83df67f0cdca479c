"""A run in a worktree: gates on the base, the agent, gates and repairs, then the commit."""

from pathlib import Path

from watcher.common.errors import UserError
from watcher.common.excerpts import head, tail
from watcher.common.privacy import mask
from watcher.common.text import count
from watcher.jobs import store
from watcher.jobs.claim import Claim, RunResult
from watcher.jobs.store import RunStatus, Worktree
from watcher.work import gates, headless, kept_files, pushing, worktrees

_EARLIER_RUNS = 10
_QUOTED_OUTPUT = 1500
_REPAIR = """The check `{gate}` {how} on a fresh checkout of your changes. Fix the cause, and do not weaken the check.
The end of its output:

{output}"""
_WITHHELD = (
    ", but it is not pushed: that would publish {commits} that the job did not make, which {base} has and {remote} "
    "lacks. Push the branch yourself if you mean to, or set base to a branch that the remote has"
)


async def run_in_worktree(claim: Claim, cwd: Path, prompt: str) -> RunResult:
    run = claim.run
    if run.worktree and worktrees.exists(run.worktree):  # a limit stopped the run that made it
        worktree = run.worktree
    else:
        await _remove_untouched_worktrees(claim)
        worktree = run.worktree = await worktrees.plan(claim.job, run, cwd)
        run.conversation, run.repairs = "", 0
        claim.save()
        if failure := await gates.first_failure(claim, worktree, worktree.base):
            return _failed(failure, "on the base, so the agent was not run")
        await worktrees.create(worktree)
    folder = Path(worktree.path, worktree.subfolder)
    result = await headless.begin(claim, folder, prompt)
    summary = claim.answer
    while result.status is RunStatus.OK:
        commit = await worktrees.snapshot(worktree, f"Run the job {claim.job.name}\n\n{_body(summary)}")
        if commit is None:
            return await _land_nothing(worktree)
        failure = await gates.first_failure(claim, worktree, commit)
        if failure is None:
            return await _land(claim, worktree, commit)
        if failure.status is RunStatus.UNKNOWN or run.repairs >= claim.job.verify_rounds or not run.conversation:
            when = f"after {count(run.repairs, 'repair')}" if run.repairs else "on the changes"
            return _failed(failure, f"{when}, so nothing is committed")
        run.repairs += 1
        feedback = _REPAIR.format(gate=failure.gate, how=failure.how, output=mask(failure.output))
        result = await headless.turn(claim, folder, feedback)
        if result.status is RunStatus.OK:
            claim.answer = summary = f"{summary}\n\n{claim.answer}".strip()
    return result


def _body(answer: str) -> str:
    """Masked, since a commit is made to be pushed."""
    return mask(head(answer.replace("\0", ""), 4000)).strip() + "\n"


def _failed(failure: gates.GateFailure, when: str) -> RunResult:
    verdict = " Its verdict is unknown." if failure.status is RunStatus.UNKNOWN else ""
    detail = f"The gate `{failure.gate}` {failure.how} {when}.{verdict}\n{tail(failure.output, _QUOTED_OUTPUT)}"
    return RunResult(failure.status, detail.strip())


async def _land_nothing(worktree: Worktree) -> RunResult:
    await worktrees.put_on_branch(worktree, worktree.base)
    try:
        await worktrees.remove_with_branch(worktree)
    except UserError as error:
        return RunResult(RunStatus.ERROR, f"There is nothing to commit, but the worktree is not removed: {error}")
    what = "Only ignored files were written" if kept_files.folder_of(worktree).is_dir() else "Nothing was changed"
    return RunResult(RunStatus.OK, f"{what}, so nothing is committed.")


async def _land(claim: Claim, worktree: Worktree, commit: str) -> RunResult:
    job, repairs = claim.job, claim.run.repairs
    await worktrees.put_on_branch(worktree, commit)
    claim.committed = True
    after = f" after {count(repairs, 'repair')}" if repairs else ""
    passed = f"The gates passed{after}. " if job.verify else ""
    told = f"{passed}Committed {commit[:10]} on the branch {worktree.branch}"
    status = RunStatus.OK
    if job.remote:
        try:
            if others := await pushing.unpublished_commits(worktree, job.remote):
                status = RunStatus.ERROR
                told += _WITHHELD.format(commits=count(others, "commit"), base=job.base, remote=job.remote)
            else:
                await pushing.push(worktree, job.remote)
                told += f", and pushed it to {job.remote}"
        except UserError as error:
            return RunResult(RunStatus.ERROR, f"{told}, but it is not pushed: {error}")
    try:
        await worktrees.remove(worktree)
    except UserError as error:
        return RunResult(RunStatus.ERROR, f"{told}. The worktree may hold more than that: {error}")
    return RunResult(status, f"{told}.")


async def _remove_untouched_worktrees(claim: Claim) -> None:
    """A job that fails every night before it changes anything would otherwise fill the disk."""
    for earlier in store.runs(claim.context.db, claim.job.name, _EARLIER_RUNS):
        if earlier.worktree and worktrees.exists(earlier.worktree):
            await worktrees.remove_if_untouched(earlier.worktree)
