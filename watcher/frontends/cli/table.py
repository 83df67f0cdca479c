"""A table whose last column is prose. Cells are text, never markup."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from watcher.common.phrases import phrase
from watcher.wording import say

_GAP = 2
_NARROWEST_PROSE = 30
_CONTROLS = dict.fromkeys(map(ord, "\a\b\v\f\r"))


class Styled(NamedTuple):
    text: str
    style: str = ""
    """In rich's words."""


class Table:
    def __init__(self, *headings: str) -> None:
        self._rows = [[Styled(heading, "bold") for heading in headings]]

    @classmethod
    def of_columns(cls, *names: str) -> Self:
        return cls(*(say(phrase(f"column.{name}")) for name in names))

    def add_row(self, *cells: str | Styled) -> None:
        """Cells beyond the last column are further paragraphs of it."""
        styled = (Styled(cell) if isinstance(cell, str) else cell for cell in cells)
        self._rows.append([Styled(text.translate(_CONTROLS), style) for text, style in styled])

    def show(self) -> None:
        """Piped rows are not wrapped or coloured, and so do not wait for rich's console to load."""
        if sys.stdout.isatty() or os.environ.get("FORCE_COLOR") or os.environ.get("TTY_COMPATIBLE"):
            self._show_on_terminal()
        else:
            lines = self._lines(sys.maxsize, lambda text, _: text.expandtabs().split("\n"))
            print("\n".join("".join(part.text for part in line).rstrip() for line in lines))

    def _show_on_terminal(self) -> None:
        from rich.console import Console
        from rich.text import Text

        console = Console(soft_wrap=True)
        for parts in self._lines(
            console.width, lambda text, room: [row.plain for row in Text(text).wrap(console, room)]
        ):
            line = Text.assemble(*parts)
            line.rstrip()
            console.print(line)

    def _lines(self, width: int, wrap: Callable[[str, int], list[str]]) -> Iterator[list[Styled]]:
        """Where too little room is left, the last column goes under its row."""
        from rich.cells import cell_len

        last = len(self._rows[0]) - 1
        widths = [max(cell_len(row[column].text) for row in self._rows) + _GAP for column in range(last)]
        below = width - sum(widths) < _NARROWEST_PROSE
        indent = _GAP if below else sum(widths)
        for number, row in enumerate(self._rows):
            cells = [
                Styled(text + " " * (wide - cell_len(text)), style)
                for (text, style), wide in zip(row[:last], widths, strict=True)
            ]
            prose = [] if below and not number else [paragraph for paragraph in row[last:] if paragraph.text]
            wrapped = [Styled(line, style) for text, style in prose for line in wrap(text, max(width - indent, 10))]
            if wrapped and not below:
                cells.append(wrapped.pop(0))
            yield cells
            yield from ([Styled(" " * indent), rest] for rest in wrapped)
