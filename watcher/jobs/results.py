"""Ends a run: records it, defers it after a limit and queues its alert, all in one transaction."""

from dataclasses import replace

from watcher.common.excerpts import head
from watcher.common.phrases import Text, joined, phrase, scrubbed
from watcher.common.privacy import redact
from watcher.context import Context
from watcher.jobs import lessons, overview, planning, store
from watcher.jobs.claim import Claim, RunResult
from watcher.jobs.store import Deferral, Run, RunStatus
from watcher.jobs.timing import retry_at
from watcher.policy.actions import Event
from watcher.store import deliveries
from watcher.store.database import transaction
from watcher.work import kept_files, worktrees

_QUOTED_ANSWER = 2500
_DECORATION = " \t\r\n*_`\"'.!"


def finish(claim: Claim, result: RunResult, now: float) -> None:
    context, run = claim.context, claim.run
    run.status, run.ended_at, run.child = _status(claim, result), now, None
    with transaction(context.db):
        run.detail = scrubbed(joined("\n", result.detail, _defer(claim, now), _kept(run)), redact)
        claim.save()
        if _taught(claim) and claim.job.lesson_description:
            lessons.remember_title(context, claim.job, claim.answer, now)
        if headline := _headline(claim, now):
            # A lesson is prose, and a quote is shown as code.
            detail, quote = (
                (joined("\n", _quote(claim), run.detail), "") if _taught(claim) else (run.detail, _quote(claim))
            )
            deliveries.notify(context.db, Event.JOB, run.job, headline, detail, quote)


def _taught(claim: Claim) -> bool:
    """Of a session's answer, only the last lines may be known."""
    return bool(claim.job.lesson and claim.answer) and claim.run.status is RunStatus.OK and not claim.job.session


def record_crash(context: Context, run: Run) -> None:
    """For a run whose process died."""
    run.status, run.child, run.detail = RunStatus.INTERRUPTED, None, joined("\n", phrase("run.crashed"), _kept(run))
    with transaction(context.db):
        store.save_run(context.db, run, store.answer(context.db, run.id))
        deliveries.notify(context.db, Event.JOB, run.job, phrase("job_trouble.interrupted"), run.detail)


def _status(claim: Claim, result: RunResult) -> RunStatus:
    """The all-clear is the whole answer: "OK, but the disk is full" is news."""
    word = claim.job.all_clear
    said = word is not None and claim.answer.strip(_DECORATION).casefold() == word.strip(_DECORATION).casefold()
    return RunStatus.ALL_CLEAR if result.status is RunStatus.OK and said and not claim.committed else result.status


def _defer(claim: Claim, now: float) -> Text:
    """Returns a sentence about what comes next."""
    context, run = claim.context, claim.run
    job = next((job for job in context.config.jobs if job.name == run.job), None)
    if run.status not in (RunStatus.LIMIT, RunStatus.POSTPONED) or job is None or not job.enabled:
        return ""
    deferral = Deferral(now, 0, claim.pool_prompt)
    if run.status is RunStatus.LIMIT:
        resume, limits = context.config.resume, claim.deferral.limits if claim.deferral else 0
        at = retry_at(now, run.reset_at, limits, resume.margin, resume.fallback_wait)
        deferral = Deferral(at, limits + 1, claim.pool_prompt, run.conversation, run.repairs, run.worktree)
    store.save_state(context.db, replace(planning.state_of(context, job, now), deferral=deferral))
    start = planning.timing_of(context, job).allowed_from(deferral.at)
    return phrase("run.again_at", at=start) if start > now else phrase("run.again_soon")


def _kept(run: Run) -> Text:
    if run.worktree is None:
        return ""
    whole = phrase("worktree.kept", folder=run.worktree.path) if worktrees.exists(run.worktree) else ""
    return joined("\n", kept_files.describe(run.worktree.path), whole)


def _headline(claim: Claim, now: float) -> Text:
    """Empty if nobody is to be told."""
    run, after_limit = claim.run, bool(claim.deferral and claim.deferral.limits)
    # With no watcher, the alert would arrive long after the user has read the answer.
    if run.manual and not overview.any_watcher(claim.context):
        return ""
    if run.status is RunStatus.OK:
        took = now - run.started_at
        if _taught(claim) and claim.job.notify == "always":
            return phrase("job.lesson")
        if after_limit:
            return phrase("job.resumed", took=took)
        # A job with an all-clear word gave another answer, which counts as trouble.
        return phrase("job.finished", took=took) if claim.job.notify == "always" or claim.job.all_clear else ""
    still_limited = run.status is RunStatus.LIMIT and after_limit and (run.reset_at or 0) <= now
    quiet = still_limited or run.status in (RunStatus.ALL_CLEAR, RunStatus.POSTPONED)
    return "" if quiet else phrase(f"job_trouble.{run.status}")


def _quote(claim: Claim) -> Text:
    if len(claim.answer) <= _QUOTED_ANSWER:
        return claim.answer
    return joined("\n", head(claim.answer, _QUOTED_ANSWER), phrase("job.answer_cut", run=claim.run.id))
