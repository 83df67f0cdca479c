"""How OpenCode's conversation ends.

A prompt, a tool's output and an error are all blocks behind a bar, and only their colours differ. A `▣` row closes the
newest reply, and every older one that was finished or interrupted.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

from detectors.layout import LastTurn
from detectors.opencode.wrapping import MARGIN, with_whole_words
from detectors.patterns import lazy_regex
from detectors.reading import Newest
from detectors.screen import Screen
from detectors.sgr import Colour
from detectors.text import LONGEST_MESSAGE, fingerprint, last_lines, lines

BAR = "  ┃"
_END = "     ▣  "
_TOOK = lazy_regex(r"·(?:\s\d[\d.]{0,9}(?:ms|[smhd])){1,2}$")
_REVERTED = lazy_regex(r"\d+ message reverted\n")
_HINT = lazy_regex(r"\S+(?: \S+)? view subagents|─+ Compaction")
_MOST_EVENTS = 200


class _Kind(Enum):
    PROMPT = auto()
    TOOL = auto()
    ERROR = auto()
    TEXT = auto()  # an answer, or a tool call of one line
    END = auto()


@dataclass(frozen=True, slots=True)
class _Event:
    kind: _Kind
    rows: list[str]

    @property
    def text(self) -> str:
        return lines(self.rows)


def read_turn(screen: Screen, rows: dict[int, str], width: int, *, busy: bool) -> LastTurn:
    """`rows` are the conversation's, by their place on the screen. Scrolled up, its newest event is hidden."""
    events = _without_shell_commands(_events(screen, rows, width))
    progress = fingerprint(row for event in events for row in event.rows)
    if events and events[-1].kind is _Kind.PROMPT and events[-1].rows[-1]:  # cut off above its last, blank row
        return LastTurn(progress=progress)
    unanswered = []
    while events and events[-1].kind is _Kind.PROMPT:
        unanswered.append(events.pop())
    if unanswered and _REVERTED.match(unanswered[0].text):
        return LastTurn(Newest.INTERRUPTION, progress=progress)
    if not events or events[-1].kind is not _Kind.END:
        return LastTurn(Newest.PROMPT if unanswered else Newest.HIDDEN, progress=progress)

    end = events.pop().text
    start = max((index + 1 for index, event in enumerate(events) if event.kind is _Kind.PROMPT), default=0)
    output = [event for event in events[start:] if event.kind in (_Kind.TEXT, _Kind.TOOL)]
    prose = [event for event in output if event.kind is _Kind.TEXT]
    answer = last_lines((prose or output)[-1].rows) if output else ""
    turn = LastTurn(Newest.OUTPUT, last_lines(output[-1].rows) if output else "", answer=answer, progress=progress)
    if busy and unanswered and not unanswered[0].text.endswith("QUEUED"):
        return LastTurn(Newest.PROMPT, progress=progress)
    # A prompt that was queued behind an error or an interruption stays unanswered.
    if errors := [event for event in events[-1:] if event.kind is _Kind.ERROR]:
        return replace(turn, newest=Newest.STOP, text=" ".join(errors[0].text.split())[:LONGEST_MESSAGE])
    if end.endswith("interrupted"):
        return replace(turn, newest=Newest.INTERRUPTION)
    if _TOOK.search(end):
        return LastTurn(Newest.PROMPT, progress=progress) if unanswered else turn
    if not busy:  # and yet with no duration, as after a declined dialog
        return replace(turn, newest=Newest.INTERRUPTION)
    return turn if output else replace(turn, newest=Newest.PROMPT)


def _muted_colour(screen: Screen, rows: dict[int, str]) -> Colour | None:
    """The theme's colour for lesser text."""
    ends = (index for index in reversed(rows) if rows[index].startswith(_END))
    return next((cell.style.colour for index in ends for cell in screen.cells(index) if cell.char == "·"), None)


def _events(screen: Screen, rows: dict[int, str], width: int) -> list[_Event]:
    muted = _muted_colour(screen, rows)
    paragraphs: list[list[int]] = []
    for index, row in rows.items():
        if row and not rows.get(index - 1):
            paragraphs.append([])
        if row:
            paragraphs[-1].append(index)
    events: list[_Event] = []
    for paragraph in paragraphs[-_MOST_EVENTS:]:
        first, body = rows[paragraph[0]], with_whole_words(screen, {index: rows[index] for index in paragraph}, width)
        if first.startswith(BAR):
            written = [index for index in paragraph if rows[index] != BAR]
            events.append(_Event(_kind_of_block(screen, rows, written or paragraph, muted), body))
        elif first.startswith(_END):
            events.append(_Event(_Kind.END, body))
        elif _HINT.match(first.lstrip()):
            continue
        elif events and events[-1].kind is _Kind.TEXT:
            events[-1].rows.extend(body)
        else:
            events.append(_Event(_Kind.TEXT, body))
    return events


def _kind_of_block(screen: Screen, rows: dict[int, str], written: list[int], muted: Colour | None) -> _Kind:
    """A tool's bar is drawn so as not to show, and all of an error's text is muted."""
    page, _, bar, *_ = (cell.style for cell in screen.cells(written[0]))
    if bar.colour in (page.paper, bar.paper):
        return _Kind.TOOL
    if muted and all(_inks(screen, index, len(rows[index])) == {muted} for index in written):
        return _Kind.ERROR
    return _Kind.PROMPT


def _inks(screen: Screen, index: int, length: int) -> set[Colour | None]:
    return {cell.style.colour for cell in screen.cells(index)[MARGIN:length] if cell.char != " "}


def _without_shell_commands(events: list[_Event]) -> list[_Event]:
    """The user's own, which follow the end of a turn with no prompt, and leave it as it was."""
    if not events or events[-1].kind is not _Kind.END or _TOOK.search(events[-1].text):
        return events
    kept = events[:-1]
    # In a theme with no paper, a tool has no bar.
    while kept and (kept[-1].kind is _Kind.TOOL or (kept[-1].kind is _Kind.TEXT and kept[-1].text.startswith("$ "))):
        kept.pop()
    if kept and kept[-1].kind is _Kind.ERROR:
        return [*kept, events[-1]]
    return kept if kept and kept[-1].kind is _Kind.END else events
