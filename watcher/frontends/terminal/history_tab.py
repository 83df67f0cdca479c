"""What happened to the agents of every machine in the last week, newest first."""

import asyncio
import time

from textual.app import ComposeResult
from textual.content import Content

from watcher.common.errors import UserError
from watcher.common.labels import with_session
from watcher.common.phrases import Text, phrase
from watcher.common.times import DAY, MINUTE
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import BAD, GOOD, QUIET, WARNING, columns, dotted, line, lines, words
from watcher.frontends.terminal.view import Sheet, Shell, View, moves
from watcher.operations import health, history
from watcher.operations.history import Entry
from watcher.wording import pages
from watcher.wording.times import format_clock

_MOST_EVENTS = 2000
_OVERLAP = 5 * MINUTE
"""An event can be stored a while after its moment."""
_STYLES = {
    **dict.fromkeys(("limit", "bounced", "error"), WARNING),
    **dict.fromkeys(("crashed", "input", "held"), BAD),
    **dict.fromkeys(("resumed", "finished", "compacted"), GOOD),
}


class HistoryTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._rows = Rows[Entry](lambda entry: (entry.at, entry.agent_id, entry.kind), self._row, self.draw)
        self._sheet = Sheet()
        self._reading = 0
        self._read_at: dict[str, float] = {}
        """By host, with "" for this machine."""
        self._left_out: list[Text] = []

    def compose(self) -> ComposeResult:
        yield from (self._rows, self._sheet)

    async def load(self) -> None:
        if self._reading != (reading := self.shell.overview.readings):
            await self._read("")
            hosts = await self.shell.client.run(health.host_names())
            notes = await asyncio.gather(*map(self._read_host, hosts))
            self._reading, self._left_out = reading, [note for note in notes if note]

    async def _read(self, host: str) -> None:
        now = time.time()
        since = self._read_at.get(host, now - 7 * DAY)  # the week is read once
        fresh = await self.shell.client.run(history.latest(since, _MOST_EVENTS).on(host))
        self._read_at[host] = now - _OVERLAP
        others = [entry for entry in self._rows.items if entry.at < since or entry.via != host]
        self._rows.show(sorted([*fresh[::-1], *others], key=lambda entry: -entry.at)[:_MOST_EVENTS])

    async def _read_host(self, host: str) -> Text:
        """Returns a sentence if that failed."""
        try:
            await self._read(host)
        except UserError:
            return phrase("terminal.history.left_out", host=host)
        return ""

    def draw(self) -> None:
        self._rows.display = bool(entry := self._rows.chosen)
        self._rows.redraw()
        left_out = [words(note, WARNING) for note in self._left_out]
        if entry:
            when, name, what, _ = _cells(entry)
            self._sheet.text.show(lines(*left_out, dotted(name, what, when), words(entry.detail)))
        else:
            empty = phrase("terminal.history.none") if self._reading else phrase("terminal.loading")
            self._sheet.text.show(lines(*left_out, words(empty, QUIET)))

    def keys(self) -> list[Key]:
        return [*moves(self._rows), *self._sheet.keys()]

    def _row(self, entry: Entry, width: int) -> list[Content]:
        when, name, what, detail = _cells(entry)
        oldest = _cells(self._rows.items[-1])[0].cell_length
        clock = oldest if oldest == len("00:00") else oldest + 1
        return [columns((when, clock), (name, width // 5), (what, 16), (detail, width - width // 5 - clock - 22))]


def _cells(entry: Entry) -> tuple[Content, Content, Content, Content]:
    what = phrase(f"page.event.{entry.kind}") if f"page.event.{entry.kind}" in pages.SENTENCES else entry.kind
    return (
        words(format_clock(entry.at, time.time()), QUIET),
        line(with_session(entry.name or entry.session, entry.session), "bold"),
        words(what, _STYLES.get(entry.kind, "")),
        line(entry.detail, QUIET),
    )
