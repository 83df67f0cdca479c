"""What one destination should be sent next. Pure: deliveries, rules and the time in; one dispatch out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from watcher.common.times import MINUTE
from watcher.policy.actions import Event
from watcher.store.deliveries import EVERY_SESSION, Delivery

GATHER = 1.5
"""How long a limit alert waits for the other agents that share it."""
SUMMARY = "summary"
"""Stands for a summary among the ids of deliveries."""
_FLOOD = 3


class Task(Enum):
    SEND = auto()
    SUMMARISE = auto()
    EDIT = auto()
    DROP = auto()


@dataclass(frozen=True)
class Dispatch:
    task: Task
    deliveries: Sequence[Delivery]


@dataclass(frozen=True)
class Rules:
    holding: bool = False
    """Quiet hours, for a destination that gets a summary afterwards."""
    mutes: Mapping[str | int, float] = field(default_factory=dict)
    aside: Collection[str] = ()
    """What was refused, and is not to be tried again yet."""

    def hold(self, delivery: Delivery, now: float) -> bool:
        alert = delivery.alert
        sessions = (f"{alert.host}/{alert.session}", f"{alert.host}/*") if alert.host else (alert.session,)
        about = (EVERY_SESSION, *sessions, alert.agent_id)
        return self.holding or any(now < until for whom, until in self.mutes.items() if whom in about)


def _share_a_limit(one: Delivery, other: Delivery) -> bool:
    resets = one.alert.reset_at, other.alert.reset_at
    both_stand = one.open and other.open and one.alert.event is other.alert.event is Event.LIMIT
    return both_stand and resets[0] is not None and resets[1] is not None and abs(resets[0] - resets[1]) <= MINUTE


def _overtaken(delivery: Delivery, now: float) -> bool:
    """Its cause passed before it could be sent. A stop's outcome has an alert of its own."""
    fresh_limit = delivery.alert.event is Event.LIMIT and now - delivery.alert.at < MINUTE
    return bool(delivery.outcome) and not fresh_limit


def plan(deliveries: Sequence[Delivery], rules: Rules, now: float, *, summary_due: bool = False) -> Dispatch | None:
    unsent = [delivery for delivery in deliveries if not delivery.handled]
    if overtaken := [delivery for delivery in unsent if _overtaken(delivery, now)]:
        return Dispatch(Task.DROP, overtaken)
    ready = [delivery for delivery in unsent if not rules.hold(delivery, now)]
    backlog = [delivery for delivery in ready if delivery.delayed and not (delivery.open or delivery.alert.is_answer)]
    if len(backlog) > (1 if summary_due else _FLOOD) and SUMMARY not in rules.aside:
        return Dispatch(Task.SUMMARISE, backlog)
    ready = [delivery for delivery in ready if delivery.id not in rules.aside]
    editable = [delivery for delivery in deliveries if delivery.id not in rules.aside]
    gathering = set()
    for delivery in ready:
        alert = delivery.alert
        if alert.event is Event.LIMIT and not delivery.outcome and 0 <= now - alert.at < GATHER:
            gathering.add(alert.agent_id)
        if alert.agent_id in gathering:
            continue
        group = [other for other in ready if other is delivery or _share_a_limit(delivery, other)]
        told = next((other for other in editable if other.receipt and _share_a_limit(delivery, other)), None)
        return Dispatch(Task.EDIT, [*_message_of(told, deliveries), *group]) if told else Dispatch(Task.SEND, group)
    changed = next((delivery for delivery in editable if delivery.needs_edit), None)
    return Dispatch(Task.EDIT, _message_of(changed, deliveries)) if changed else None


def _message_of(delivery: Delivery, deliveries: Sequence[Delivery]) -> list[Delivery]:
    return [other for other in deliveries if other.receipt == delivery.receipt]
