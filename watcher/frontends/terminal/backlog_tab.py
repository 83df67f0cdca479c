"""The backlogs' cards, board by board. The backlog's code is imported only once there is a board."""

import time
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.content import Content

from watcher.common.labels import from_home
from watcher.common.phrases import phrase
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import ACCENT, BAD, GOOD, QUIET, columns, dotted, line, lines, words
from watcher.frontends.terminal.view import Sheet, Shell, View, moves
from watcher.operations import revisions
from watcher.wording.times import format_clock

if TYPE_CHECKING:
    from watcher.operations.backlog import BoardSummary, CardDetails, CardRow

_CARDS_PER_STATE = 200
Item = tuple["BoardSummary", "CardRow | None"]
"""A board's own row has no card."""


class BacklogTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._rows = Rows[Item](lambda item: (item[0].id, item[1] and item[1].id), _row, self._chosen_anew)
        self._sheet = Sheet()
        self._revision = ""
        self._card: CardDetails | None = None

    def compose(self) -> ComposeResult:
        yield from (self._rows, self._sheet)

    async def load(self) -> None:
        if (revision := await self.shell.client.run(revisions.of_boards())) == self._revision:
            return
        from watcher.operations import backlog

        boards = await self.shell.client.in_thread(lambda client: client.run(backlog.masked_boards(_CARDS_PER_STATE)))
        self._revision = revision
        cards = {board.id: [card for group in board.groups for card in group.cards] for board in boards}
        self._rows.show([(board, card) for board in boards for card in (None, *cards[board.id])])
        await self._read_card()

    def _chosen_anew(self) -> None:
        self._sheet.scroll_home(animate=False, immediate=True)
        self.shell.attempt(self._read_card, only="card")

    async def _read_card(self) -> None:
        from watcher.operations import backlog

        card = self._rows.chosen and self._rows.chosen[1]
        self._card = await self.shell.client.run(backlog.show(card.id)) if card else None
        self.draw()

    def draw(self) -> None:
        self._rows.display = bool(item := self._rows.chosen)
        self._rows.redraw()
        if item is None:
            self._sheet.text.show(words(phrase("terminal.backlog.none"), QUIET))
        else:
            self._sheet.text.show(_about_card(self._card) if self._card else _about_board(item[0]))

    def keys(self) -> list[Key]:
        return [*moves(self._rows), *self._sheet.keys()]


def _row(item: Item, width: int) -> list[Content]:
    board, card = item
    if card is None:
        standing = phrase("page.board.running") if board.running else phrase("page.board.idle")
        standing = phrase("page.board.paused") if board.paused else standing
        name = line(phrase("page.board", name=board.name), f"bold {ACCENT}")
        return [dotted(name, words(standing), line(board.tally, QUIET))]
    style = BAD if card.state.needs_user else ACCENT if card.state.is_claimed else GOOD if card.state.is_done else QUIET
    state = words(phrase(f"page.card_state.{card.state}"), style)
    return [columns((words(f"{card.id:>4}", QUIET), 4), (state, 14), (line(card.title), width - 22))]


def _about_board(board: "BoardSummary") -> Content:
    where = dotted(line(from_home(board.repository), QUIET), line(board.branch, QUIET))
    return lines(where, words(phrase("sentence", clause=board.tally)), words(board.status))


def _about_card(card: "CardDetails") -> Content:
    row, now = card.row, time.time()
    title = dotted(words(phrase("page.card", id=row.id), "bold"), words(phrase(f"page.severity.{row.severity}"), QUIET))
    steps = (
        dotted(
            words(format_clock(step.at, now), QUIET), words(phrase(f"page.card_state.{step.state}")), line(step.detail)
        )
        for step in card.history
    )
    return lines(lines(title, words(row.detail)), words(card.text), words(card.output), lines(*steps), between="\n\n")
