"""Copilot's timeline, split into events by the marks in its second column, and what its end says."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, takewhile

from detectors.copilot.clipping import mended
from detectors.copilot.rules import RETRY_NOTICE, RULES
from detectors.copilot.view import View
from detectors.layout import LastTurn, stop_and_prompt
from detectors.patterns import lazy_regex
from detectors.reading import Newest
from detectors.rules import Region, first_match
from detectors.screen import Cell
from detectors.sgr import Colour
from detectors.text import fingerprint, last_lines, letters, unwrap

_THUMB = "█"  # without colours
_BAR = ("┃", _THUMB)
_PROMPT_FRAME = lazy_regex(r" [▄▀]{8,}")
_CLOCK = lazy_regex(r" +\d\d:\d\d$")
_START = lazy_regex(r" *╰─╯╰─╯| ● Started a fresh session")
_REPORT = lazy_regex(r"(?:[□·] ){6}|^ +Tokens +↑")  # of /usage or /context
_THOUGHT = lazy_regex(r" [❯⌄] (?:Thought|Thinking)\b")
_COMPLETION = lazy_regex(r"[ ┃] ❯ [/@#]")
_PENDING = lazy_regex(r" +└ \[pending")
_TOOL_NAME = lazy_regex(r" ✗ (?:Shell|Read|Edit|Create|Search|Grep|Glob|Fetch)\b")
_OPENING = 16  # letters, which fit in any row
_CANCELLED = lazy_regex(r"Operation (?:cancelled|aborted) by user$")
_COMPACTED = lazy_regex(r"Compaction completed")
_WAKES = lazy_regex(r'Continuing autonomously|Background agent "|Shell "')
_NOTICE = lazy_regex(
    rf"{RETRY_NOTICE}|Tip: /|MCP Servers? |No copilot-instructions|Model changed|Vim mode"
    r"|Unknown (?:sub)?command|Usage: /|Failed to (?:connect to|start|load) MCP"
)


class Kind(Enum):
    PROMPT = auto()
    PROSE = auto()  # the model's, or a notice that is not known: both have the same bullet
    WORK = auto()  # a tool call, a thought, or whatever else shows that a turn goes on
    ERROR = auto()
    CANCELLED = auto()
    NOTICE = auto()


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    rows: list[str]
    text: str

    def body(self) -> list[str]:
        return [row[3:] for row in self.rows]


class Transcript:
    """The rows above `limit`."""

    def __init__(self, view: View, limit: int, width: int, *, above_box: bool = True) -> None:
        self._view, self._width = view, width
        self._bar = [
            index for index, row in enumerate(view.rows[:limit]) if row.endswith(_BAR) and len(row) > width / 2
        ]
        self.end = self._bar[-1] + 1 if self._bar else _end_above_box(view.rows[:limit]) if above_box else limit
        barred = set(self._bar)
        self._rows = [row[:-1].rstrip() if index in barred else row for index, row in enumerate(view.rows[: self.end])]
        self.scrolled = self._is_scrolled()
        start = max((index for index, row in enumerate(self._rows) if _START.match(row)), default=None)
        self._shows_start = start is not None
        events = self._split(start or 0)
        self._events = [event for event in events if not any(map(_PENDING.match, event.rows))]
        self.pending = min(len(events) - len(self._events), 1)

    def newest_turn(self) -> LastTurn:
        start = max((index for index, event in enumerate(self._events) if event.kind is Kind.PROMPT), default=None)
        turn = self._events[start:]
        progress = fingerprint(row[3:] for event in turn for row in event.rows)
        notice = turn[-1].text if turn and turn[-1].kind is Kind.NOTICE else ""
        if (end := _ending(turn)) is not None:
            newest = Newest.STOP if turn[end].kind is Kind.ERROR else Newest.INTERRUPTION
            return LastTurn(newest, turn[end].text, "", _answer(turn[:end]), progress)
        if start is None and self._shows_start:
            return LastTurn(Newest.NOTHING, notice=notice, progress=progress)
        if output := [event for event in turn if event.kind in (Kind.PROSE, Kind.WORK)]:
            return LastTurn(Newest.OUTPUT, last_lines(output[-1].body()), notice, _answer(output), progress)
        return LastTurn(Newest.HIDDEN if start is None else Newest.PROMPT, notice=notice, progress=progress)

    def earlier_stop(self) -> str:
        for event, following in reversed(list(pairwise(self._events))):
            if event.kind is Kind.ERROR and following.kind is Kind.PROMPT:
                return stop_and_prompt(event.text, _CLOCK.sub("", following.rows[0]).partition("❯")[2])
        return ""

    def retry_notice(self) -> str:
        return next((event.text for event in self._events[-1:] if re.match(RETRY_NOTICE, event.text)), "")

    def _is_scrolled(self) -> bool:
        """At the end, the bar's thumb is at the bottom, and the last row is the gap under an event."""
        if not self._bar:
            return False
        weights = [_weight(self._view.cells(index)[-1]) for index in self._bar[-200:]]
        return weights[-1] < max(weights) or not _is_gap(self._rows[-1])

    def _split(self, first: int) -> list[Event]:
        starts = [index for index in range(first, self.end) if self._starts_event(index)]
        if not self._shows_start:  # what is left of an event whose mark has scrolled off
            first = next((index for index in range(first, self.end) if not _is_gap(self._rows[index])), self.end)
            starts = sorted({first, *starts} - {self.end})
        return [self._event(start, end) for start, end in pairwise([*starts, self.end])]

    def _starts_event(self, index: int) -> bool:
        row = self._rows[index]
        is_framed_prompt = row.startswith("  ❯") and index > 0 and self._rows[index - 1].startswith(" ▄")
        return is_framed_prompt or (row[1:2] not in " │" and not _is_gap(row))

    def _event(self, start: int, end: int) -> Event:
        rows = ["" if _is_gap(row) else row for row in self._rows[start:end]]
        kind = self._kind(start, rows)
        inside = ["   " + rows[0][3:], *rows[1:]]
        if kind is Kind.ERROR and self._bar:
            text = mended(inside, self._width - 2)
        else:
            text = unwrap(inside if kind is Kind.ERROR else inside[:3], self._width)
        if kind is Kind.PROSE and _CANCELLED.match(text):
            kind = Kind.CANCELLED
        elif kind is Kind.PROSE and (_WAKES.match(text) or _COMPACTED.match(text)):
            kind = Kind.WORK
        elif kind in (Kind.PROSE, Kind.ERROR) and _NOTICE.match(text):
            kind = Kind.NOTICE
        return Event(kind, rows, text)

    def _kind(self, start: int, rows: list[str]) -> Kind:
        mark = rows[0][:3].strip()
        if _THOUGHT.match(rows[0]) and not _CLOCK.search(rows[0]):
            return Kind.WORK
        if mark == "❯":
            return Kind.PROMPT
        is_users_command = mark == "$" and not any(row.startswith("   ") for row in rows)
        if mark in ("!", "✓") or is_users_command or (mark in "●" and any(map(_REPORT.search, rows))):
            return Kind.NOTICE
        if not mark:  # only an error is bold throughout
            shown = [index for index, row in enumerate(rows, start) if row]
            if any(self._title(index) != self._rows[index].strip() for index in shown):
                return Kind.PROSE
            return Kind.ERROR if len(shown) > 2 else Kind.NOTICE  # or the bold end of an answer
        if mark == "✗":  # a tool that fails has an error's mark
            has_result = any(row.startswith("   └ ") for row in rows)
            return Kind.WORK if has_result or self._has_tool_title(start) else Kind.ERROR
        if mark != "●":
            return Kind.WORK
        colour = self._view.cells(start)[1].style.colour
        is_tool = _is_green(colour) if colour else self._has_tool_title(start)
        return Kind.WORK if is_tool else Kind.PROSE

    def _has_tool_title(self, row: int) -> bool:
        if not (title := self._title(row)):
            return bool(_TOOL_NAME.match(self._rows[row]))
        return title != self._rows[row][3:].strip()

    def _title(self, row: int) -> str:
        """The bold text with which a row starts."""
        cells = self._view.cells(row)[3 : len(self._rows[row])]
        return "".join(cell.char for cell in takewhile(lambda cell: cell.style.bold or cell.char == " ", cells)).strip()


