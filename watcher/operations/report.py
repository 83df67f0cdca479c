"""The report: what needs the user now, what each agent did, and where its time went."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from detectors import State
from watcher.common.labels import first_line, with_session
from watcher.common.phrases import Text, joined, scrubbed
from watcher.common.privacy import mask
from watcher.common.times import DAY
from watcher.context import Context
from watcher.operations import health, quota
from watcher.operations.calls import LocalClient, operation
from watcher.operations.client import on_every_host
from watcher.operations.quota import QuotaWindow as QuotaWindow
from watcher.policy.activity import Activity as Activity
from watcher.policy.activity import activity
from watcher.policy.departures import left_behind
from watcher.store import agents, boards, events, hosts, lookup, statuses, turns
from watcher.store import timeline as stored
from watcher.store.database import Database
from watcher.store.timeline import Lane as Lane
from watcher.store.timeline import Span as Span
from watcher.store.turns import FinishedTurn as FinishedTurn


@dataclass(frozen=True)
class Need:
    agent_id: int
    name: str
    session: str
    why: Text
    since: float
    resumable: bool
    """The user's word lets it go on."""
    attach: str
    """Empty if the agent is gone."""
    via: str = ""
    """The host that it is from, and with which its name starts. Empty on this machine."""
    address: str = ""
    """What to call it in a command, if an agent on a host has its name too."""

    @property
    def title(self) -> str:
        return with_session(self.name, self.session)


@dataclass(frozen=True)
class AgentReport:
    lane: Lane
    count: int
    """Of its turns."""
    turns: tuple[FinishedTurn, ...] = field(repr=False)
    """The latest of them, oldest first."""


@dataclass(frozen=True)
class JobReport:
    name: str
    runs: dict[str, int]
    """How many ended in each status."""
    last_at: float
    last_status: str
    last_line: Text
    """The start of its last answer, or why there was none."""
    via: str = ""


@dataclass(frozen=True)
class CardReport:
    id: int
    title: str
    state: str
    at: float
    detail: Text
    commit: str


@dataclass(frozen=True)
class BacklogReport:
    name: str
    repository: str
    branch: str
    status: Text
    """Sentences on its latest run, if that was in the period."""
    cards: tuple[CardReport, ...]
    """Those that became landed, parked or unknown in the period, and still are."""
    last_run_tokens: int | None
    """None if that run began before the period. Earlier runs' totals are not kept."""
    via: str = ""


@dataclass(frozen=True)
class Report:
    """The agents' words in it are masked."""

    since: float
    until: float
    cut: bool
    """It was asked to go further back than history is kept."""
    warnings: tuple[Text, ...]
    """About the watcher itself."""
    needs: tuple[Need, ...]
    agents: tuple[AgentReport, ...]
    jobs: tuple[JobReport, ...]
    backlogs: tuple[BacklogReport, ...]
    quota: tuple[QuotaWindow, ...]
    partial: bool = False
    """A host is left out."""


@operation
async def timeline(context: Context, since: float, until: float) -> list[Lane]:
    """By name, those that have quit included. A span that still lasts ends at `until`, which is not after now."""
    return stored.lanes(context.db, since, until, with_spans=True)


@operation
async def report(context: Context, seconds: float = DAY, most_turns: int | None = None) -> Report:
    """On the last `seconds`. With `most_turns`, each machine lists no more than that, and counts the rest."""
    db, now = context.db, time.time()
    since = now - min(seconds, events.RETENTION)
    by_agent = list(_agents(db, since, now, most_turns))
    client = LocalClient(context)
    far, missing = await on_every_host(context, report(seconds, most_turns))
    return Report(
        since,
        now,
        seconds > events.RETENTION,
        (*(each.text for each in (await client.run(health.health())).warnings), *missing),
        tuple(chain(_needs(context, now), *(each.needs for each in far))),
        tuple(chain(by_agent, *(each.agents for each in far))),
        tuple(chain(_jobs(context, since), *(each.jobs for each in far))),
        tuple(chain(_backlogs(context, since), *(each.backlogs for each in far))),
        tuple(await client.run(quota.windows())),
        partial=len(far) < len(context.hosts),
    )


