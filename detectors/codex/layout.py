"""Where things are on Codex's screen. As with Claude Code, only the agent draws in the first column."""

import re
from dataclasses import dataclass
from itertools import pairwise

from detectors.codex.rules import RETRY_COUNTDOWN
from detectors.layout import Box, Layout, Turn, is_ghost, stop_and_prompt
from detectors.reading import Blocker, Newest
from detectors.screen import Screen, indent
from detectors.text import fingerprint, gist, last_lines, lines, unwrap

_ROWS_READ = 200
_MARK = re.compile(r"([›•◦■⚠✗✔✓ℹ])\ufe0f?(?: |$)|[─╭/]")
_BOX_MARK = re.compile(r"[›!](?: |$)")
_OPTION = re.compile(r"[›>] \d\. |[│ ]{0,4}❯ ")
_KEY_HINT = re.compile(r"\b(?:enter|esc)(?: to)? (?:confirm|continue|cancel|close|open|select|submit|back|go)", re.I)
_FOOTER = re.compile(r"\? for shortcuts|% (?:context )?left| · [~/]")
_EMPTY_BOX_HINT = re.compile(r"\? for shortcuts|← for agents")
_STATUS = re.compile(r"\((?:\d+[hms] ?){1,3}(?:•|…|$)|esc to interrupt\)")
_RETRY = re.compile(RETRY_COUNTDOWN)
_TURN_CLOSED = re.compile(r"[ ─]{1,3}Worked for ")
_TOOL = re.compile(r"(?:Ran|Running|Explored|Exploring|Edited|Added|Deleted|Called|Searched)\b[^.]*(?:\.\S[^.]*)*$")
_QUEUE = re.compile(r"• (?:Queued follow-up|Messages to be submitted)")
_DIALOG_TOP = re.compile(r"  (?:Would you like to|>_ Session status)")
_WARNING_THAT_STOPS = re.compile(r"at capacity|hit your usage limit|^Error\b")


@dataclass(slots=True)
class _Event:
    mark: str
    rows: list[str]
    closes_turn: bool = False

    def text(self, width: int) -> str:
        paragraph = self.rows[: self.rows.index("")] if "" in self.rows else self.rows
        return unwrap(["  " + paragraph[0][2:], *paragraph[1:]], width)

    def is_interruption(self, width: int) -> bool:
        return self.mark == "✗" or (self.mark == "■" and self.text(width).startswith("Conversation interrupted"))

    def is_stop(self, width: int) -> bool:
        if self.mark == "⚠":
            return bool(_WARNING_THAT_STOPS.search(self.text(width)))
        return self.mark == "■" and not self.is_interruption(width)

    def body(self) -> list[str]:
        return [row[2:] for row in self.rows if not row.startswith("  └ Tip:")]


def lay_out(screen: Screen) -> Layout:
    rows = screen.rows
    first = max(len(rows) - _ROWS_READ, 0)
    at = next((index for index in reversed(range(first, len(rows))) if _BOX_MARK.match(rows[index])), None)
    end = None if at is None else _box_end(rows, at)
    if at is None or end is None:
        return _with_dialog(screen, first)

    footer = lines(rows[end + 1 :])
    is_ruled = rows[end].startswith("──")
    width = len(rows[end]) if is_ruled else max(map(len, rows[first:]))
    events = _events(rows[first : at - 1 if is_ruled else at])
    own_queue = any(_QUEUE.match(event.rows[0]) for event in events[-2:] if event.mark)
    status = _take_status(events, width)
    if not status:
        _take_unsent_prompts(events, width)
    box = _read_box(screen, at, end, footer)
    obstacle = Blocker.OTHER_BOX if rows[at][0] == "!" else Blocker.PANEL if _KEY_HINT.search(footer) else None
    return Layout(
        screen,
        _turn(events, width, rows[first:at]),
        box,
        status=lines([status, *footer.split("\n")]),
        busy="status-line" if status else "",
        obstacle=obstacle,
        own_queue=own_queue,
        earlier_stop=_earlier_stop(events, width),
    )


def _box_end(rows: list[str], at: int) -> int | None:
    """The row under the box, if the marked row starts the box and is not a past prompt or a menu's cursor."""
    margin = [index for index in range(at + 1, len(rows)) if rows[index][:1] not in ("", " ")]
    if at > 0 and rows[at - 1].startswith("──"):
        return margin[0] if len(margin) == 1 and rows[margin[0]].startswith("──") else None
    # Older releases set the box off with blank rows, so only their footer vouches for it.
    gaps = [index for index in range(at + 1, len(rows)) if not rows[index]]
    if margin or not gaps or _OPTION.match(rows[at]) or not _FOOTER.search(lines(rows[gaps[-1] :])):
        return None
    return gaps[-1]


