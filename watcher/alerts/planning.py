"""What one destination should be sent next. Pure: parcels, rules and the time in; one errand out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from watcher.alerts.alert import Parcel
from watcher.common.times import MINUTE
from watcher.policy.actions import Event
from watcher.store.parcels import EVERY_SESSION

GATHER = 1.5
"""How long a limit alert waits for the other agents that share it."""
SUMMARY = "summary"
"""Stands for a summary among the ids of parcels."""
_FLOOD = 3


class Task(Enum):
    SEND = auto()
    SUMMARISE = auto()
    EDIT = auto()
    DROP = auto()


@dataclass(frozen=True)
class Errand:
    task: Task
    parcels: Sequence[Parcel]


@dataclass(frozen=True)
class Rules:
    holding: bool = False
    """Quiet hours, for a destination that gets a summary afterwards."""
    mutes: Mapping[str, float] = field(default_factory=dict)
    aside: Collection[str] = ()
    """What was refused, and is not to be tried again yet."""

    def hold(self, parcel: Parcel, now: float) -> bool:
        return self.holding or now < max(self.mutes.get(EVERY_SESSION, 0), self.mutes.get(parcel.alert.session, 0))


def _share_a_limit(one: Parcel, other: Parcel) -> bool:
    resets = one.alert.reset_at, other.alert.reset_at
    both_stand = one.open and other.open and one.alert.event is other.alert.event is Event.LIMIT
    return both_stand and resets[0] is not None and resets[1] is not None and abs(resets[0] - resets[1]) <= MINUTE


def _overtaken(parcel: Parcel, now: float) -> bool:
    """Its cause passed before it could be sent. A stop's outcome has an alert of its own."""
    fresh_limit = parcel.alert.event is Event.LIMIT and now - parcel.alert.at < MINUTE
    return bool(parcel.outcome) and not fresh_limit


def plan(parcels: Sequence[Parcel], rules: Rules, now: float, *, summary_due: bool = False) -> Errand | None:
    unsent = [parcel for parcel in parcels if not parcel.handled]
    if overtaken := [parcel for parcel in unsent if _overtaken(parcel, now)]:
        return Errand(Task.DROP, overtaken)
    ready = [parcel for parcel in unsent if not rules.hold(parcel, now)]
    backlog = [parcel for parcel in ready if parcel.delayed and not (parcel.open or parcel.alert.is_answer)]
    if len(backlog) > (1 if summary_due else _FLOOD) and SUMMARY not in rules.aside:
        return Errand(Task.SUMMARISE, backlog)
    ready = [parcel for parcel in ready if parcel.id not in rules.aside]
    editable = [parcel for parcel in parcels if parcel.id not in rules.aside]
    gathering = set()
    for parcel in ready:
        alert = parcel.alert
        if alert.event is Event.LIMIT and not parcel.outcome and 0 <= now - alert.at < GATHER:
            gathering.add(alert.agent_id)
        if alert.agent_id in gathering:
            continue
        group = [other for other in ready if other is parcel or _share_a_limit(parcel, other)]
        told = next((other for other in editable if other.receipt and _share_a_limit(parcel, other)), None)
        return Errand(Task.EDIT, [*_message_of(told, parcels), *group]) if told else Errand(Task.SEND, group)
    changed = next((parcel for parcel in editable if parcel.needs_edit), None)
    return Errand(Task.EDIT, _message_of(changed, parcels)) if changed else None


def _message_of(parcel: Parcel, parcels: Sequence[Parcel]) -> list[Parcel]:
    return [other for other in parcels if other.receipt == parcel.receipt]
