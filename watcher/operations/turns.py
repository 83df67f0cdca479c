"""Waiting for the end of a turn. The watcher stores what it sees, and this reads that after each commit."""

import math
import time
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum

from detectors import Newest, State
from detectors.text import letters
from watcher.common.errors import UserError
from watcher.common.phrases import Text, joined, phrase
from watcher.common.times import MINUTE, doubled
from watcher.context import Context
from watcher.operations import answers
from watcher.operations.answers import Answer
from watcher.operations.calls import LocalClient, operation
from watcher.operations.panes import read_agent
from watcher.policy.actions import PromptStatus
from watcher.store import agents, prompts, watchers
from watcher.store.agents import Agent
from watcher.store.commits import CommitWaiter
from watcher.store.prompts import Prompt

_POLL = 0.25
_LOOK_EVERY = 2
"""For what changes with no write: a watcher that was killed, or is stuck."""
_CATCH_UP = 2
"""Seconds, beyond its interval, in which the watcher will have acted on a change."""
_WATCHER_RESTART = 10


class Ending(StrEnum):
    FINISHED = "finished"
    NEEDS_USER = "needs_user"
    CUT_SHORT = "cut_short"
    """The turn was interrupted, its prompt was removed, or the agent has gone."""
    NO_WATCHER = "no_watcher"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class WaitResult:
    ending: Ending
    text: Text

    @classmethod
    def not_done(cls, reason: Text, *, maybe_done: bool) -> "WaitResult":
        return cls(Ending.NO_WATCHER, phrase("sentence", clause=reason))


@dataclass(frozen=True)
class _Sign:
    """What the state says now. It is believed once it has said so for `patience` seconds."""

    ending: Ending
    text: Text
    patience: float = 0
    at_rest: bool = False
    """No turn was seen, so a look at the pane can tell sooner that none has just begun."""


@operation
async def wait(
    context: Context, agent_id: int, prompt_id: int | None = None, *, seconds: float | None = None
) -> WaitResult:
    """For the turn of that prompt; with none, for that of the last one queued, or else for the one under way."""
    waiter = _Waiter(context, agent_id, prompt_id)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    standing, since = None, 0.0
    with closing(CommitWaiter(context.db, _POLL)) as commits:
        while True:
            sign, now = waiter.sign(), time.monotonic()
            is_new = (sign and sign.ending) != standing
            if is_new:
                standing, since = sign and sign.ending, now
            if sign and (now - since >= sign.patience or (is_new and sign.at_rest and await waiter.screen_agrees())):
                return waiter.result(sign.ending, sign.text)
            if now >= deadline:
                if sign and sign.ending in (Ending.NEEDS_USER, Ending.NO_WATCHER):  # these say more than the time does
                    return waiter.result(sign.ending, sign.text)
                return waiter.result(Ending.TIMEOUT, phrase("wait.timeout", name=waiter.name))
            await commits.rest(min(_LOOK_EVERY, deadline - now, since + sign.patience - now if sign else math.inf))


