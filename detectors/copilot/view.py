"""The part of Copilot's screen that holds the session: no tabs, and no sidebar."""

from dataclasses import dataclass

from detectors.layout import TALLEST_PANE
from detectors.patterns import lazy_regex
from detectors.screen import Cell, Screen

_TABS = lazy_regex(r"(?:.*│)? [\[ ]Current[\] ] ")
_NARROWEST_SIDEBAR = 10


@dataclass(frozen=True)
class View:
    screen: Screen
    top: int
    """The screen's row at which it starts."""
    rows: list[str]

    @classmethod
    def of(cls, screen: Screen) -> "View":
        first = max(len(screen.rows) - TALLEST_PANE, 0)
        tabs = (index + 1 for index in reversed(range(first, len(screen.rows))) if _TABS.match(screen.rows[index]))
        top = next(tabs, first)
        rows = screen.rows[top:]
        dividers = {row.find("│") for row in rows[-4:]}
        if len(dividers) == 1 and min(dividers) >= _NARROWEST_SIDEBAR:
            rows = [row.partition("│")[2] for row in rows]
        return cls(screen, top, rows)

    def drawn(self, row: int) -> str:
        """The whole row, with its share of the sidebar."""
        return self.screen.rows[self.top + row]

    def cells(self, row: int) -> list[Cell]:
        return self.screen.cells(self.top + row)[len(self.drawn(row)) - len(self.rows[row]) :]
