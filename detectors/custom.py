"""An agent that the user describes in the config: its process, its prompt and its rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from posixpath import basename

from detectors.agent import LayoutDetector
from detectors.layout import Box, LastTurn, Layout, is_ghost
from detectors.patterns import lazy_regex
from detectors.process import find_program
from detectors.reading import Blocker, Newest, Reading, State
from detectors.rules import Rule
from detectors.screen import Screen
from detectors.text import fingerprint, gist, is_border, last_lines, lines
from detectors.user_rules import UserPattern, WithUserRules

_ROWS_READ = 60
_BOX_ROWS = 12
_MESSAGE_ROWS = 6
_FOOTER_ROWS = 4

# Whatever the user's rules say, these ask for an answer and not for a prompt.
_ASKS = lazy_regex(
    r"(?:[(\[]y(?:es)?/no?(?:/\w+){0,4}[)\]]|\(y\)es/\(n\)o\S{0,60}(?: \S{1,20}){0,4}\])[ ?:>]{0,4}$"
    r"|^\W{0,6}\d[.)] (?:yes|no|allow|approve|deny)\b|\b(?:enter|return) to (?:confirm|approve|accept)",
    re.IGNORECASE,
)


class CustomAgent(WithUserRules):
    def __init__(self, name: str, process: str, prompt: str, rules: Sequence[Rule] = ()) -> None:
        super().__init__(_PromptAgent(name, process, prompt), rules, hold_on_timeout=True)


class _PromptAgent(LayoutDetector):
    dialog_pattern = r"[([][Yy](es)?/[Nn]o?[])][ ?:]*$"

    def __init__(self, name: str, process: str, prompt: str) -> None:
        self.name = name
        self._process = _compile(name, "process", process, whole=True)
        self._prompt = _compile(name, "prompt", prompt, whole=False)

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        names = [basename(path) for path in find_program(argv, executable).paths]
        names += [re.sub(r"\.(?:py|[cm]?js|sh|rb|exe)$", "", name) for name in names]
        try:
            return any(self._process.span(name) for name in names if name)
        except TimeoutError:
            return False

    def read_layout(self, layout: Layout, now: datetime) -> Reading:
        reading = super().read_layout(layout, now)
        if reading.blocker is Blocker.MAYBE_DRAFT:
            reading = replace(reading, state=State.UNKNOWN, rule="text-under-prompt")
        return replace(reading, note="", problems=(layout.note,)) if layout.note else reading

    def lay_out(self, screen: Screen) -> Layout:
        try:
            return self._lay_out(screen)
        except TimeoutError:
            return Layout(screen, note=f'the prompt of agent "{self.name}" timed out: simplify its pattern')

    def _lay_out(self, screen: Screen) -> Layout:
        rows = screen.rows
        prompts = {
            index: column
            for index in range(max(len(rows) - _ROWS_READ, 0), len(rows))
            if (column := self._text_column(rows[index]))
        }
        at = max(prompts, default=-1)
        if at < max(len(rows) - _BOX_ROWS, 0):
            return self._without_box(screen, at + 1)

        end = next((index for index in range(at + 1, len(rows)) if _ends_box(screen, index)), len(rows))
        previous = max((index for index in prompts if index < at), default=None)
        output = [row for row in rows[0 if previous is None else previous + 1 : at] if not is_border(row)]
        said = [row for row in output if row]
        near = [*said[-1:], *rows[at:]]
        if any(_ASKS.search(row.strip("│ ")) for row in near):
            return _asking(screen, [*said[-_MESSAGE_ROWS:], *rows[at:]])

        text = "\n".join(row.strip("│ ") for row in [rows[at][prompts[at] :], *rows[at + 1 : end]]).strip()
        cells = [cell for cell in screen.cells(at)[prompts[at] :] if cell.char != "│"]
        if end == at + 1 and is_ghost(cells):
            box = Box(rows[at], placeholder=text)
        else:
            box = Box(rows[at], typed=text, doubtful=end > at + 1)  # more rows may be output under a past prompt
        below = [index for index in range(end, len(rows)) if rows[index] and not is_border(rows[index])]
        footer = [rows[index] for index in below]
        is_framed = at > 0 and is_border(rows[at - 1])
        is_footer = len(below) <= _FOOTER_ROWS and (is_framed or all(map(screen.is_muted, below)))
        message = lines(_last_paragraph(rows[at + 1 : end] or output))
        newest = Newest.OUTPUT if said else Newest.NOTHING if previous is None else Newest.PROMPT
        return Layout(
            screen,
            LastTurn(newest, notice=message, answer=last_lines(said), progress=fingerprint([*said, *rows[at:end]])),
            box,
            status=lines([*said[-1:], *rows[at + 1 : end][-1:], box.placeholder, *footer]),
            obstacle=None if is_footer else Blocker.UNREADABLE,
        )

    def _text_column(self, row: str) -> int:
        """Where the text starts, on a row that starts with the prompt; else 0."""
        for margin in dict.fromkeys((0, len(row) - len(row.lstrip("│ ")))):
            span = self._prompt.span(f"{row[margin:]} ") if row else None  # tmux drops a prompt's trailing space
            if span and span[0] == 0 and span[1] > 0:
                return margin + span[1]
        return 0

    def _without_box(self, screen: Screen, start: int) -> Layout:
        last = [row for row in screen.rows[start:] if row and not is_border(row)][-_MESSAGE_ROWS:]
        if any(_ASKS.search(row.strip("│ ")) for row in last[-2:]):
            return _asking(screen, last)
        return Layout(screen, LastTurn(notice=lines(last), progress=fingerprint(last)), status=lines(last))


def _compile(agent: str, key: str, pattern: str, *, whole: bool) -> UserPattern:
    try:
        compiled = UserPattern(pattern)
        return UserPattern(rf"\A(?:{pattern})\Z") if whole else compiled
    except ValueError as error:
        raise ValueError(f'agent "{agent}": {key}: {error}') from None


def _ends_box(screen: Screen, index: int) -> bool:
    """Only a border or a muted hint may follow the live prompt. Anything else makes it a past one, or a draft."""
    row = screen.rows[index]
    return bool(row.strip("│ ")) and (is_border(row) or screen.is_muted(index))


def _last_paragraph(rows: list[str]) -> list[str]:
    return "\n".join(rows).strip("\n").rpartition("\n\n")[2].split("\n")[-_MESSAGE_ROWS:]


def _asking(screen: Screen, rows: list[str]) -> Layout:
    return Layout(screen, dialog=lines(rows), question=gist(rows, max(map(len, rows)) + 20))
