"""Asks the policy about each agent, stores what it decided, and only then carries it out."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial

import structlog

from detectors import State
from watcher.alerts.alert import Alert
from watcher.alerts.outbox import Outbox
from watcher.common.privacy import mask
from watcher.common.readings import quotable, shows_only
from watcher.common.text import shorten
from watcher.config.live import LiveConfig
from watcher.loop.launcher import Launcher
from watcher.loop.roster import Roster, Tracked
from watcher.policy.actions import Action, MarkPrompt, Note, Press, PromptStatus, Reply, Resolve, Restart, Tell
from watcher.policy.decide import decide
from watcher.policy.inputs import Observation, Outcome, QueuedPrompt
from watcher.policy.memory import Move
from watcher.policy.prompts import as_pasted
from watcher.store import events, prompts, requests
from watcher.store.agents import Agent
from watcher.store.database import Journal
from watcher.tmux import receipts
from watcher.tmux.client import Tmux, TmuxError, attach_command
from watcher.tmux.keyboard import Keyboard, Target
from watcher.tmux.panes import Listing, has_unread_input

log = structlog.get_logger(__name__)

_READ_AGAIN = 5
_DOING = {Move.SUBMIT: "submit", Move.TAKE_BACK: "take back", Move.ESCAPE: "press Escape"}
_FAILURES = {
    None: "tmux stopped answering in the middle of it",
    Outcome.REFUSED: "the pane had changed or could not be checked, so nothing was sent",
    Outcome.STRANDED: "the text was pasted, and Enter was not safe to send",
    Outcome.UNSURE: "the screen did not confirm it",
}


def cause_of(agent: Agent, episode: int | str) -> str:
    """With an empty episode, what all of the agent's causes start with."""
    return f"{agent.id}/{episode}"


