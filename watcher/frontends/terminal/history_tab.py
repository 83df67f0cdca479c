"""What happened to the agents in the last week, newest first."""

import time

from textual.app import ComposeResult
from textual.content import Content

from watcher.common.labels import with_session
from watcher.common.phrases import phrase
from watcher.common.times import DAY, MINUTE
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import BAD, GOOD, QUIET, WARNING, columns, dotted, line, lines, words
from watcher.frontends.terminal.view import Sheet, Shell, View, moves
from watcher.operations import history
from watcher.operations.history import Entry
from watcher.wording import pages
from watcher.wording.times import format_clock

_EVENTS_PER_AGENT = 100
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
        self._reading, self._read_at = 0, 0.0

    def compose(self) -> ComposeResult:
        yield from (self._rows, self._sheet)

    async def load(self) -> None:
        if self._reading != (reading := self.shell.overview.readings):
            now = time.time()
            since = self._read_at - _OVERLAP if self._reading else now - 7 * DAY  # the week is read once
            fresh = await self.shell.client.run(history.latest(since, _EVENTS_PER_AGENT))
            self._reading, self._read_at = reading, now
            older = [entry for entry in self._rows.items if entry.at < since]
            self._rows.show([*sorted(fresh, key=lambda entry: entry.at)[::-1], *older])

    def draw(self) -> None:
        self._rows.display = bool(entry := self._rows.chosen)
        self._rows.redraw()
        if entry:
            when, name, what, _ = _cells(entry)
            self._sheet.text.show(lines(dotted(name, what, when), words(entry.detail)))
        else:
            empty = phrase("terminal.history.none") if self._reading else phrase("terminal.loading")
            self._sheet.text.show(words(empty, QUIET))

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