def _end_above_box(rows: list[str]) -> int:
    """Between the timeline and the box are the queue and the folder's name, or a list of completions and a gap."""
    end = len(rows) - (not any(rows[-1:]))
    start = next((index + 1 for index in reversed(range(end)) if _is_gap(rows[index])), 0)
    return start if end == len(rows) or any(map(_COMPLETION.match, rows[start:end])) else end


def _is_gap(row: str) -> bool:
    return not row or bool(_PROMPT_FRAME.fullmatch(row))


def _is_green(colour: Colour) -> bool:
    red, green, blue = colour
    return green > max(red, blue)


def _weight(cell: Cell) -> tuple[bool, bool, bool]:
    """The thumb stands out more than the track does, in every theme."""
    coloured = cell.style.colour is not None
    return cell.char == _THUMB, coloured, coloured and not cell.style.muted


def _ending(turn: list[Event]) -> int | None:
    """The error or the cancellation that ended it. A command such as /model may print after that, with no prompt."""
    spoken = False
    for index, event in reversed(list(enumerate(turn))):
        if event.kind is Kind.WORK:
            break
        if event.kind is Kind.CANCELLED:
            return index
        if event.kind is Kind.ERROR and not (spoken and _may_have_passed(event, turn[:index])):
            return index
        spoken |= event.kind is Kind.PROSE
    return None


def _may_have_passed(error: Event, earlier: list[Event]) -> bool:
    """Whether bullets after it may be an answer. A subagent's error is printed as its result, and then once more."""
    if not any(event.rows[0][1:3].strip() for event in earlier):
        return True  # what led to it is out of view
    opening = letters(error.text)[:_OPENING]
    is_subagents = any(event.kind is Kind.WORK and opening in letters("".join(event.rows)) for event in earlier)
    return is_subagents or not first_match(RULES, Region.MESSAGE, error.text)


def _answer(events: list[Event]) -> str:
    """The last prose; failing that, the last tool call."""
    output = [event for event in events if event.kind in (Kind.PROSE, Kind.WORK)]
    if not output or _COMPACTED.match(output[-1].text):
        return ""
    return last_lines(([event for event in output if event.kind is Kind.PROSE] or output)[-1].body())
