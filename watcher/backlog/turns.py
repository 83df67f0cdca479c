"""A run's headless turns. They wait out a limit, the reserve and a blackout, and stop at the run's caps."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from watcher.backlog import summaries
from watcher.backlog.cards import Card
from watcher.backlog.run import DroppedError, Run, RunEndsError
from watcher.common.phrases import Text, phrase
from watcher.common.times import HOUR, doubled
from watcher.config.when.hours import allowed_from
from watcher.jobs.timing import retry_at
from watcher.work import usage
from watcher.work.headless import TurnResult, TurnStatus

_RETRIES = 2
_LONGEST_SLEEP = 5
"""Short, because the wall clock jumps when a laptop wakes, and the reserve may be edited."""


async def take_turn(run: Run, card: Card | None, attempt: Callable[[], Awaitable[TurnResult]]) -> TurnResult:
    """Calls `attempt` again after a limit or a passing error. Raises RunEndsError."""
    errors = 0
    while True:
        await wait_until_allowed(run)
        turn = await attempt()
        _note(run, card, turn)
        if turn.status is TurnStatus.LIMIT:
            pause(run, phrase("backlog_pause.limit"), turn.reset_at)
        elif turn.passing and errors < _RETRIES:
            await asyncio.sleep(doubled(run.context.config.resume.error_wait, errors, HOUR))
            errors += 1
        else:
            return turn


def count_tokens(run: Run, card: Card | None, tokens: int) -> None:
    """As they are used, so that a turn which is cut off counts too."""
    run.record.tokens += tokens
    if card:
        card.tokens += tokens
    with suppress(DroppedError, sqlite3.OperationalError):  # the end of the turn saves both again
        _save(run, card)


def _save(run: Run, card: Card | None) -> None:
    run.save()
    if card:
        run.save_card(card)


def _note(run: Run, card: Card | None, turn: TurnResult) -> None:
    usage.record(run.context, run.settings, turn, time.time())
    _save(run, card)
    if turn.answer is not None:
        run.pauses, run.failed = 0, []
        if not run.record.hold:  # or it is a turn that began before the pause
            run.record.pauses_told.clear()


def pause(run: Run, reason: Text, reset_at: float | None = None) -> None:
    """Without a reset, each pause in a row is longer. Workers that meet the same trouble make one pause."""
    resume, now = run.context.config.resume, time.time()
    if run.paused_until <= now or (reset_at or 0) > run.paused_until:
        run.paused_until = retry_at(now, reset_at, run.pauses, resume.margin, resume.fallback_wait)
        run.pause_reason, run.pauses = reason, run.pauses + 1


async def wait_until_allowed(run: Run) -> None:
    while True:
        now = time.time()
        until, reason = _hold(run, now)
        check_caps(run, until)
        hold = phrase("backlog.paused", reason=reason, until=until) if until > now else ""
        if hold != run.record.hold:
            run.record.hold = hold
            run.save()
            summaries.tell_of_hold(run, reason, until)
        if not hold:
            return
        await asyncio.sleep(min(until - now, _LONGEST_SLEEP))


def _hold(run: Run, now: float) -> tuple[float, Text]:
    """When a turn may start, and why not sooner."""
    settings = run.settings
    until, reason = max(now, run.paused_until), run.pause_reason
    if (window := usage.reserve_window(run.context, settings, now)) and window.resets_at > until:
        until, reason = window.resets_at, phrase("backlog_pause.reserve", window=window.name)
    start = allowed_from(until, settings.zone, settings.blackout, settings.active_hours)
    return start, phrase("backlog_pause.hours") if until == now else reason


def check_caps(run: Run, start: float) -> None:
    """Raises RunEndsError if no work may begin at that moment."""
    settings, record = run.settings, run.record
    if settings.max_tokens and record.tokens >= settings.max_tokens:
        run.end(phrase("backlog_end.tokens", n=settings.max_tokens))
    elif settings.max_time and start >= record.started_at + settings.max_time:
        run.end(phrase("backlog_end.time", limit=settings.max_time))
    if record.ending:
        raise RunEndsError
