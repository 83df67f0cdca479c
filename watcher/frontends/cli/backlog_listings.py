"""How `backlog` prints boards and cards."""

import time
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from watcher.common.phrases import Text, joined, phrase
from watcher.common.text import shorten
from watcher.frontends.cli.options import iso, print_said, printable
from watcher.frontends.cli.table import Table
from watcher.operations.backlog import BoardView, CardDetails, CardRow, CardState
from watcher.operations.backlog_schedules import Scheduled
from watcher.wording import say
from watcher.wording.times import format_clock


def state_of(state: CardState) -> str:
    return say(phrase(f"card_state.{state}"))


def board_as_json(board: BoardView, tables: Sequence[Scheduled]) -> dict[str, object]:
    cards = [vars(card) | {"detail": say(card.detail), "changed_at": iso(card.changed_at)} for card in board.cards]
    next_run = min((table.next_run for table in tables if table.board == board.id and table.next_run), default=None)
    times = {"started_at": iso(board.started_at), "ended_at": iso(board.ended_at), "next_run": iso(next_run)}
    return vars(board) | times | {"status": say(board.status), "tally": say(board.tally), "cards": cards}


def show_cards(cards: Iterable[CardRow]) -> None:
    rows = Table.of_columns("card", "state", "severity", "title", "note")
    for card in cards:
        title, note = printable(shorten(card.title, 44)), printable(shorten(say(card.detail), 400))
        rows.add_row(str(card.id), state_of(card.state), say(phrase(f"page.severity.{card.severity}")), title, note)
    rows.show()


def _title(board: BoardView | Scheduled) -> Text:
    return phrase("cli.backlog.board", name=board.name, branch=board.branch, repository=str(board.repository))


def show_boards(boards: Sequence[BoardView], tables: Sequence[Scheduled]) -> None:
    for number, board in enumerate(boards):
        notes = (table.note for table in tables if table.board == board.id)
        lines = joined("\n", _title(board), phrase("sentence", clause=board.tally), board.status, *notes)
        print_said("\n" * bool(number) + say(lines))
        show_cards(board.cards)
    shown = {board.id for board in boards}
    for number, table in enumerate((table for table in tables if table.board not in shown), len(boards)):
        print_said("\n" * bool(number) + say(_title(table)), table.note)


def show_card(card: CardDetails) -> None:
    row, now = card.row, time.time()
    origin = (
        phrase("page.card.line", file=card.file, line=card.line) if card.line else phrase(f"card_origin.{card.origin}")
    )
    facts = (
        (phrase("page.card.board"), phrase("cli.card.board", name=card.backlog, branch=card.branch)),
        (phrase("page.card.from"), origin),
        (phrase("cli.card.severity"), phrase(f"page.severity.{row.severity}")),
        (phrase("page.card.files"), ", ".join(card.files)),
        (phrase("page.card.after"), ", ".join(map(str, card.after))),
        (phrase("page.card.commit"), row.commit),
        (phrase("page.card.worktree"), card.worktree),
        (phrase("cli.card.conversation"), card.conversation),
        (phrase("page.card.tokens"), phrase("cli.number", value=row.tokens) if row.tokens else ""),
    )
    labelled = [(f"{say(label)}: ", value) for label, value in facts]
    width = max(cell_len(label) for label, _ in labelled)
    steps = (
        f"{format_clock(step.at, now)}  {state_of(step.state)}  {say(step.detail)}".rstrip() for step in card.history
    )
    parts = [
        say(joined(" ", phrase("cli.card.state", card=row.id, state=state_of(row.state)), row.detail)),
        say(card.output),
        card.text,
        "\n".join(label + " " * (width - cell_len(label)) + say(value) for label, value in labelled if value),
        "\n".join(steps),
    ]
    print(printable("\n\n".join(filter(None, parts)).expandtabs(4)))
