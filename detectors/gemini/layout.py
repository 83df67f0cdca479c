"""Where things are on Gemini CLI's screen. Dialogs and tool calls are framed; the box is the last prompt row."""

import re
from dataclasses import dataclass, replace

from detectors.layout import TALLEST_PANE, Box, LastTurn, Layout, stop_and_prompt
from detectors.patterns import lazy_regex
from detectors.reading import Blocker, Newest
from detectors.rules import Region, first_match
from detectors.screen import Screen, indent
from detectors.stop_rules import STOP_RULES
from detectors.text import fingerprint, gist, is_border, last_lines, lines, squeeze, unwrap

_ROWS_ABOVE_BOX = 5

_PROMPT = lazy_regex(r"[ │]? ?([>*!])(?: |$)")
_MARK = lazy_regex(r"([✦✕ℹ⚠])\ufe0f? | ?(╭)|(┌)| ?([>$]) ")
_PLACEHOLDER = lazy_regex(r"Typeyourmessageor@path/to/file|Press'\w+'for(?:NORMAL|INSERT)mode\.")  # squeezed
_CURSOR = lazy_regex(r" {0,3}● ")
_KEY_HINT = lazy_regex(r"\b(?:esc|enter) to (?:close|select|submit|confirm)", re.IGNORECASE)
_STATUS_ROW = lazy_regex(r" ?[^ ✦✕ℹ⚠>│╭╰└]| {8}")
_TOOL_CALL = lazy_regex(r"[✓✔x?⊷⊶o-] +\w")
_FINISHED_TOOL = lazy_regex(r"[✓✔x] +\w")
_RUNNING_TOOL = lazy_regex(r"^[⊷⊶] \w", re.MULTILINE)
_OPTION = lazy_regex(r" {0,3}● +(?:\d+\. |Yes|No)")
_VIM_MODE = lazy_regex(r" \[(?:INSERT|NORMAL)\]")
_FOCUSED = lazy_regex(r"to unfocus\)|\(Focused\)")
_COMPRESSED = lazy_regex(r"✦ (?:Chat history compress|Compress|Nothing to compress|Could not compress)")
_MADE_ROOM = "✦ Chat history compressed from"
_SHORTCUTS_PANEL = lazy_regex(r" ! shell mode| Shortcuts\b")
# Gemini draws inline, so an earlier run's last error can stay on the screen above these.
_NEW_RUN = lazy_regex(r"Tips for getting started| ▝▀$|│  Agent powering down")
_QUEUE = "  Queued (press"
_ADVICE = lazy_regex(r" Please wait and try again later\. To increase.*")


@dataclass(slots=True)
class _Event:
    mark: str
    rows: list[str]

    @property
    def is_frame(self) -> bool:
        return self.mark in ("╭", "┌") or (not self.mark and lines(self.rows[:3]).startswith("│"))

    def body(self) -> list[str]:
        if self.is_frame:
            return [_unframed(row) for row in self.rows]
        return [row[2:] for row in self.rows]

    def text(self, width: int) -> str:
        return unwrap(["  " + self.rows[0][2:], *self.rows[1:]], width)

    @property
    def is_output(self) -> bool:
        return self.mark == "✦" or (self.mark == "╭" and bool(_TOOL_CALL.match(lines(self.body()[:3]))))


def lay_out(screen: Screen) -> Layout:
    rows = screen.rows
    first = max(len(rows) - TALLEST_PANE, 0)
    width = max(map(len, rows[first:]), default=0)
    found = _find_box(rows, first)
    top = found[0] if found else len(rows)
    end = top
    while found and end > max(top - _ROWS_ABOVE_BOX, first) and _STATUS_ROW.match(rows[end - 1] or " ."):
        end -= 1
    events = _events(rows[first:end])
    box = _read_box(rows, found[1]) if found else None

    frame = events[-1].body() if events[-1].mark == "╭" or not (found or events[-1].mark) else []
    # What a finished tool printed may have bullets of its own.
    cursor = _OPTION if found and _FINISHED_TOOL.match(lines(frame[:3])) else _CURSOR
    if any(cursor.match(row) for row in frame) or (not found and _KEY_HINT.search(lines(frame[-4:]))):
        turn = _turn(events[:-1] or [_Event("", [])], width)
        return Layout(screen, turn, box, dialog=lines(frame), question=gist(frame, width - 4))
    if not found:
        return Layout(screen)

    at = found[1]
    obstacle, last_frame = None, lines(events[-1].body()) if events[-1].is_frame else ""
    # A running command can have the keys. The top of its frame says so, unless that has scrolled off.
    may_be_unfocused = last_frame and not events[-1].mark and box and box.placeholder
    if "!" in rows[at][:3] or _FOCUSED.search(last_frame) or (may_be_unfocused and _lacks_cursor(screen, at)):
        obstacle = Blocker.OTHER_BOX
    elif any(_SHORTCUTS_PANEL.match(row) for row in rows[max(top - 16, 0) : top]):
        obstacle = Blocker.PANEL
    return Layout(
        screen,
        _turn(events, width),
        box,
        status=lines(rows[end:at]),
        busy="running-tool" if _RUNNING_TOOL.search(last_frame) else "",
        obstacle=obstacle,
        own_queue=int(any(row.startswith(_QUEUE) for row in events[-1].rows)),
        earlier_stop=_earlier_stop(events, width),
    )


