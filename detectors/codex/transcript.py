"""Codex's transcript, split into events by the marks in its margin, and what its end says."""

from dataclasses import dataclass
from itertools import pairwise

from detectors.codex.rules import RETRY_COUNTDOWN
from detectors.layout import LastTurn, stop_and_prompt
from detectors.patterns import lazy_regex
from detectors.reading import Newest
from detectors.screen import indent
from detectors.text import fingerprint, last_lines, unwrap

MARK = lazy_regex(r"([›•◦■⚠✗✔✓ℹ])\ufe0f?(?: |$)|[─╭/]")
_SUBAGENT = lazy_regex(r"• (Started|Completed|Interrupted) (`/\S+`)$")
_STATUS = lazy_regex(r"\((?:\d+[hms] ?){1,3}(?:•|…|$)|esc to interrupt\)")
_RETRY = lazy_regex(RETRY_COUNTDOWN)
_TURN_CLOSED = lazy_regex(r"[ ─]{1,3}Worked for ")
_TOOL = lazy_regex(r"(?:Ran|Running|Explored|Exploring|Edited|Added|Deleted|Called|Searched)\b[^.]*(?:\.\S[^.]*)*$")
_USERS_COMMAND = lazy_regex(r"• You ran .*\n(?:  │.*\n)*  └ (?!Tip:)")
_COMPACTED = lazy_regex(r"• Context compacted(?: · .*)?")
_QUEUE = lazy_regex(r"• (?:Queued follow-up|Messages to be submitted)")
_WARNING_THAT_STOPS = lazy_regex(r"at capacity|hit your usage limit|^Error\b")


@dataclass(slots=True)
class Event:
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


def split(rows: list[str]) -> list[Event]:
    events = [Event("", [])]  # what is left of an event whose mark has scrolled off
    for row in rows:
        if row.startswith("  >_ OpenAI Codex"):
            events = [Event("", [])]  # what came before belongs to a shell, or to an earlier run
        elif _TURN_CLOSED.match(row):
            events[-1].closes_turn = True
            events.append(Event("─", [row]))
        elif row.startswith("Worked for "):  # /raw prints prompts and answers with no marks
            events += [Event("•", [f"  {each}" for each in events[-1].rows], closes_turn=True), Event("─", [row])]
        elif found := MARK.match(row):
            events.append(Event(found[1] or "─", [row]))
        elif not indent(row) and _STATUS.search(row):  # with animations off, it has no bullet
            events.append(Event("◦", [f"◦ {row}"]))
        elif row.startswith("    ▸ "):
            events.append(Event("▸", [row[2:]]))
        elif not (indent(row) > 12 and row.lstrip().startswith("⚠")):  # a warning set flush right
            events[-1].rows.append(row)
    # A prompt stays pinned to the top row while its answer scrolls away under it.
    top = events[1] if len(events) > 1 and not events[0].rows else None
    if top and top.mark == "›" and (any(top.rows[1:]) or top.closes_turn):
        events[1:2] = [Event("›", top.rows[:1]), Event("•", ["•", *top.rows[1:]], top.closes_turn)]
    return [event for event in events if not _USERS_COMMAND.match("\n".join(event.rows[:4]))]


def count_queued(events: list[Event]) -> int:
    queues = (event for event in events[-2:] if event.mark and _QUEUE.match(event.rows[0]))
    return sum(row.startswith("  ↳ ") for queue in queues for row in queue.rows)


def take_status(events: list[Event], width: int) -> str:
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


def subagent_runs(events: list[Event], width: int) -> bool:
    """One that fails prints nothing, so a limit or an error in the main thread is taken to have ended them all."""
    running: dict[str, bool] = {}
    for event in events[1:]:
        if found := _SUBAGENT.match(event.rows[0]):
            running[found[2]] = found[1] == "Started"
        elif event.is_stop(width):
            running.clear()
    return any(running.values())


def take_unsent_prompts(events: list[Event], width: int) -> None:
    """Messages that were to steer a turn are printed below the limit that ended it, and no turn follows them."""
    start = len(events)
    while events[start - 1].mark == "›":
        start -= 1
    if events[start - 1].is_stop(width):
        del events[start:]


def earlier_stop(events: list[Event], width: int) -> str:
    """Each queued prompt gets a turn of its own, so the stop may be several turns back."""
    for event, following in reversed(list(pairwise(events))):
        if following.mark == "›" and event.is_stop(width):
            return stop_and_prompt(event.text(width), following.rows[0][1:])
    return ""


def newest_turn(events: list[Event], width: int, rows: list[str]) -> LastTurn:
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
            return LastTurn(newest, stop.text(width), "", _answer(earlier), progress)
    notice = turn[-1].text(width) if turn[-1].mark in ("⚠", "ℹ") else ""
    if output:
        return LastTurn(Newest.OUTPUT, last_lines(output[-1].body()), notice, _answer(output), progress)
    newest = Newest.PROMPT if start else Newest.NOTHING if shows_start else Newest.HIDDEN
    return LastTurn(newest, notice=notice, progress=progress)


def _answer(output: list[Event]) -> str:
    """The last prose; failing that, the last tool call."""
    if output and _COMPACTED.fullmatch(output[-1].rows[0]):
        return ""
    prose = [event for event in output if event.mark != "▸" and not _TOOL.match(event.rows[0][2:202])]
    return last_lines((prose or output)[-1].body()) if output else ""
