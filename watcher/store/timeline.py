"""Where each agent's time went, from the changes of state in its history. `loop/chronicle.py` writes those."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from detectors import State
from watcher.common.labels import with_session
from watcher.policy.activity import Activity
from watcher.store import agents, events, statuses, watchers
from watcher.store.database import Database
from watcher.store.events import Change

_ACTIVITIES = {each.value: each for each in Activity} | {State.NEEDS_INPUT: Activity.WAITING}  # of older releases


@dataclass(frozen=True, slots=True)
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
    spans: tuple[Span, ...] = field(repr=False)  # asyncio.run makes the repr of its result
    """In order, without overlaps. No span covers the time in which it was gone."""
    totals: dict[Activity, float]
    """Seconds, for every activity but GONE."""
    earlier_ids: tuple[int, ...] = ()
    via: str = ""
    """The host that it is from, and with which its name starts. Empty on this machine."""

    @property
    def title(self) -> str:
        return with_session(self.name, self.session)


def lanes(db: Database, since: float, until: float) -> list[Lane]:
    """By name, every agent that was there at some time between the two."""
    present = {each.id: each for each in statuses.list_agents(db) if each.state is not State.GONE}
    seen_until = {socket: beat.swept_at for socket, beat in watchers.heartbeats(db).items() if not beat.looking}
    sockets = {agent.id: agent.socket for agent in agents.load(db) if agent.watched}
    found = []
    for agent_id, changes in events.changes_since(db, since).items():
        last, status = changes[-1], present.get(agent_id)
        if (socket := sockets.get(agent_id)) in seen_until:
            changes.append(last._replace(at=max(seen_until[socket], last.at), state=Activity.UNWATCHED))
        # Nobody saw how long the last state of an agent that is no longer there lasted.
        if spans := spans_of(changes, since, until if status else min(until, changes[-1].at)):
            name, session = (status.name, status.session) if status else (last.name, last.session)
            found.append(Lane(agent_id, name, session, last.agent, status is None, spans, totals(spans)))
    return sorted(_joined(found), key=lambda lane: (lane.name.casefold(), lane.session, lane.spans[0].start))


def totals(spans: Iterable[Span]) -> dict[Activity, float]:
    seconds = dict.fromkeys(Activity, 0.0)
    del seconds[Activity.GONE]
    for span in spans:
        seconds[span.state] += span.end - span.start
    return seconds


def spans_of(changes: Sequence[Change], since: float, until: float) -> tuple[Span, ...]:
    """One agent's. Its last state is taken to last until `until`."""
    marks: list[tuple[float, Activity]] = []
    for change in changes:
        at, state = change.at, _ACTIVITIES.get(change.state, Activity.UNKNOWN)
        if state is Activity.UNWATCHED and marks:
            if marks[-1][1] is Activity.GONE:
                continue
            # A killed watcher's last heartbeat can be older than its last change of state.
            at = max(at, marks[-1][0])
        # After the clock was set back, an hour may have passed twice. The later telling stands.
        while marks and marks[-1][0] >= at:
            marks.pop()
        if not marks or marks[-1][1] is not state:
            marks.append((at, state))
    ends = [*(at for at, _ in marks[1:]), until]
    cut = ((state, max(at, since), min(end, until)) for (at, state), end in zip(marks, ends, strict=True))
    return tuple(Span(state, start, end) for state, start, end in cut if end > start and state is not Activity.GONE)


def _joined(separate: Iterable[Lane]) -> list[Lane]:
    namesakes: dict[tuple[str, str, str], list[Lane]] = defaultdict(list)
    for lane in sorted(separate, key=lambda lane: lane.spans[0].start):
        alike = namesakes[lane.name, lane.session, lane.agent]
        if earlier := next((each for each in alike if each.gone and each.spans[-1].end <= lane.spans[0].start), None):
            alike.remove(earlier)
            both = {state: seconds + earlier.totals[state] for state, seconds in lane.totals.items()}
            ids = (*earlier.earlier_ids, earlier.agent_id)
            alike.append(replace(lane, spans=earlier.spans + lane.spans, totals=both, earlier_ids=ids))
        else:
            alike.append(lane)
    return [lane for alike in namesakes.values() for lane in alike]
