"""The report in words, whole or in a given room. Whatever is left out is counted."""

import math
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from watcher.common.phrases import Text, joined, phrase, scrubbed
from watcher.common.text import shorten
from watcher.common.times import HOUR
from watcher.operations.report import (
    Activity,
    AgentReport,
    BacklogReport,
    CardReport,
    FinishedTurn,
    JobReport,
    Need,
    QuotaWindow,
    Report,
)
from watcher.store.timeline import totals
from watcher.wording import say

_TOTALLED = [each for each in Activity if each not in (Activity.IDLE, Activity.GONE)]
_TURNS = (20, 10, 5, 3, 2, 1, 0)
_ROWS = (50, 40, 30, 25, 20, 15, 12, 10, 8, 6, 4, 3, 2, 1)
_SHOWN = 0.5  # fewer seconds would read as none
_BLIND = (Activity.UNKNOWN, Activity.UNWATCHED)
_SHORTEST_TURN = 10
"""Bytes."""
MOST_TO_READ = 2000
"""Turns, in a report that is read on a phone or a page."""
_LANDED = "landed"
_NOTICED = 60
"""Any agent's start, and any restart of the watcher, has a blind moment. It is not worth a paragraph."""


def title(report: Report) -> Text:
    return phrase("report.title", since=report.since)


def turns_in(room: int) -> int:
    """No more can fit, so no more need be read."""
    return room // _SHORTEST_TURN


def where_the_rest_is(report: Report) -> Text:
    """Empty if it holds every turn."""
    if all(len(agent.turns) == agent.count for agent in report.agents):
        return ""
    hours = math.ceil(round(report.until - report.since) / HOUR)
    return phrase("report.see_all", command=f"panesitter report --all --since {hours}h")


def whole(report: Report, resume: str) -> Text:
    """`resume` is the reader's command for lifting a hold."""
    return joined("\n\n", *_paragraphs(report, _ranked(report), resume, None, None))


def shortened(report: Report, resume: str, room: int) -> Text | None:
    """In `room` bytes, or None if the whole fits. Older turns go first, and then the ends of the lists."""
    ranked = _ranked(report)

    def fits(most_turns: int | None, most_rows: int | None) -> bool:
        """It words no more than it takes to tell."""
        listed = (agent.count if most_turns is None else min(agent.count, most_turns) for agent in report.agents)
        paragraphs = filter(None, _paragraphs(report, ranked, resume, most_turns, most_rows))
        sizes = accumulate(len(say(each, report.until).encode()) + 2 for each in paragraphs)
        return sum(listed) <= turns_in(room) and all(size - 2 <= room for size in sizes)

    if fits(None, None):
        return None
    ways = [*((turns, None) for turns in _TURNS), *((0, rows) for rows in _ROWS)]
    return joined("\n\n", *_paragraphs(report, ranked, resume, *next((way for way in ways if fits(*way)), ways[-1])))


def time_spent(seconds: Mapping[Activity, float]) -> Text:
    spent = (phrase(f"report_total.{each}", seconds=seconds[each]) for each in _TOTALLED if seconds[each] >= _SHOWN)
    return joined(", ", *spent)


@dataclass(frozen=True)
class _Ranked:
    active: list[AgentReport]
    """The busiest first, so that they are the last to be left out."""
    idle: list[str]
    in_all: Text


def _ranked(report: Report) -> _Ranked:
    agents = report.agents
    ranked = sorted(agents, key=lambda each: (-each.count, -each.lane.totals[Activity.WORKING], -_not_idle(each)))
    in_all = phrase("report.in_all", n=sum(agent.count for agent in agents), agents=len(agents))
    return _Ranked(
        list(filter(_did_something, ranked)),
        sorted(agent.lane.title for agent in agents if not _did_something(agent)),
        joined("\n", in_all, time_spent(totals([agent.lane for agent in agents]))),
    )


def _paragraphs(
    report: Report, ranked: _Ranked, resume: str, most_turns: int | None, most_rows: int | None
) -> Iterator[Text]:
    """Some are empty."""

    def listed(heading: Text, rows: Sequence[Text]) -> Text:
        return joined("\n", heading, *rows[:most_rows], _more(rows, most_rows)) if rows else ""

    needs = [_need(need, resume, report.until, brief=most_rows is not None) for need in report.needs]
    stuck = sum(card.state != _LANDED for board in report.backlogs for card in board.cards)
    no_needs = phrase("report.no_needs_known") if report.partial else phrase("report.no_needs")
    yield phrase("report.cut") if report.cut else ""
    yield listed(phrase("report.needs"), needs) or (phrase("report.only_cards", n=stuck) if stuck else no_needs)
    yield listed("", [joined(" ", "⚠", warning) for warning in report.warnings])
    yield from _agents(ranked, most_turns, most_rows) if report.agents else [phrase("report.no_agents")]
    yield listed(phrase("report.jobs"), [_job(job) for job in report.jobs])
    yield from (_backlog(board, most_turns, most_rows) for board in report.backlogs[:most_rows])
    yield _more(report.backlogs, most_rows)
    yield listed(phrase("report.quota"), [_window(window, report.until) for window in report.quota])