def _find_box(rows: list[str], first: int) -> tuple[int, int] | None:
    """The row of the border above the box, and the box's first row. Past prompts look the same but have no border."""
    at = next((index for index in reversed(range(first, len(rows))) if _is_prompt(rows[index])), None)
    if at is None or any(row[:1] not in ("", " ", "│") and not is_border(row) for row in rows[at + 1 :]):
        return None
    if any(row.lstrip().startswith("╭") for row in rows[at + 1 :]):
        return None
    above = range(at - 1, max(at - _ROWS_ABOVE_BOX, first) - 1, -1)
    if rows[at].startswith("│"):  # older releases frame the box
        return (at - 1, at) if at > first and rows[at - 1].startswith("╭") else None
    for index in above:
        if rows[index].startswith("──"):
            return index, at
        if _MARK.match(rows[index]):
            break
    is_shaded = at > first and rows[at - 1].startswith(("▀▀", "▄▄")) and not is_border(rows[-1])
    return (at - 1, at) if is_shaded else None


def _lacks_cursor(screen: Screen, at: int) -> bool:
    return screen.has_colour(at) and not any(cell.style.reverse for cell in screen.cells(at))


def _is_prompt(row: str) -> bool:
    return bool(_PROMPT.match(row)) and indent(row) < 2


def _read_box(rows: list[str], at: int) -> Box:
    marker = _PROMPT.match(rows[at])
    first_text = rows[at][marker.end() if marker else 0 :].rstrip("│ ")
    inside = [first_text]
    # In vim mode, the footer's first row is indented as the box's are.
    for row in rows[at + 1 : -2 if _VIM_MODE.match(rows[-1]) else None]:
        if row.strip("│ ") and not row.lstrip("│").startswith("   "):
            break
        inside.append(row.strip("│ "))
    text = "\n".join(inside).strip()
    # The cursor and a space come before the placeholder, in every theme.
    if first_text.startswith("  ") and _PLACEHOLDER.fullmatch(squeeze(text)):
        return Box(rows[at], placeholder=text)
    return Box(rows[at], typed=text or " ")


def _unframed(row: str) -> str:
    return "" if is_border(row) else re.sub(r"^ ?│(?: │)?", "", row).rstrip("│ ")


def _events(rows: list[str]) -> list[_Event]:
    events = [_Event("", [])]  # the banner, or an event whose mark has scrolled off
    for row in rows:
        if _NEW_RUN.match(row):
            events = [_Event("", [row])]
        elif found := _MARK.match(row):
            events.append(_Event(found[found.lastindex or 0], [row]))
        elif not row.startswith(("▀▀", "▄▄")):
            events[-1].rows.append(row)
    return events


def _earlier_stop(events: list[_Event], width: int) -> str:
    """Queued input goes as one prompt, so only the turn before the newest can have been cut off by it."""
    start = max((index for index, event in enumerate(events) if event.mark == ">"), default=0)
    stop = _turn(events[:start], width).stop if start else ""
    return stop and stop_and_prompt(stop, events[start].rows[0].lstrip(" >"))


def _is_printed_by(command: str, event: _Event) -> bool:
    """A command may go to the model, or be run in the middle of a turn, so not all that follows is its own."""
    if event.mark == "╭":
        return command.startswith("$") and "Shell Command" in lines(event.rows[:3])
    is_own_error = event.mark == "✕" and "API Error" not in event.rows[0]
    return bool(command) and (is_own_error or bool(_COMPRESSED.match(lines(event.rows[:1]))))


def _is_full_context(error: str) -> bool:
    rule = first_match(STOP_RULES, Region.MESSAGE, error)
    return rule is not None and rule.name == "context-full"


def _turn(events: list[_Event], width: int) -> LastTurn:
    turn: list[_Event] = []
    shows_start = any(_NEW_RUN.match(row) for row in events[0].rows[:1])
    opening = Newest.NOTHING if shows_start else Newest.HIDDEN
    command, compressed = "", False  # the user's last command, which leaves the turn as it was
    for event in events:
        typed = event.rows[0].lstrip(" >") if event.mark in (">", "$") else None
        if typed is None:
            compressed = bool(command) and any(row.startswith(_MADE_ROOM) for row in event.rows[:1])
            if not _is_printed_by(command, event):
                turn.append(event)
        elif event.mark == "$" or (typed.startswith("/") and typed != "/clear"):
            command = typed
        else:
            turn, command, opening = [], "", Newest.NOTHING if typed == "/clear" else Newest.PROMPT
    output = [event for event in turn if event.is_output]
    prose = [event for event in output if event.mark == "✦"]
    if turn and not turn[0].mark and not shows_start and any(row.startswith("  ") for row in turn[0].rows):
        output, prose = [turn[0], *output], [turn[0], *prose]
    so_far = LastTurn(
        Newest.OUTPUT if output else opening,
        text=last_lines(output[-1].body()) if output else "",
        notice=turn[-1].text(width) if turn and turn[-1].mark in ("ℹ", "⚠") else "",
        answer=last_lines((prose or output)[-1].body()) if output else "",
        progress=fingerprint(row for event in turn for row in event.rows),
    )
    for event in reversed(turn):
        if event.mark == "✕" and compressed and _is_full_context(event.text(width)):
            return LastTurn(Newest.OUTPUT, progress=so_far.progress)
        if event.mark == "✕":
            return replace(so_far, newest=Newest.STOP, text=_ADVICE.sub("", event.text(width)))
        if event.mark == "ℹ" and event.text(width).startswith("Request cancelled"):
            return replace(so_far, newest=Newest.INTERRUPTION)
        if event.is_output:
            break
    return so_far
