"""A run in a watched session: its prompt joins the queue, and is followed from there."""

import time
from contextlib import closing, suppress

from detectors import State
from watcher.common.errors import UserError
from watcher.common.phrases import joined, phrase
from watcher.common.tasks import monotonic
from watcher.common.text import shorten
from watcher.common.times import MINUTE
from watcher.config.prompts import check_fit
from watcher.context import Context
from watcher.jobs import planning, store
from watcher.jobs.claim import Claim, RunResult
from watcher.jobs.notes import JobNote
from watcher.jobs.store import Run, RunStatus
from watcher.policy.actions import PromptStatus
from watcher.policy.prompts import MAX_LENGTH
from watcher.store import agents as stored_agents
from watcher.store import lookup, prompts, statuses, watchers
from watcher.store.commits import CommitWaiter
from watcher.store.database import transaction
from watcher.store.statuses import AgentStatus
from watcher.wording import WordedError
from watcher.work.answers import bounded

STARTUP_TIMEOUT = MINUTE
"""How long an agent is given to come up."""
_POLL = 0.5
_LOOK_EVERY = 2
"""For what changes with no write: a timeout, a blackout, a watcher that was killed."""


def agent_for(context: Context, session: str) -> AgentStatus:
    return lookup.one(_matching(context, session), session)


def _matching(context: Context, session: str) -> list[AgentStatus]:
    """A job runs unattended. While its session is missing, it must not go to an agent named after a like folder."""
    found = lookup.matching(statuses.list_agents(context.db, context.socket, however_old=True), session)
    if in_place := [each for each in found if session in lookup.places_of(each)]:
        return in_place
    named = {each.id for each in stored_agents.load(context.db, context.socket) if each.naming.given == session}
    if context.config.session(session) or not named.intersection(each.id for each in found):
        raise WordedError(phrase("session_run.not_a_session", session=session))
    return [each for each in found if each.id in named]


def is_up(context: Context, session: str) -> bool:
    with suppress(UserError):
        found = _matching(context, session)
        return any(agent.state is not State.GONE and watchers.is_watched(context.db, agent.socket) for agent in found)
    return False


def waits_for_reset(context: Context, run: Run) -> bool:
    """Whether the user's reserve holds its prompt."""
    prompt = prompts.get(context.db, run.prompt_id) if run.prompt_id else None
    if prompt is None or prompt.status is not PromptStatus.QUEUED or prompt.uses_reserve:
        return False
    agent = stored_agents.get(context.db, prompt.agent_id)
    return bool(agent and agent.memory.reserve)


async def run_in_session(claim: Claim, session: str, prompt: str) -> RunResult:
    context = claim.context
    agent = agent_for(context, session)
    if not watchers.is_watched(context.db, agent.socket):
        raise WordedError(phrase("session_run.no_watcher", name=agent.name))
    if len(prompt) > MAX_LENGTH:
        raise WordedError(phrase("session_run.too_long", most=MAX_LENGTH))
    check_fit(context.live_config.registry.detectors.get(agent.agent), prompt)
    # Together, so that after a crash the prompt is followed again and not queued again.
    with transaction(context.db):
        if left := _left_in_queue(claim, agent.id):
            claim.run.prompt_id, claim.run.prompt = left.prompt_id, left.prompt
        else:
            prompts.check_room(context.db, agent.id, agent.name)
            source = f"job {shorten(claim.job.name, 30)}"
            claim.run.prompt_id = prompts.add(context.db, agent.id, prompt, source, time.time(), wants_answer=False)
        if claim.run.manual:
            prompts.let_use_reserve(context.db, claim.run.prompt_id or 0)
        claim.save()
    return await follow(claim)