def _agents(db: Database, since: float, until: float, most_turns: int | None) -> Iterator[AgentReport]:
    lanes = stored.lanes(db, since, until)
    counts = {id_: events.count_turns(db, id_, since, until) for lane in lanes for id_ in lane.ids}
    in_lanes = [sum(counts[id_] for id_ in lane.ids) for lane in lanes]
    each = max(in_lanes, default=0)
    if most_turns is not None:
        each = bisect_right(range(1, each + 1), most_turns, key=lambda most: sum(min(n, most) for n in in_lanes))
    for lane, count in zip(lanes, in_lanes, strict=True):
        listed: list[FinishedTurn] = []
        for id_ in reversed(lane.ids):
            if counts[id_] and len(listed) < each:
                listed[:0] = turns.finished(db, id_, since, until, each - len(listed))
        yield AgentReport(lane, count, tuple(listed))


def _needs(context: Context, now: float) -> Iterator[Need]:
    """As last seen, if nobody is watching."""
    memories = {agent.id: agent.memory for agent in agents.load(context.db)}
    taken = set().union(*map(lookup.words_for, hosts.agents_of(context.db, context.hosts.values())))
    for agent in statuses.list_agents(context.db):
        memory, gone = memories.get(agent.id), agent.state is State.GONE
        if memory is None:
            continue
        # No watcher may have seen it go, as after a reboot.
        stranded = gone and (agent.stopped or agent.queued) and not memory.process.restarting
        if agent.needs_user or stranded or (not gone and activity(memory, now) is Activity.WAITING):
            held = agent.held or (agent.paused and (agent.stopped or agent.queued > 0))
            resumable = held and not (gone or agent.state is State.NEEDS_INPUT or agent.prompts_in_doubt)
            since = memory.attention.since if memory.attention and not gone else agent.since
            why = joined(". ", scrubbed(agent.why, mask), left_behind(memory, agent.queued) if gone else None)
            attach, address = "" if gone else agent.attach, lookup.address(agent) if agent.name in taken else ""
            yield Need(agent.id, agent.name, agent.session, why, since, resumable, attach, address=address)


def _jobs(context: Context, since: float) -> tuple[JobReport, ...]:
    from watcher.jobs import store  # a watcher with no jobs does not load them until it is asked for a report

    found = []
    for name, (counts, last) in sorted(store.tallies_since(context.db, since).items()):
        answer = first_line(store.answer(context.db, last.id))
        line = answer if last.status.ok else scrubbed(last.detail, mask) or answer
        found.append(JobReport(name, counts, last.started_at, last.status, line))
    return tuple(found)


def _backlogs(context: Context, since: float) -> Iterator[BacklogReport]:
    if not boards.marks(context.db):
        return
    from watcher.backlog import overview, store
    from watcher.backlog.cards import CardState

    outcomes = (CardState.LANDED, CardState.PARKED, CardState.UNKNOWN)
    settled = [card for card in store.cards_changed_since(context.db, since) if card.state in outcomes]
    for board in store.boards(context.db):
        cards = tuple(
            CardReport(
                card.id,
                mask(card.task.title),
                card.state.value,
                card.changed_at,
                scrubbed(card.detail, mask),
                card.commit,
            )
            for card in settled
            if card.board == board.id
        )
        run = board.run
        recent = run and (run.is_under_way or (run.ended_at or run.started_at) >= since)
        status = scrubbed(overview.status(board, running=board.is_running), mask) if recent else ""
        # A scheduled run that found nothing to do has neither.
        if cards or status:
            tokens = run.tokens if run and run.started_at >= since else None
            yield BacklogReport(board.name, board.repository, board.branch, status, cards, tokens)