class _Waiter:
    def __init__(self, context: Context, agent_id: int, prompt_id: int | None) -> None:
        self.name = ""
        self._context = context
        self._agent_id = agent_id
        # A prompt leaves the queue in the same write that begins its turn, so one of the two reads finds it.
        queued = prompts.waiting(context.db, agent_id)
        self._prompt_id = prompt_id or (queued[-1].id if queued else None)
        self._turn_since: float | None = None
        self._earlier_finish = 0.0
        self._was_watched = False
        self._catch_up = context.config.watch.interval + _CATCH_UP

    def _prompt(self) -> Prompt | None:
        return prompts.get(self._context.db, self._prompt_id) if self._prompt_id else None

    def result(self, ending: Ending, text: Text) -> WaitResult:
        prompt = self._prompt()
        left = phrase("wait.still_queued", prompt=prompt.id) if prompt and prompt.status in prompts.WAITING else None
        return WaitResult(ending, joined(" ", text, left))

    def sign(self) -> _Sign | None:
        agent = agents.get(self._context.db, self._agent_id)
        if agent is None or not agent.watched:
            return _Sign(Ending.CUT_SHORT, phrase("sentence", clause=phrase("refusal.not_watched")))
        self.name = agent.name
        if self._prompt_id is None and self._turn_since is None and (turn := agent.memory.turns.current):
            self._prompt_id, self._turn_since = turn.prompt_id, turn.since
            self._earlier_finish = agent.memory.turns.finished_at
        prompt = self._prompt()
        ended = self._prompt_ended(agent, prompt) if self._prompt_id else self._turn_ended(agent)
        return ended or self._unwatched(agent) or self._gone(agent) or self._held(agent, prompt) or self._rests(agent)

    def _prompt_ended(self, agent: Agent, prompt: Prompt | None) -> _Sign | None:
        match prompt.status if prompt else PromptStatus.REMOVED:
            case PromptStatus.FINISHED:
                return _ended(agent, finished=True)
            case PromptStatus.INTERRUPTED:
                return _ended(agent, finished=False)
            case PromptStatus.REMOVED:
                return _Sign(Ending.CUT_SHORT, phrase("wait.removed", prompt=self._prompt_id))
        return None

    def _turn_ended(self, agent: Agent) -> _Sign | None:
        """A turn that the user began. The next may be under way already."""
        memory = agent.memory
        if self._turn_since is None or (memory.turns.current and memory.turns.current.since == self._turn_since):
            return None
        return _ended(agent, finished=memory.turns.finished_at != self._earlier_finish)

    def _unwatched(self, agent: Agent) -> _Sign | None:
        beat = watchers.heartbeats(self._context.db).get(agent.socket)
        if not (beat and beat.running):
            return _Sign(Ending.NO_WATCHER, phrase("wait.no_watcher"), _WATCHER_RESTART if self._was_watched else 0)
        self._was_watched = True
        if beat.overdue(time.time()):  # as for a moment after the machine has slept
            return _Sign(Ending.NO_WATCHER, phrase("wait.watcher_stuck"), self._catch_up + _WATCHER_RESTART)
        return None

    def _gone(self, agent: Agent) -> _Sign | None:
        memory, process, patience = agent.memory, agent.memory.process, self._catch_up
        if memory.state is not State.GONE:
            return None
        settings = self._context.config.settings_for(agent.session)
        will_restart = process.crashed_run is not None and process.restarts < settings.max_restarts
        starting = (agent.started_by_us or agent.project) and (process.restarting or not agent.pid)
        if (starting and not agent.reopenable) or (agent.started_by_us and will_restart and not memory.paused):
            patience += doubled(settings.restart_wait, process.restarts, 10 * MINUTE) + MINUTE
        return _Sign(Ending.CUT_SHORT, _ended(agent, finished=False).text, patience)

    def _held(self, agent: Agent, prompt: Prompt | None) -> _Sign | None:
        """Whatever the user is alerted to, and the holds that they chose themselves."""
        memory = agent.memory
        stop_held = memory.stop and (memory.stop.hold or memory.paused) and memory.state is not State.WORKING
        next_up = prompt and prompt.status is PromptStatus.QUEUED and memory.state is State.IDLE
        if (memory.attention and memory.attention.told) or stop_held or (next_up and memory.paused):
            return _Sign(Ending.NEEDS_USER, phrase("wait.needs_user", name=agent.name, why=memory.why), self._catch_up)
        return None

    def _rests(self, agent: Agent) -> _Sign | None:
        """The turn was over before the wait began, unless the watcher has yet to see it start."""
        memory = agent.memory
        if self._prompt_id or memory.turns.current or memory.stop or memory.state is not State.IDLE:
            return None
        ended = _ended(agent, finished=memory.newest is not Newest.INTERRUPTION)
        # A prompt with nothing under it yet may be a turn that is slow to start.
        unanswered = memory.newest is Newest.PROMPT
        return _Sign(ended.ending, ended.text, MINUTE / 2 if unanswered else self._catch_up, at_rest=not unanswered)

    async def screen_agrees(self) -> bool:
        try:
            look, agent = await read_agent(self._context, self._agent_id), agents.get(self._context.db, self._agent_id)
        except UserError:
            return False
        # Text in the box may be a prompt whose Enter the agent has not read yet.
        if not (look and agent and look.reading.can_type):
            return False
        return (look.reading.state, look.reading.newest) == (State.IDLE, agent.memory.newest)


def _ended(agent: Agent, *, finished: bool) -> _Sign:
    if finished:
        return _Sign(Ending.FINISHED, phrase("wait.finished", name=agent.name))
    if agent.memory.state is State.GONE:
        return _Sign(Ending.CUT_SHORT, phrase("wait.gone", name=agent.name, reason=agent.memory.why))
    return _Sign(Ending.CUT_SHORT, phrase("wait.interrupted", name=agent.name))


@operation
async def answer_to(context: Context, prompt_id: int) -> Answer:
    """Not masked. The agent's last answer is the whole one, but by now it may be that of a later prompt."""
    prompt = prompts.get(context.db, prompt_id)
    if prompt is None or (prompt.text.startswith("/") and not prompt.answer):
        return Answer("", whole=True)
    seen = Answer(prompt.answer, whole=False)
    try:
        last = await LocalClient(context).run(answers.last(prompt.agent_id, masked=False))
    except UserError:
        return seen
    agent = agents.get(context.db, prompt.agent_id)
    moved_on = agent is None or agent.memory.turns.current or prompts.any_sent_after(context.db, prompt)
    same_end = (end := letters(prompt.answer)) and letters(last.text).endswith(end)
    return last if not moved_on or (last.whole and same_end) else seen
