"""A run's waves: each takes cards that are free to start, and gives them to the workers."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from watcher.backlog import fixing, panel, picking, recovery, store, summaries, turns
from watcher.backlog.cards import Card, CardState
from watcher.backlog.run import Run, RunEndsError
from watcher.common.errors import UserError
from watcher.common.phrases import joined, phrase
from watcher.store.commits import CommitWaiter
from watcher.wording import text_of
from watcher.work import pushing
from watcher.work.gates import first_failure

_POLL = 1
_LOOK_EVERY = 10


async def run_waves(run: Run) -> None:
    """Until the board is done, or the run's record says why not."""
    with suppress(RunEndsError):
        while wave := await _next_wave(run):
            run.record.wave += 1
            run.save()
            await _work_through(run, wave)
            await recovery.remove_unwanted_worktrees(run.context.db, run.board)
            await push(run)
            summaries.tell_of_wave(run, [card.id for card in wave])
    if not run.record.wave:  # an earlier run may have ended before its push
        await push(run)


async def _next_wave(run: Run) -> list[Card]:
    def free() -> list[Card]:
        waiting = {card.id: card for card in store.cards(run.context.db, run.board.id, [CardState.WAITING])}
        ahead = store.cards_by_id(run.context.db, {each for card in waiting.values() for each in card.after})
        return picking.wave([*(ahead | waiting).values()], run.record.file, run.settings.workers)

    settings, wave = run.settings, free()
    if not wave and not settings.refill_below:
        return []
    if settings.max_waves and run.record.wave >= settings.max_waves:
        run.end(phrase("backlog_end.waves", n=settings.max_waves))
    turns.check_caps(run, time.time())
    if not run.record.wave:
        await _verify_base(run)
    if len(wave) < min(settings.refill_below, picking.largest_wave(settings.workers)):
        await panel.audit(run)
    return free()


async def _verify_base(run: Run) -> None:
    if not run.settings.verify:
        return
    tip = run.branch.tip
    run.listener.on_news(phrase("backlog.verifying_base", commit=tip[:10]))
    if failure := await first_failure(run.gates, replace(run.place, base=tip), tip, run.child_recorder(None)):
        where = run.settings.base if tip == run.branch.base else run.branch.name
        told = phrase("backlog_end.base", failure=failure.summary, where=where)
        run.end(joined("\n", joined(" ", told, None if failure.red else phrase("gate.no_verdict")), failure.output))
        raise RunEndsError


async def _work_through(run: Run, wave: list[Card]) -> None:
    waiting, under_way = list(wave), dict[asyncio.Task[None], Card]()
    commits = CommitWaiter(run.context.db, _POLL)
    try:
        while True:
            while len(under_way) < run.settings.workers and not run.record.ending:
                if (card := picking.next_card(waiting, under_way.values())) is None:
                    break
                waiting.remove(card)
                under_way[task := asyncio.create_task(fixing.work_on(run, card))] = card
                commits.wake_after(task)
            if not under_way:
                return
            await commits.rest(_LOOK_EVERY)
            for task in [task for task in under_way if task.done()]:
                card = under_way.pop(task)
                if not task.cancelled():
                    task.result()
                    waiting[:0] = [card] if card.state is CardState.WAITING else []
            dropped = store.dropped_ids(run.context.db, run.board.id)
            waiting = [card for card in waiting if card.id not in dropped]
            _cancel([task for task, card in under_way.items() if card.id in dropped])
    finally:
        commits.close()
        _cancel(list(under_way))
        await asyncio.gather(*under_way, return_exceptions=True)


def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    """Once only, since a task then ends its agent and removes its copy."""
    for task in tasks:
        if not task.cancelling():
            task.cancel()


async def push(run: Run) -> None:
    """Nothing but the cards' commits is ever published."""
    remote, branch, record = run.settings.remote, run.branch, run.record
    if not remote or not branch.stored:
        return
    try:
        ours = replace(run.place, branch=branch.name, base=await branch.last_other_commit(branch.stored))
        if others := await pushing.unpublished_commits(ours, remote):
            record.push = phrase("backlog_push.withheld", remote=remote, n=others)
        else:
            await pushing.push(ours, remote)
            record.push = phrase("backlog_push.pushed", remote=remote)
        record.push_failed = bool(others)
    except UserError as error:
        record.push, record.push_failed = phrase("backlog_push.failed", remote=remote, error=text_of(error)), True
    run.save()