def _read_box(screen: Screen, at: int, end: int, footer: str) -> Box:
    row = screen.rows[at]
    text = "\n".join(inside[2:] for inside in screen.rows[at:end]).strip()
    cells = [cell for index in range(at, end) for cell in screen.cells(index)[2:]]
    unstyled = not screen.has_colour(max(at - 1, 0))
    if is_ghost(cells) or (unstyled and _EMPTY_BOX_HINT.search(footer)):
        return Box(row, placeholder=text)
    return Box(row, typed=text, doubtful=unstyled)


def _events(rows: list[str]) -> list[_Event]:
    events = [_Event("", [])]  # what is left of an event whose mark has scrolled off
    for row in rows:
        if row.startswith("  >_ OpenAI Codex"):
            events = [_Event("", [])]  # what came before belongs to a shell, or to an earlier run
        elif _TURN_CLOSED.match(row):
            events[-1].closes_turn = True
            events.append(_Event("─", [row]))
        elif found := _MARK.match(row):
            events.append(_Event(found[1] or "─", [row]))
        elif row.startswith("    ▸ "):
            events.append(_Event("▸", [row[2:]]))
        elif not (indent(row) > 12 and row.lstrip().startswith("⚠")):  # a warning set flush right
            events[-1].rows.append(row)
    return events


def _take_status(events: list[_Event], width: int) -> str:
    """Remove the line that shows while a turn runs, with the queued input under it, and return its text."""
    for index in reversed(range(max(len(events) - 3, 1), len(events))):
        event = events[index]
        text = event.text(width)
        if event.mark in "›■" or event.closes_turn:
            break
        is_retry = index == len(events) - 1 and event.mark in "•◦⚠" and _RETRY.search(text)
        if is_retry or (event.mark in "•◦" and _STATUS.search(event.rows[0])):
            del events[index:]
            return text
    return ""


def _take_unsent_prompts(events: list[_Event], width: int) -> None:
    """Messages that were to steer a turn are printed below the limit that ended it, and no turn follows them."""
    start = len(events)
    while events[start - 1].mark == "›":
        start -= 1
    if events[start - 1].is_stop(width):
        del events[start:]


def _earlier_stop(events: list[_Event], width: int) -> str:
    """Each queued prompt gets a turn of its own, so the stop may be several turns back."""
    for event, following in reversed(list(pairwise(events))):
        if following.mark == "›" and event.is_stop(width):
            return stop_and_prompt(event.text(width), following.rows[0][1:])
    return ""


def _turn(events: list[_Event], width: int, rows: list[str]) -> Turn:
    start = max((index for index, event in enumerate(events) if event.mark == "›"), default=0)
    turn = events[start:]
    output = [event for event in turn if event.mark and event.mark in "•◦▸"]
    shows_start = any("OpenAI Codex" in row for row in rows)
    if start == 0 and not shows_start and any(turn[0].rows):
        output.insert(0, turn[0])
    progress = fingerprint(row for event in turn for row in event.rows)

    stops = [index for index, event in enumerate(turn) if event.is_stop(width) or event.is_interruption(width)]
    # Bullets after a stop are notices, such as a change of model, unless they end a turn of their own.
    if stops and not any(event.closes_turn for event in turn[stops[-1] + 1 :]):
        stop = turn[stops[-1]]
        earlier = [event for event in turn[: stops[-1]] if any(event is spoken for spoken in output)]
        if stop.mark != "✗" or stop is turn[-1]:
            newest = Newest.INTERRUPTION if stop.is_interruption(width) else Newest.STOP
            return Turn(newest, stop.text(width), "", _answer(earlier), progress)
    notice = turn[-1].text(width) if turn[-1].mark in ("⚠", "ℹ") else ""
    if output:
        return Turn(Newest.OUTPUT, last_lines(output[-1].body()), notice, _answer(output), progress)
    newest = Newest.PROMPT if start else Newest.NOTHING if shows_start else Newest.HIDDEN
    return Turn(newest, notice=notice, progress=progress)


def _answer(output: list[_Event]) -> str:
    """The last prose; failing that, the last tool call."""
    prose = [event for event in output if event.mark != "▸" and not _TOOL.match(event.rows[0][2:202])]
    return last_lines((prose or output)[-1].body()) if output else ""


def _with_dialog(screen: Screen, first: int) -> Layout:
    rows = screen.rows
    start = len(rows)
    while start > first and not (_MARK.match(rows[start - 1]) and not _OPTION.match(rows[start - 1])):
        start -= 1
    if start > first:  # skip the rest of the last event
        start = next((index for index in range(start, len(rows)) if not rows[index]), start)
    start = next((index for index in range(start, len(rows)) if _DIALOG_TOP.match(rows[index])), start)
    part = [row.strip("│") for row in rows[start:]]
    if not (any(_OPTION.match(row) for row in part) or _KEY_HINT.search(lines(part[-2:]))):
        return Layout(screen)
    width = max(map(len, rows[first:]))
    turn = _turn(_events(rows[first:start]), width, rows[first:start])
    return Layout(screen, turn, dialog=lines(part), question=gist(part, width))