def _left_in_queue(claim: Claim, agent_id: int) -> Run | None:
    """The run before, if it ended while its prompt still waited. This one takes that over, and adds no second copy."""
    earlier = next((run for run in store.runs(claim.context.db, claim.job.name) if run.prompt_id), None)
    prompt = prompts.get(claim.context.db, earlier.prompt_id or 0) if earlier else None
    return earlier if prompt and prompt.agent_id == agent_id and prompt.status in prompts.WAITING else None


async def follow(claim: Claim) -> RunResult:
    with closing(CommitWaiter(claim.context.db, _POLL)) as commits:
        return await _follow(claim, commits)


async def _follow(claim: Claim, commits: CommitWaiter) -> RunResult:
    """Time in the queue, in doubt, or stopped by a limit, does not count towards the timeout."""
    context, session, worked, gone_for = claim.context, claim.job.session, 0.0, 0.0
    status = None
    while prompt := prompts.get(context.db, claim.run.prompt_id or 0):
        record = stored_agents.get(context.db, prompt.agent_id)
        claim.pool_prompt = prompt.text if claim.job.draws_prompts else ""  # a restart has lost it
        # An agent that left during a stop may be started again for its resume.
        gone = record is None or (record.memory.state is State.GONE and record.memory.stop is None)
        gone_for, works = gone_for if gone else 0, False
        abandoned = gone_for > min(claim.job.timeout, STARTUP_TIMEOUT)
        before, status = status, prompt.status
        match status:
            case PromptStatus.FINISHED:
                claim.answer = bounded(prompt.answer)
                return RunResult(RunStatus.OK, phrase("session_run.finished", session=session))
            case PromptStatus.INTERRUPTED:
                return RunResult(RunStatus.INTERRUPTED, phrase("session_run.interrupted", session=session))
            case PromptStatus.UNSURE:
                if abandoned:
                    return RunResult(RunStatus.UNKNOWN, phrase("session_run.in_doubt", session=session))
                if status is not before:
                    claim.on_news(JobNote.IN_DOUBT.sentence(claim.job))
            case PromptStatus.REMOVED:
                break
            case PromptStatus.QUEUED:
                if not _may_start(claim) and (result := take_back(claim)):
                    return result
                if abandoned and prompts.withdraw(context.db, prompt.id):
                    return RunResult(RunStatus.ERROR, phrase("session_run.no_agent", session=session))
            case PromptStatus.TYPING if not abandoned:
                pass
            case _ if record is None or record.memory.stop is None:
                works = True
        if worked > claim.job.timeout:
            asks = record is not None and record.memory.state is State.NEEDS_INPUT
            agent = phrase("session_run.agent_asks") if asks else phrase("session_run.agent_goes_on")
            waited = phrase("session_run.timed_out", session=session, timeout=claim.job.timeout)
            return RunResult(RunStatus.TIMEOUT, joined(" ", waited, agent))
        if claim.run.manual and record and not watchers.is_watched(context.db, record.socket):
            return take_back(claim) or RunResult(
                RunStatus.UNKNOWN, phrase("session_run.watcher_stopped", session=session)
            )
        before_rest = monotonic()
        await commits.rest(_LOOK_EVERY)
        rested = monotonic() - before_rest
        worked, gone_for = worked + rested * works, gone_for + rested * gone
    return RunResult(RunStatus.INTERRUPTED, phrase("session_run.removed", session=session))


def _may_start(claim: Claim) -> bool:
    """A prompt can wait in the queue until a blackout begins, or its job is switched off."""
    if claim.run.manual:
        return True
    job, now = next((job for job in claim.context.config.jobs if job.name == claim.job.name), None), time.time()
    return job is not None and job.enabled and planning.timing_of(claim.context, job).allowed_from(now) == now


def take_back(claim: Claim) -> RunResult | None:
    """None if it is too late for that."""
    if not prompts.withdraw(claim.context.db, claim.run.prompt_id or 0):
        return None
    status = RunStatus.INTERRUPTED if claim.run.manual else RunStatus.POSTPONED
    return RunResult(status, phrase("session_run.taken_back", session=claim.job.session))
