"""A run in the terminal: a line for each thing that happens, above a live row for each card under way."""

import time
from contextlib import suppress
from typing import Self

from rich.cells import cell_len, set_cell_size
from rich.console import Console, Group
from rich.live import Live
from rich.text import Text as Line

from watcher.common.phrases import Text, phrase
from watcher.common.text import shorten
from watcher.frontends.cli.backlog_listings import show_cards, state_of
from watcher.frontends.cli.options import printable
from watcher.operations.backlog import BoardView, CardRow, CardState
from watcher.wording import say
from watcher.wording.times import format_duration

_STYLES = {CardState.LANDED: "green", CardState.PARKED: "red", CardState.UNKNOWN: "yellow"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """The night's work goes on without a reader."""
        self.quiet = True


class Progress:
    def __init__(self) -> None:
        self._console = _Console(soft_wrap=True)
        self._under_way: dict[int, CardRow] = {}
        self._live = Live(console=self._console, get_renderable=self._rows, refresh_per_second=1, transient=True)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(OSError):
            self._live.stop()

    def on_card(self, card: CardRow) -> None:
        others = {number: each for number, each in self._under_way.items() if number != card.id}
        self._under_way = others | {card.id: card} if card.state.is_claimed else others
        if card.state is not CardState.LANDING and (card.detail or not self._console.is_terminal):
            note = f" — {shorten(say(card.detail), 600)}" if card.detail else ""
            self._print(_label(card) + note, _STYLES.get(card.state, ""))

    def on_news(self, news: Text) -> None:
        self._print(say(news))

    def sum_up(self, board: BoardView) -> None:
        stuck = [card for card in board.cards if card.state.needs_user]
        if left := [card for card in board.cards if card.state is CardState.WAITING and card.detail] + stuck:
            print()
            show_cards(sorted(left, key=lambda card: card.id))
        hint = say(phrase("backlog.retry_hint", card=stuck[0].id)) if stuck else ""
        lines = (say(board.status), say(phrase("cli.backlog.sum", tally=board.tally, branch=board.branch)), hint)
        print("\n" + printable("\n".join(filter(None, lines))))

    def _print(self, text: str, style: str = "") -> None:
        with suppress(OSError):  # a terminal that has closed, under nohup
            self._console.print(Line(f"{time.strftime('%H:%M:%S')}  {printable(text)}", style))

    def _rows(self) -> Group:
        """Called from the thread that redraws them."""
        cards = sorted(self._under_way.values(), key=lambda card: card.id)
        rows = (f"{format_duration(max(time.time() - card.changed_at, 0)):>8}  {_label(card)}" for card in cards)
        return Group(*(Line(printable(row), "cyan", no_wrap=True, overflow="ellipsis") for row in rows))


def _label(card: CardRow) -> str:
    state = set_cell_size(state_of(card.state), max(cell_len(state_of(each)) for each in CardState))
    return f"{card.id:>3} {state} {shorten(card.title, 60)}"
