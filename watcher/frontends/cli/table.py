"""A table whose last column is prose. Cells are text, never markup."""

from typing import TYPE_CHECKING, Self

from watcher.common.phrases import phrase
from watcher.wording import say

if TYPE_CHECKING:
    from rich.text import Text

_GAP = 2
_NARROWEST_PROSE = 30


class Table:
    def __init__(self, *headings: str) -> None:
        self._rows: list[tuple[str | Text, ...]] = [headings]

    @classmethod
    def of_columns(cls, *names: str) -> Self:
        return cls(*(say(phrase(f"column.{name}")) for name in names))

    def add_row(self, *cells: "str | Text") -> None:
        self._rows.append(cells)

    def show(self) -> None:
        """Where the terminal leaves too little room, the last column goes under its row. Piped rows are not wrapped."""
        from rich.console import Console
        from rich.text import Text

        console = Console(soft_wrap=True)
        rows = [[Text.assemble(cell) for cell in row] for row in self._rows]
        widths = [max(cell.cell_len for cell in column) + _GAP for column in zip(*rows, strict=True)][:-1]
        width = console.width if console.is_terminal else 10_000
        below = width - sum(widths) < _NARROWEST_PROSE
        indent = _GAP if below else sum(widths)
        for number, (*cells, prose) in enumerate(rows):
            for cell, cell_width in zip(cells, widths, strict=True):
                cell.truncate(cell_width, pad=True)
            lines = [Text.assemble(*cells)]
            wrapped = [] if not prose or (below and not number) else list(prose.wrap(console, max(width - indent, 10)))
            if wrapped and not below:
                lines[0].append(wrapped.pop(0))
            for line in [*lines, *(Text.assemble(" " * indent, rest) for rest in wrapped)]:
                line.rstrip()
                console.print(line, style=None if number else "bold")
