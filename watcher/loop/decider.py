"""Decide and store: asks the policy about an agent, and journals all that it decided but the keys."""

import math
from dataclasses import replace
from functools import partial

import structlog

from detectors import State
from watcher.alerts.outbox import Outbox
from watcher.common.times import Clock
from watcher.config.live import LiveConfig
from watcher.loop import unseen_turns
from watcher.loop.actor import describe
from watcher.loop.addressing import addressed
from watcher.loop.inboxes import Inboxes
from watcher.loop.meter import Meter
from watcher.loop.reopening import is_reopenable
from watcher.loop.roster import Roster
from watcher.loop.tracked import Tracked
from watcher.observe.merge import identified, merge
from watcher.observe.records.source import RecordSource
from watcher.policy.actions import Action, Alert, MarkPrompt, Note, Press, Reply, Resolve, Restart
from watcher.policy.decide import decide
from watcher.policy.inputs import Obstacle
from watcher.store import events, requests
from watcher.store.agents import Agent
from watcher.store.database import Journal
from watcher.wording import in_english

log = structlog.get_logger(__name__)

_READ_AGAIN = 5


class Decider:
    def __init__(
        self,
        records: RecordSource,
        roster: Roster,
        inboxes: Inboxes,
        meter: Meter,
        journal: Journal,
        outbox: Outbox,
        live_config: LiveConfig,
        clock: Clock,
    ) -> None:
        self._records = records
        self._roster = roster
        self._inboxes = inboxes
        self._meter = meter
        self._journal = journal
        self._outbox = outbox
        self._live_config = live_config
        self._clock = clock

    def decide(self, tracked: Tracked) -> list[Press | Restart]:
        """Returns what is to be done once the journal has been flushed."""
        now, agent = self._clock(), self._meter.see(tracked, identified(tracked.agent, tracked.facts))
        own = {Obstacle.STATE_UNWRITABLE: self._journal.problem, Obstacle.DRY_RUN: tracked.dry_run_told}
        obstacles = [obstacle for obstacle, stands in own.items() if stands]
        observation = merge(tracked.facts, tracked.agent, obstacles, guessed=tracked.guessed)
        agent = replace(agent, reopenable=is_reopenable(agent, tracked.facts.departure, self._live_config))
        if agent.reopenable:
            observation = replace(observation, departure=replace(observation.departure, reopenable=True))
        settings = self._live_config.config.settings_for(agent.session)
        inbox = self._inboxes.open(tracked, now, self._meter.reserve_for(tracked, agent))
        decision = decide(agent.memory, observation, inbox, now, settings)
        self._meter.see_limit(tracked, agent, decision)
        memory, reading, wake_at = decision.memory, observation.reading, decision.wake_at
        for request in tracked.requests:
            self._journal.add(partial(requests.take, request_id=request.id))
        evidence = memory.stop.evidence if memory.stop and memory.state is not State.NEEDS_INPUT else reading.evidence
        agent = replace(agent, memory=memory, evidence="" if memory.state is State.WORKING else evidence)
        agent, actions = unseen_turns.catch_up(
            self._records, agent, tracked.agent.memory, observation.recorded, decision.actions, now
        )
        self._roster.update(tracked, agent)
        if memory.state is not tracked.decided_state:
            log.info(memory.state.value, session=agent.name, why=in_english(memory.why), rule=reading.rule)
        # A rule may have timed out only because the machine was busy.
        tracked.decided(min(wake_at or math.inf, now + _READ_AGAIN) if reading.problems else wake_at)
        for action in actions:
            self._store(agent, action, now)
        return [action for action in decision.actions if isinstance(action, Press | Restart)]

    def _store(self, agent: Agent, action: Action, now: float) -> None:
        match action:
            case Alert():
                log.info("alert", session=agent.name, kind=action.event.value, text=in_english(action.headline))
                self._outbox.post(addressed(action, agent))
            case Resolve():
                self._outbox.resolve(agent.cause(action.incident), action.outcome)
            case Note():
                self._roster.record(agent, now, action)
            case Reply():
                self._journal.add(partial(requests.answer, reply=action))
            case MarkPrompt():
                self._inboxes.mark(action)
            case Press():
                self._roster.record(agent, now, Note(events.KEYS, describe(action)))
