"""Claude Code's transcript, split into events by the marks in its margin."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from detectors.patterns import lazy_regex
from detectors.screen import Screen, indent


class Kind(Enum):
    PROMPT = auto()
    COMMAND = auto()  # a slash command
    SHELL = auto()  # a `!` command
    BULLET = auto()  # an answer or a tool call; on some releases, a notice or an error too
    TOOLS = auto()  # tool calls folded into one line
    RESULT = auto()  # hangs under the event before it
    NOTICE = auto()
    STAR = auto()  # a spinner, or the line that closes a turn
    BANNER = auto()  # whatever is above it belongs to a shell, or to an earlier run
    OTHER = auto()  # task lists and other widgets


_MARKS = {
    **dict.fromkeys("❯>", Kind.PROMPT),
    "!": Kind.SHELL,
    **dict.fromkeys("●⏺", Kind.BULLET),
    "∴": Kind.TOOLS,
    **dict.fromkeys("∷⚠", Kind.NOTICE),
    **dict.fromkeys("·✢✳✶✻✽∗*", Kind.STAR),
}
_COMMAND = lazy_regex(r"[❯>] +/[\w:-]+(?:\s|$)")
_FOLDED_TOOLS = lazy_regex(
    r"  (?:Ran|Running|Read|Reading|Did not run|Search(?:ed|ing) for|List(?:ed|ing)|Called|Edited|Wrote|Fetched)"
    r" \d+ [^.:]*$"
)
_BANNER = lazy_regex(r" ?[╭▀-▟].{0,20}Claude Code")
TASK_LIST = lazy_regex(r"  (?:\d+(?:/\d+)? tasks?(?: done| \()|[◼◻] )")
_RESULT_INDENT = 5


@dataclass(slots=True)
class Event:
    kind: Kind
    row: int
    rows: list[str] = field(default_factory=list)
    parent: "Event | None" = None
    """For a result, the event just above it, which may be another result."""

    @property
    def column(self) -> int:
        return _RESULT_INDENT if self.kind is Kind.RESULT else 2

    @property
    def unmarked_rows(self) -> list[str]:
        margin = 3 if self.kind is Kind.RESULT else 1
        return [" " * margin + self.rows[0][margin:], *self.rows[1:]]

    @property
    def head(self) -> str:
        return self.rows[0][3 if self.kind is Kind.RESULT else 1 :].strip()


def mark(row: str) -> Kind | None:
    """The kind of event that starts on this row, if it has a mark in the first column."""
    return _MARKS.get(row[:1]) if row[1:2] in ("", " ", "\xa0") else None


def events_backwards(screen: Screen, end: int) -> Iterator[Event]:
    """The events above row `end`, newest first. Older turns are split only if they are asked for."""
    while end > 0:
        start = end - 1
        while start > 0 and mark(screen.rows[start]) not in (Kind.PROMPT, Kind.SHELL):
            start -= 1
        for event in reversed(_split(screen, start, end)):
            yield event
            if event.kind is Kind.BANNER:
                return
        end = start


def _split(screen: Screen, start: int, end: int) -> list[Event]:
    events: list[Event] = []
    after_gap = False
    for index in range(start, end):
        row = screen.rows[index]
        if not row:
            after_gap = True
            continue
        last = events[-1] if events else None
        kind = _starts(screen, index, last, after_gap)
        if kind is not None:
            events.append(Event(kind, index, [row], last if kind is Kind.RESULT else None))
        elif last is not None:
            last.rows += ["", row] if after_gap else [row]
        after_gap = False
    return events


def _starts(screen: Screen, index: int, last: Event | None, after_gap: bool) -> Kind | None:
    """The kind of event that a row starts; None if it carries on the last one."""
    row = screen.rows[index]
    depth = indent(row)
    if depth < 2 and _BANNER.match(row):
        return Kind.BANNER
    if depth == 0:
        if last and last.kind in (Kind.STAR, Kind.BULLET) and not (last.head or after_gap or mark(row)):
            return None  # a spinner's words that do not fit beside its mark go under it
        return Kind.COMMAND if _COMMAND.match(row) else mark(row) or Kind.OTHER
    is_result = row.startswith("  ⎿")
    if last is None:  # its mark has scrolled off the top
        if is_result or depth >= _RESULT_INDENT:
            return Kind.RESULT
        return Kind.BULLET if depth > 1 and not (TASK_LIST.match(row) or "▝" in row) else Kind.OTHER
    if last.kind is Kind.PROMPT and (after_gap or is_result) and _is_shaded(screen, index):
        return None
    if is_result:
        may_be_quoted = after_gap and last.kind is Kind.BULLET and "\xa0" not in row
        return None if may_be_quoted and not is_alarming(screen, index, _RESULT_INDENT) else Kind.RESULT
    if depth < _RESULT_INDENT and last.kind is Kind.RESULT and indent(last.rows[0]) >= _RESULT_INDENT:
        return _starts(screen, index, None, after_gap)  # the top row was a deeply indented part of an answer
    if not after_gap or (last.kind is Kind.RESULT and depth >= _RESULT_INDENT):
        return None
    if _FOLDED_TOOLS.match(row):
        return Kind.TOOLS
    return None if last.kind is Kind.BULLET and not TASK_LIST.match(row) else Kind.OTHER


def _is_shaded(screen: Screen, index: int) -> bool:
    """The user's own text has a background, however much it looks like the agent's."""
    return any(style.shaded for style in screen.styles(index)[:1])


def is_alarming(screen: Screen, index: int, column: int) -> bool:
    """Whether a row's text is drawn as an error. An answer may open with a red word, so all of its row must be."""
    styles = screen.styles(index, column)
    return bool(styles) and styles[0].alarming and (column == _RESULT_INDENT or styles[-1].alarming)