class Executor:
    def __init__(
        self, tmux: Tmux, roster: Roster, journal: Journal, outbox: Outbox, live_config: LiveConfig, *, dry_run: bool
    ) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self.on_finished: Callable[[], None] = lambda: None
        self.launcher = Launcher(tmux, roster, journal, live_config)
        self._tmux = tmux
        self._roster = roster
        self._journal = journal
        self._outbox = outbox
        self._live_config = live_config
        self._dry_run = dry_run
        self._last_request = 0
        self._prompts_changed = False

    def refresh(self) -> None:
        """Take in the queues and requests, and wake the agents that they concern."""
        self._prompts_changed = False
        queued: dict[int, list[prompts.Prompt]] = {}
        for prompt in prompts.waiting(self._journal.db):
            if prompt.status is not PromptStatus.TYPING:
                queued.setdefault(prompt.agent_id, []).append(prompt)
        asked, seen_through = requests.waiting(self._journal.db), self._last_request
        for tracked in self._roster:
            waiting = tuple(queued.get(tracked.agent.id, ()))
            new = tuple(request for request in asked.get(tracked.agent.id, ()) if request.id > seen_through)
            if waiting != tracked.prompts or new:
                tracked.prompts, tracked.requests, tracked.wake_at = waiting, tracked.requests + new, 0
                self._last_request = max([self._last_request, *(request.id for request in new)])

    def handle(self, news: list[Tracked], listing: Listing) -> None:
        """A decision that fails is raised last, so that it holds up no other agent."""
        moves: list[tuple[Tracked, Press | Restart]] = []
        failure = None
        # The last decisions may have been stored late, and then a queue would be read without its head.
        if self._prompts_changed and self._journal.flush():
            self.refresh()
        for tracked in news:
            try:
                if move_id := _cut_off_move(tracked):
                    self._start(tracked, self._read_receipt(tracked, move_id))
                else:
                    moves += [(tracked, action) for action in self._decide(tracked, listing)]
            except Exception as error:
                failure = error
        recorded = self._journal.flush()
        if recorded and self._prompts_changed:
            self.refresh()
        for tracked, action in moves:
            if isinstance(action, Restart):
                self._start(tracked, self._restart(tracked, action))
            elif recorded and self._still_wanted(action):
                self._start(tracked, self._press(tracked, action))
            else:
                tracked.outcome, tracked.wake_at = Outcome.REFUSED, 0
        if failure:
            raise failure

    def _decide(self, tracked: Tracked, listing: Listing) -> list[Press | Restart]:
        now = time.time()
        settings = self._live_config.config.settings_for(tracked.agent.session)
        decision = decide(tracked.agent.memory, self._observation(tracked, listing, now), now, settings)
        for request in tracked.requests:
            self._journal.add(partial(requests.take, request_id=request.id))
        memory, reading = decision.memory, tracked.reading
        evidence = memory.stop.evidence if memory.stop and memory.state is not State.NEEDS_INPUT else reading.evidence
        process = tracked.process.identity if tracked.process else tracked.agent.process
        evidence = "" if memory.state is State.WORKING else evidence
        self._roster.update(tracked, replace(tracked.agent, memory=memory, evidence=evidence, process=process))
        tracked.wake_at, tracked.outcome, tracked.requests = decision.wake_at, None, ()
        tracked.new_process = tracked.other_project = tracked.after_gap = tracked.receipt_read = False
        if reading.problems:  # a rule may have timed out only because the machine was busy
            tracked.wake_at = min(tracked.wake_at or math.inf, now + _READ_AGAIN)
        if memory.state is not tracked.logged_state:
            tracked.logged_state, tracked.rehearsed = memory.state, False
            log.info(memory.state.value, session=tracked.agent.name, why=memory.why, rule=reading.rule)
            self._roster.record(tracked.agent, now, events.STATE, memory.state)
        for action in decision.actions:
            self._record(tracked.agent, action, now)
        return [action for action in decision.actions if isinstance(action, Press | Restart)]

    def _observation(self, tracked: Tracked, listing: Listing, now: float) -> Observation:
        pane, stroke = tracked.pane, tracked.agent.memory.stroke
        input_unread = bool(stroke and pane and has_unread_input(tracked.tty))
        if self._journal.problem:
            obstacle = "keystrokes cannot be recorded while the state cannot be written"
        elif input_unread:
            obstacle = "the agent is not reading its input"
        else:
            obstacle = "this is a dry run" if tracked.rehearsed else pane.obstacle if pane else ""
        detector = tracked.process.detector if tracked.process else None
        expired = [prompt for prompt in tracked.prompts if prompt.expires and now >= prompt.rush_until]
        for prompt in expired:
            self._record(tracked.agent, MarkPrompt(prompt.id, PromptStatus.REMOVED), now)
        waiting = (prompt for prompt in tracked.prompts if prompt not in expired)
        return Observation(
            tracked.reading,
            obstacle,
            tracked.departure,
            tracked.new_process,
            tracked.other_project,
            last_output_at=tracked.printed_by if pane else None,
            last_progress_at=tracked.progress_at,
            last_key_at=listing.last_keys.get(pane.id) if pane else None,
            others_resumed_at=self._others_resumed_at(tracked),
            holds_our_text=bool(stroke and detector and shows_only(detector, tracked.capture, as_pasted(stroke.text))),
            capture=tracked.capture,
            input_unread=input_unread,
            outcome=tracked.outcome,
            paste_number=tracked.paste_number,
            after_gap=tracked.after_gap,
            conversation_since=tracked.process.conversation_since if tracked.process else None,
            prompts=tuple(map(_queued, waiting)),
            requests=tracked.requests,
        )

    def _others_resumed_at(self, tracked: Tracked) -> float | None:
        """When another agent that shares this one's reset was last resumed."""
        stop = tracked.agent.memory.stop
        if stop is None:
            return None
        moments = []
        for other in self._roster:
            memory = other.agent.memory
            if other is tracked or other.agent.kind != tracked.agent.kind:
                continue
            if memory.stop and memory.stroke and memory.stroke.move is Move.SUBMIT:
                reset_at, at = memory.stop.reset_at, memory.stroke.at
            else:
                reset_at, at = memory.resumed_for, memory.resumed_at or 0
            if at and abs((reset_at or 0) - (stop.reset_at or 0)) < 60:
                moments.append(at)
        return max(moments, default=None)

    def _record(self, agent: Agent, action: Action, now: float) -> None:
        match action:
            case Tell():
                log.info("alert", session=agent.name, kind=action.event.value, text=action.headline)
                self._outbox.post(_alert(agent, action, now))
            case Resolve():
                self._outbox.resolve(cause_of(agent, action.episode), action.outcome)
            case Note():
                self._roster.record(agent, now, action.kind, action.detail, action.seconds, action.reset_at)
            case Reply():
                self._journal.add(partial(requests.answer, reply=action))
            case MarkPrompt():
                self._prompts_changed = True
                self._journal.add(
                    partial(prompts.mark, prompt_id=action.prompt_id, status=action.status, answer=action.answer)
                )
            case Press():
                self._roster.record(agent, now, "keys", _describe(action))

    def _still_wanted(self, press: Press) -> bool:
        """Whether a prompt was not removed between our reading the queue and claiming it."""
        prompt = prompts.get(self._journal.db, press.prompt_id) if press.prompt_id is not None else None
        return press.prompt_id is None or (prompt is not None and prompt.status is PromptStatus.TYPING)

    def _start(self, tracked: Tracked, work: Coroutine[None, None, None]) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            if not task.cancelled() and task.exception():
                log.error("a move failed", session=tracked.agent.name, exc_info=task.exception())
            tracked.busy, tracked.wake_at = False, 0
            self.on_finished()

        tracked.busy = True
        task = asyncio.create_task(work)
        task.add_done_callback(finished)
        self.tasks.add(task)

    async def _press(self, tracked: Tracked, press: Press) -> None:
        agent, pane, process = tracked.agent, tracked.pane, tracked.process
        if self._dry_run or pane is None or process is None:
            log.info(f"would {_describe(press)}", session=agent.name)
            tracked.outcome, tracked.rehearsed = Outcome.REFUSED, self._dry_run
            return
        log.info(_describe(press), session=agent.name)
        target = Target(agent.server, pane.id, pane.pid, process.detector, process.in_front, tracked.history)
        keyboard = Keyboard(self._tmux, target)
        tracked.outcome = await keyboard.press(press)
        tracked.paste_number = keyboard.paste_number
        if failure := _FAILURES.get(tracked.outcome):
            log.warning(failure, session=agent.name)
            self._roster.record(agent, time.time(), "keys", failure)

    async def _read_receipt(self, tracked: Tracked, move_id: str) -> None:
        with suppress(TmuxError):  # the next sweep tries again
            receipt = await receipts.read(self._tmux, tracked.agent.server, tracked.agent.pane, move_id)
            tracked.receipt_read = tracked.after_gap = True
            if receipt:
                tracked.outcome, tracked.paste_number = receipt.outcome, receipt.paste_number

    async def _restart(self, tracked: Tracked, restart: Restart) -> None:
        if self._dry_run:
            log.info("would restart the agent", session=tracked.agent.name)
            return
        try:
            await self.launcher.restart(tracked, afresh=restart.afresh)
        except TmuxError as error:
            log.warning("could not restart the agent", session=tracked.agent.name, reason=str(error))
        self._prompts_changed = True


