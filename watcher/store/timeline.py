"""Where each agent's time went, from the marks in its history. `loop/chronicle.py` writes those."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from detectors import State
from watcher.common.labels import with_session
from watcher.policy.activity import Activity
from watcher.store import agents, marks, statuses, watchers
from watcher.store.database import Database
from watcher.store.marks import TOTALLED, Change


@dataclass(slots=True)  # not frozen, which triples the time to make the day's many thousands
class Span:
    state: Activity
    start: float
    end: float


@dataclass(frozen=True)
class Lane:
    """One agent, with those that had its name before it: a quit or a `/clear` begins no new lane."""

    agent_id: int
    name: str
    """Its latest."""
    session: str
    agent: str
    gone: bool
    start: float
    end: float
    """Of the time in the period that it was there."""
    totals: dict[Activity, float]
    """Seconds, for every activity but GONE."""
    earlier_ids: tuple[int, ...] = ()
    via: str = ""
    """The host that it is from, and with which its name starts. Empty on this machine."""
    spans: tuple[Span, ...] = field(default=(), repr=False)  # asyncio.run makes the repr of its result
    """Only if they were asked for. In order, without overlaps. No span covers the time in which it was gone."""

    @property
    def ids(self) -> tuple[int, ...]:
        return *self.earlier_ids, self.agent_id

    @property
    def title(self) -> str:
        return with_session(self.name, self.session)


def lanes(db: Database, since: float, until: float, *, with_spans: bool = False) -> list[Lane]:
    """By name, every agent that was there at some time between the two."""
    found = _joined(_separate(db, since, until, with_spans))
    return sorted(found, key=lambda lane: (lane.name.casefold(), lane.session, lane.start))


def totals(of_lanes: Sequence[Lane]) -> dict[Activity, float]:
    return {state: math.fsum(lane.totals[state] for lane in of_lanes) for state in TOTALLED}


def spans_of(changes: Sequence[Change], since: float, until: float) -> tuple[Span, ...]:
    """One agent's. Its last state is taken to last until `until`."""
    if not changes:
        return ()
    edges = [max(changes[0][0], since), *(at for at, _ in changes[1:]), until]
    cut, gone = zip(changes, edges, edges[1:], strict=False), Activity.GONE
    return tuple(Span(state, start, end) for (_, state), start, end in cut if end > start and state is not gone)


def _separate(db: Database, since: float, until: float, with_spans: bool) -> Iterator[Lane]:
    present = {each.id: each for each in statuses.list_agents(db) if each.state is not State.GONE}
    last_looks = {socket: beat.swept_at for socket, beat in watchers.heartbeats(db).items() if not beat.looking}
    seen_until = {
        agent.id: at for socket, at in last_looks.items() for agent in agents.load(db, socket) if agent.watched
    }
    for agent_id, name, session, agent, changed_at in marks.subjects(db, since):
        status, lost_at = present.get(agent_id), math.inf
        if agent_id in seen_until and (newest := marks.last_before(db, agent_id, math.inf)):
            changed_at = max(seen_until[agent_id], changed_at)
            lost_at = math.inf if newest.state is Activity.GONE else max(changed_at, newest.at)
        # Nobody saw how long the last state of an agent that is no longer there lasted.
        end = until if status else min(until, changed_at)
        first, last = marks.first_from(db, agent_id, since), marks.last_before(db, agent_id, end)
        if not (first and last):
            continue
        start, end = max(first.at, since), last.at if last.state is Activity.GONE else end
        if end <= start:
            continue
        known_until = max(start, min(end, lost_at))
        both = zip(TOTALLED, first.seconds_by(start), last.seconds_by(known_until), strict=True)
        seconds = {state: after - before for state, before, after in both}
        seconds[Activity.UNWATCHED] += end - known_until
        spans: tuple[Span, ...] = ()
        if with_spans:
            changes = marks.between(db, agent_id, start, end)
            if known_until < end and changes[-1][1] is not Activity.UNWATCHED:
                changes.append((known_until, Activity.UNWATCHED))
            spans = spans_of(changes, start, end)
        name, session = (status.name, status.session) if status else (name, session)
        yield Lane(agent_id, name, session, agent, status is None, start, end, seconds, spans=spans)


def _joined(separate: Iterable[Lane]) -> list[Lane]:
    namesakes: dict[tuple[str, str, str], list[list[Lane]]] = defaultdict(list)
    for lane in sorted(separate, key=lambda lane: lane.start):
        alike = namesakes[lane.name, lane.session, lane.agent]
        place = next((n for n, each in enumerate(alike) if each[-1].gone and each[-1].end <= lane.start), None)
        alike.append([] if place is None else alike.pop(place))
        alike[-1].append(lane)
    return [_as_one(parts) if parts[1:] else parts[0] for alike in namesakes.values() for parts in alike]


def _as_one(parts: list[Lane]) -> Lane:
    ids, spans = tuple(each.agent_id for each in parts[:-1]), tuple(span for each in parts for span in each.spans)
    return replace(parts[-1], start=parts[0].start, totals=totals(parts), earlier_ids=ids, spans=spans)
