"""`backlog`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from watcher.common.errors import UserError
from watcher.common.phrases import joined, phrase
from watcher.frontends.cli.options import AsJson, print_json, print_said
from watcher.wording import WordedError, text_of

app = typer.Typer()
backlog_app = typer.Typer(help="Work through a checklist, and commit only what passes.", no_args_is_help=True)
app.add_typer(backlog_app, name="backlog")

Branch = Annotated[
    str, typer.Option(metavar="NAME", help="The branch to commit to. Default: the last used, or panesitter/backlog.")
]
Name = Annotated[str, typer.Option("--name", metavar="NAME", help="A [[backlogs]] table. Default: this repository's.")]
Cards = Annotated[list[int], typer.Argument(metavar="CARD...", help="Numbers from `backlog list`.")]


@backlog_app.command()
def run(
    file: Annotated[
        str, typer.Argument(metavar="[FILE]", help="A Markdown checklist. Default: the cards of earlier runs.")
    ] = "",
    branch: Branch = "",
    workers: Annotated[int | None, typer.Option(min=1, max=32, metavar="N", help="Agents at once. Default: 2.")] = None,
    verify: Annotated[
        list[str] | None, typer.Option(metavar="COMMAND", help="Must pass before a commit. Repeat it for several.")
    ] = None,
    name: Name = "",
) -> None:
    """Give each item (card) of a checklist to Claude Code, and commit the work that passes.

    Run it again to carry on. The exit code is 0 if every card's work was committed, and otherwise 1.
    """
    import asyncio

    from watcher.frontends.cli.backlog_progress import Progress
    from watcher.operations import backlog

    if not all(gate.strip() for gate in verify or ()):
        raise WordedError(phrase("cli.backlog.empty_gate"))
    options = {"file": file, "name": name, "branch": branch}
    try:
        with Progress() as progress:
            board, went_well = asyncio.run(
                backlog.run_by_hand(
                    Path.cwd(), progress.on_card, progress.on_news, workers=workers, verify=verify or (), **options
                )
            )
    except asyncio.CancelledError:
        print_said(phrase("cli.backlog.interrupted"), to_error=True)
        raise typer.Exit(1) from None
    progress.sum_up(board)
    raise typer.Exit(0 if went_well else 1)


@backlog_app.command()
def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What to do. The first line is its title.")],
    files: Annotated[
        list[str] | None, typer.Option("--file", metavar="PATH", help="A file that it may change.")
    ] = None,
    after: Annotated[list[int] | None, typer.Option(metavar="CARD", help="A card that it waits for.")] = None,
    severity: Annotated[str, typer.Option(metavar="LEVEL", help="critical, high, medium or low.")] = "",
    branch: Branch = "",
    name: Name = "",
) -> None:
    """Add a card to this repository's backlog. A run that is under way takes it up too."""
    import asyncio

    from watcher.operations import backlog

    fields = [*(f"files: `{each}`" for each in files or ()), *([f"severity: {severity}"] if severity else [])]
    whole = "\n".join([text, *fields]) if text.strip() else ""
    card = asyncio.run(backlog.add(Path.cwd(), whole, after or (), name, branch))
    print_said(phrase("cli.card.added", card=card.row.id, branch=card.branch))


@backlog_app.command("list")
def list_cards(branch: Branch = "", name: Name = "", as_json: AsJson = False) -> None:
    """Show this repository's cards, or outside a repository, those of every repository."""
    import asyncio

    from watcher.frontends.cli import backlog_listings
    from watcher.operations import backlog, backlog_schedules

    boards, tables = asyncio.run(backlog.boards_here(Path.cwd(), name, branch)), []
    try:
        tables = asyncio.run(backlog_schedules.scheduled_here(Path.cwd(), name, branch))
    except UserError as error:  # the cards need no config
        print_said(phrase("cli.backlog.no_schedule", error=text_of(error)), to_error=True)
    if as_json:
        print_json([backlog_listings.board_as_json(board, tables) for board in boards])
    elif not boards and not tables:
        if name or branch:
            raise WordedError(phrase("cli.backlog.no_board"))
        print_said(phrase("cli.backlog.no_cards"))
    else:
        backlog_listings.show_boards(boards, tables)


@backlog_app.command()
def show(card: Annotated[int, typer.Argument(metavar="CARD", help="A number from `backlog list`.")]) -> None:
    """Show a card: its text, what has happened to it, and where its work is."""
    from watcher.frontends.cli import backlog_listings
    from watcher.frontends.cli.client import perform
    from watcher.operations import backlog

    backlog_listings.show_card(perform(backlog.show(card)))


@backlog_app.command()
def retry(cards: Cards) -> None:
    """Let a card run again. One that was waiting for you keeps its work and its conversation."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import backlog

    for card in cards:
        is_taken_up, its = perform(backlog.retry(card, even_if_landed=True)), perform(backlog.show(card))
        # With its file, since a run without one would not see what has been ticked there since.
        command = shlex.join(filter(None, ("panesitter", "backlog", "run", its.file, "--branch", its.branch)))
        by_hand = phrase("cli.card.retried_idle", card=card, command=command)
        print_said(phrase("cli.card.retried", card=card) if is_taken_up else by_hand)


@backlog_app.command()
def drop(cards: Cards) -> None:
    """Give a card up, and remove its worktree. Running its checklist again does not bring it back."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import backlog

    for card in cards:
        print_said(joined(" ", phrase("cli.card.dropped", card=card), perform(backlog.drop(card)).row.detail))


@backlog_app.command()
def stop(branch: Branch = "", name: Name = "") -> None:
    """End this repository's run, or outside a repository, every run. The work is kept for the next."""
    import asyncio

    from watcher.frontends.cli.client import perform
    from watcher.operations import backlog

    boards = asyncio.run(backlog.boards_here(Path.cwd(), name, branch))
    if not boards and (name or branch):
        raise WordedError(phrase("cli.backlog.no_board"))
    stopped = [
        phrase("cli.backlog.stopped", name=board.name, branch=board.branch)
        for board in boards
        if perform(backlog.stop(board.id))
    ]
    print_said(*stopped or [phrase("cli.backlog.no_run")])
