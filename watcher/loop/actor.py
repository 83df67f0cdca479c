"""Act: sends the keys and makes the restarts that have been decided and stored, each in a task of its own."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

import structlog

from watcher.common.phrases import Phrase, phrase
from watcher.common.privacy import mask
from watcher.common.text import shorten
from watcher.common.times import Clock
from watcher.loop.launcher import Launcher
from watcher.loop.roster import Roster
from watcher.loop.tracked import Tracked
from watcher.observe.facts import Facts
from watcher.observe.records.source import RecordSource
from watcher.policy.actions import Note, Press, Restart
from watcher.policy.inputs import Outcome
from watcher.store import events
from watcher.store.agents import Agent
from watcher.tmux import receipts
from watcher.tmux.client import Tmux, TmuxError
from watcher.tmux.keyboard import Keyboard, Target
from watcher.tmux.receipts import Receipt
from watcher.wording import in_english

log = structlog.get_logger(__name__)

REFUSED = Receipt(Outcome.REFUSED)


class TmuxKeys:
    def __init__(self, tmux: Tmux, records: RecordSource) -> None:
        self._tmux = tmux
        self._records = records

    async def press(self, agent: Agent, facts: Facts, press: Press) -> Receipt | None:
        """None if tmux stopped answering in the middle."""
        pane, process, screen = facts.pane, facts.process, facts.screen
        if not (pane and process and screen and (detector := facts.detector)):
            return REFUSED
        at_rest = partial(self._records.allow_submit, process, facts.conversation)
        target = Target(agent.server, pane.id, pane.pid, detector, process.in_front, screen.history, at_rest)
        keyboard = Keyboard(self._tmux, target)
        outcome = await keyboard.press(press)
        return Receipt(outcome, keyboard.paste_number) if outcome else None

    async def receipt(self, agent: Agent, move_id: str) -> Receipt | None:
        return await receipts.read(self._tmux, agent.server, agent.pane, move_id)


class Actor:
    def __init__(
        self,
        keys: TmuxKeys,
        launcher: Launcher,
        roster: Roster,
        clock: Clock,
        on_finished: Callable[[], None],
        *,
        dry_run: bool,
    ) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self._keys = keys
        self._launcher = launcher
        self._roster = roster
        self._clock = clock
        self._on_finished = on_finished
        self._dry_run = dry_run

    def start(self, tracked: Tracked, action: Press | Restart) -> None:
        self._run(
            tracked, self._press(tracked, action) if isinstance(action, Press) else self._restart(tracked, action)
        )

    def recovers(self, tracked: Tracked) -> bool:
        """If its last move was cut off, asks tmux how far that got. No decision can be made until then."""
        typed, facts = tracked.agent.memory.keys.keystroke, tracked.facts
        if not (typed and typed.move and typed.move_id) or tracked.receipt or tracked.receipt_read:
            return False
        replaced = facts.process is not None and facts.process.identity != tracked.agent.process
        if facts.pane is None or not tracked.agent.process or replaced:
            return False
        self._run(tracked, self._read_receipt(tracked, typed.move_id))
        return True

    def _run(self, tracked: Tracked, work: Coroutine[None, None, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            if not task.cancelled() and task.exception():
                log.error("a move failed", session=tracked.agent.name, exc_info=task.exception())
            tracked.set_busy(False)
            self._on_finished()

        tracked.set_busy(True)
        task = asyncio.create_task(work)
        task.add_done_callback(finished)
        self.tasks.add(task)

    async def _press(self, tracked: Tracked, press: Press) -> None:
        agent = tracked.agent
        if self._dry_run:
            log.info(f"would {in_english(describe(press))}", session=agent.name)
            tracked.moved(REFUSED, dry_run=True)
            return
        log.info(in_english(describe(press)), session=agent.name)
        tracked.moved(receipt := await self._keys.press(agent, tracked.facts, press))
        if receipt is None or receipt.outcome is not Outcome.DONE:
            failure = phrase(f"move_failed.{receipt.outcome if receipt else 'cut_off'}")
            log.warning(in_english(failure), session=agent.name)
            self._roster.record(agent, self._clock(), Note(events.KEYS, failure))

    async def _read_receipt(self, tracked: Tracked, move_id: str) -> None:
        with suppress(TmuxError):  # the next sweep tries again
            tracked.read_from_tmux(await self._keys.receipt(tracked.agent, move_id))

    async def _restart(self, tracked: Tracked, restart: Restart) -> None:
        if self._dry_run:
            log.info("would restart the agent", session=tracked.agent.name)
            return
        try:
            await self._launcher.restart(tracked, afresh=restart.afresh)
        except TmuxError as error:
            log.warning("could not restart the agent", session=tracked.agent.name, reason=str(error))


def describe(press: Press) -> Phrase:
    return phrase(f"move.{press.move}", text=shorten(mask(press.text), 200), reason=press.reason)
