"""`history` and `log`."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.phrases import joined, phrase
from watcher.common.text import shorten
from watcher.frontends.cli.options import (
    AsJson,
    OptionalTarget,
    duration,
    iso,
    name_and_host,
    print_json,
    print_said,
    printable,
)
from watcher.frontends.cli.table import Table
from watcher.wording import say
from watcher.wording.times import format_clock

app = typer.Typer()

_MOST_ROWS = 250


@app.command()
def history(
    target: OptionalTarget = None,
    since: Annotated[str, typer.Option(metavar="DURATION", help="How far back to go. 30 days are kept.")] = "7d",
    everything: Annotated[bool, typer.Option("--all", help=f"List more than the latest {_MOST_ROWS}.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show stops, resumes, finished turns, time spent waiting, and what was typed."""
    from watcher.frontends.cli.client import perform
    from watcher.operations import history as recorded
    from watcher.operations.report import Activity
    from watcher.operations.report_text import time_spent

    now = time.time()
    start = now - duration("--since", since)
    most = None if everything or as_json else _MOST_ROWS
    found = perform(recorded.everywhere(start, target, most and most + 1, summed=not as_json))
    entries, totals = found.entries, found.totals
    print_said(*found.missing, to_error=True)
    if totals is None:
        print_json(
            [
                {"at": iso(e.at), **name_and_host(e.name, e.via), "session": e.session, "agent": e.agent}
                | {"kind": e.kind, "detail": say(e.detail), "seconds": e.seconds, "reset_at": iso(e.reset_at)}
                for e in entries
            ]
        )
        return
    spent = time_spent(totals.seconds)
    in_all = spent and phrase("cli.history.in_all", spent=spent)
    if not entries:
        print_said(joined("\n", phrase("cli.history.nothing", span=now - start), in_all))
        return
    rows = Table.of_columns("when", "name", "session", "what", "detail")
    shown = entries[-most:] if most else entries
    for entry in shown:
        kind, detail = say(phrase(f"event_kind.{entry.kind}")), shorten(say(entry.detail), 300)
        if entry.seconds:
            detail = say(phrase("cli.history.after", took=entry.seconds, detail=detail))
        rows.add_row(format_clock(entry.at, now), *map(printable, (entry.name, entry.session, kind, detail)))
    rows.show()
    if len(shown) < len(entries):  # where `grep` cannot hide it
        print_said(phrase("history.only_latest", most=len(shown)), to_error=True)
    stops, resumes = phrase("cli.history.stops", n=totals.stops), phrase("cli.history.resumes", n=totals.resumes)
    waiting = sum(totals.seconds[each] for each in (Activity.LIMITED, Activity.FAILED, Activity.WAITING))
    print_said("", joined("\n", phrase("cli.history.sum", stops=stops, resumes=resumes, waiting=waiting), in_all))


@app.command()
def log(
    lines: Annotated[int, typer.Option("-n", metavar="N", min=0, max=10**9, help="How many lines to show.")] = 30,
    follow: Annotated[bool, typer.Option("-f", "--follow", help="Go on showing new lines.")] = False,
) -> None:
    """Show the watcher's log."""
    file = paths.log_file()
    if not (file.exists() or follow):
        raise UserError(f"there is no log at {file} yet; `panesitter watch` writes it")
    latest: deque[bytes] = deque(maxlen=lines)
    for older in sorted(file.parent.glob(f"{file.name}.*"), reverse=True):
        latest.extend(older.read_bytes().splitlines())
    batches = _batches(file)
    latest.extend(next(batches))
    _print_entries(list(latest))
    while follow:
        time.sleep(0.2)
        _print_entries(next(batches))


def _batches(file: Path) -> Iterator[list[bytes]]:
    """Each batch is the lines written since the last. It follows the name through rotations."""
    while True:
        with suppress(FileNotFoundError), file.open("rb") as opened:
            inode = file.stat().st_ino
            while file.exists() and file.stat().st_ino == inode:
                yield opened.readlines()
            yield opened.readlines()
        yield []


def _print_entries(lines: list[bytes]) -> None:
    from watcher.operations.log import readable

    for line in lines:
        print(printable(readable(line)))