def _more(rows: Sequence[object], most: int | None) -> Text:
    return phrase("report.more", n=len(rows) - most) if most and len(rows) > most else ""


def _need(need: Need, resume: str, now: float, *, brief: bool) -> Text:
    line = phrase("report.need", name=need.title, age=now - need.since, why=need.why)
    if brief or not need.attach:
        return line
    # The bot reads a name up to the end of the line, and a shell does not.
    name = need.address or need.name
    name = name if resume.startswith("/") else shlex.quote(name)
    resumes = phrase("report.need.resume", command=f"{resume} {name}")
    return joined("\n  ", line, resumes if need.resumable else phrase("report.need.attach", command=need.attach))


def _agents(ranked: _Ranked, most_turns: int | None, most_rows: int | None) -> Iterator[Text]:
    if len(active := ranked.active) > 2:
        yield ranked.in_all
    yield from (_agent(agent, most_turns) for agent in active[:most_rows])
    if most_rows and len(active) > most_rows:
        yield phrase("report.more_agents", n=len(active) - most_rows)
    if idle := ranked.idle:
        yield joined(" ", phrase("report.idle", names=", ".join(idle[:most_rows])), _more(idle, most_rows))


def _not_idle(agent: AgentReport) -> float:
    return sum(agent.lane.totals[each] for each in _TOTALLED)


def _did_something(agent: AgentReport) -> bool:
    seconds = agent.lane.totals
    return bool(agent.count) or any(seconds[each] >= (_NOTICED if each in _BLIND else _SHOWN) for each in _TOTALLED)


def _agent(agent: AgentReport, most_turns: int | None) -> Text:
    lane, count = agent.lane, agent.count
    if lane.gone:
        heading = phrase("report.agent_gone", name=lane.title, n=count, at=lane.end)
    else:
        heading = phrase("report.agent", name=lane.title, n=count)
    shown = agent.turns[::-1][:most_turns][::-1]
    skipped = count - len(shown)
    earlier = phrase("report.earlier_turns", n=skipped) if 0 < skipped < count else None
    return joined("\n", heading, time_spent(lane.totals), earlier, *map(_turn, shown))


def _turn(turn: FinishedTurn) -> Text:
    took = phrase("report.took", took=turn.seconds) if turn.seconds >= _SHOWN else None
    answer = phrase("report.answer", line=turn.answer) if turn.answer else None
    return joined("\n", joined(" ", phrase("report.turn", at=turn.at), turn.prompt, took), answer)


def _job(job: JobReport) -> Text:
    runs = joined(", ", *(phrase("report.job_runs", n=n, status=_status(status)) for status, n in job.runs.items()))
    line = _one_line(job.last_line)
    last = phrase("report.job_last", at=job.last_at, status=_status(job.last_status), line=line) if line else None
    return joined("\n", phrase("report.job", name=job.name, runs=runs), last)


def _status(of_run: str) -> Text:
    return phrase(f"run_status.{of_run}")


def _one_line(text: Text) -> Text:
    """Still a phrase, so that the dashboard can write a time in it in the browser's zone."""
    return text and scrubbed(text, lambda words: shorten(words, 120) or " ")


def _backlog(board: BacklogReport, most_landed: int | None, most_rows: int | None) -> Text:
    """Cards that need the user come first, and are the last to be left out."""
    landed = [card for card in board.cards if card.state == _LANDED]
    shown = [card for card in board.cards if card.state != _LANDED][:most_rows] + landed[:most_landed]
    counts = sorted(Counter(card.state for card in board.cards).items())
    tally = (phrase("report.cards", n=n, state=phrase(f"card_state.{state}")) for state, n in counts)
    return joined(
        "\n",
        joined(": ", phrase("report.backlog", name=board.name, branch=board.branch), joined(", ", *tally)),
        _one_line(board.status),
        phrase("host.cards_there", host=board.via) if board.via and board.cards else None,
        phrase("report.backlog_tokens", n=board.last_run_tokens) if board.last_run_tokens else None,
        *map(_card, shown),
        _more(board.cards, len(shown)),
    )


def _card(card: CardReport) -> Text:
    from watcher.backlog.overview import card_line

    reason = "" if card.state == _LANDED else _one_line(card.detail)
    return card_line(card.id, card.state, shorten(card.title, 80), reason)


def _window(window: QuotaWindow, now: float) -> Text:
    whose, name, at = window.whose, window.name, window.resets_at
    if window.used_percent is None:
        return phrase("report.window_unknown", whose=whose, name=name, at=at)
    left = max(100 - window.used_percent, 0)
    return phrase("report.window", whose=whose, name=name, left=left, age=now - window.seen_at, at=at)
