"""An agent, and the quota, as lines of text."""

from collections.abc import Sequence

from textual.content import Content

from detectors import State
from watcher.common.phrases import Text, joined, phrase
from watcher.frontends.terminal.text import (
    ACCENT,
    BAD,
    GOOD,
    QUIET,
    WARNING,
    cell,
    columns,
    countdown,
    dotted,
    line,
    lines,
    words,
)
from watcher.operations.agents import AgentStatus
from watcher.operations.quota import QuotaWindow
from watcher.wording.times import format_duration

_STYLES = {State.WORKING: GOOD, State.LIMITED: WARNING, State.FAILED: WARNING, State.UNKNOWN: WARNING}
_GAUGE = 10


def style_of(agent: AgentStatus) -> str:
    return f"bold {BAD}" if agent.needs_user else _STYLES.get(agent.state, QUIET)


def badge(agent: AgentStatus) -> Content:
    return words(phrase(f"page.state.{agent.shown_state}"), style_of(agent))


def row(agent: AgentStatus, width: int, now: float, *, unread: bool, two_lines: bool) -> list[Content]:
    mark = Content.styled("● " if unread else "  ", ACCENT)
    name, state = mark + line(agent.title, "bold" if unread or agent.needs_user else ""), badge(agent)
    notes = dotted(*(words(note, QUIET) for note in _notes(agent, now)))
    if two_lines:
        return [cell(name, width - state.cell_length - 1) + " " + state, Content("  ") + notes]
    widest = max(words(phrase(f"page.state.{each}")).cell_length for each in (*State, "lost"))
    return [columns((name, width // 3), (state, widest), (notes, width - width // 3 - widest - 4))]


def _notes(agent: AgentStatus, now: float) -> list[Text | None]:
    return [
        phrase("page.note.needs_you") if agent.needs_user and agent.state is not State.NEEDS_INPUT else None,
        _time_note(agent, now),
        phrase("page.note.paused") if agent.paused else None,
        phrase("page.note.queued", n=agent.queued) if agent.queued else None,
    ]


def _time_note(agent: AgentStatus, now: float) -> Text:
    if agent.stopped and not agent.lost and agent.reset_at and agent.reset_at > now:
        return phrase("page.note.resets", countdown=countdown(agent.reset_at, now))
    if agent.due_at and agent.state is State.FAILED:
        return phrase("page.note.retries", countdown=countdown(agent.due_at, now))
    if agent.due_at:
        return phrase("page.note.resumes", countdown=countdown(agent.due_at, now))
    # Whole minutes, so that a list at rest is not repainted every second.
    seconds = now - agent.since
    lasted = format_duration(seconds if seconds < 60 else seconds // 60 * 60)
    if agent.state is State.NEEDS_INPUT:
        return phrase("page.note.waiting", duration=lasted)
    return phrase("page.note.in_state", duration=lasted)


def heading(agent: AgentStatus, now: float) -> Content:
    where = dotted(line(agent.agent, QUIET), line(agent.whereabouts, QUIET))
    reset = phrase("outlook.reset", at=agent.reset_at) if agent.reset_at and not agent.due_at else None
    why = joined("; ", agent.outlook(now), reset)
    said = phrase("sentence", clause=why) if why else phrase("page.why.not_seen")
    return lines(line(agent.title, "bold") + "  " + where, line(said, style_of(agent)))


def quota(windows: Sequence[QuotaWindow], now: float, *, two_lines: bool) -> Content:
    return lines(*(_window(each, now, two_lines=two_lines) for each in windows))


def _window(window: QuotaWindow, now: float, *, two_lines: bool) -> Content:
    share = window.used_percent or 0
    filled = min(round(share * _GAUGE / 100), _GAUGE)
    style = BAD if share >= 95 else WARNING if share >= 80 or window.in_reserve else ACCENT
    gauge = Content.styled("━" * filled, style) + Content.styled("─" * (_GAUGE - filled), "$line") + " "
    resets = words(phrase("page.note.resets", countdown=countdown(window.resets_at, now)), QUIET)
    return lines(line(window.headline), gauge + resets) if two_lines else gauge + dotted(line(window.headline), resets)