def _cut_off_move(tracked: Tracked) -> str:
    """The id of a move that has no outcome, if its pane may hold a receipt for it."""
    stroke = tracked.agent.memory.stroke
    same_pane = tracked.pane and tracked.agent.process and not tracked.new_process
    cut_off = stroke and stroke.move and tracked.outcome is None and not tracked.receipt_read
    return stroke.move_id if stroke and cut_off and same_pane else ""


def _queued(prompt: prompts.Prompt) -> QueuedPrompt:
    boots, in_doubt = prompt.source == prompts.BOOT, prompt.status is PromptStatus.UNSURE
    return QueuedPrompt(prompt.id, prompt.text, prompt.rush_until, prompt.wants_answer, boots, prompt.source, in_doubt)


def _describe(press: Press) -> str:
    text = f' "{shorten(mask(press.text), 200)}"' if press.text else ""
    return f"{_DOING[press.move]}{text}: {press.reason}"


def _alert(agent: Agent, tell: Tell, now: float) -> Alert:
    return Alert(
        tell.event,
        now,
        tell.headline,
        tell.detail,
        quotable(tell.quote),
        attach_command(agent.socket, agent.target) if tell.in_person else "",
        agent.name,
        agent.session,
        agent.id,
        tell.episode,
        "" if tell.episode is None else cause_of(agent, tell.episode),
        tell.choices,
        tell.reset_at,
        tell.due_at,
        tell.silent,
        tell.asked_for,
    )
