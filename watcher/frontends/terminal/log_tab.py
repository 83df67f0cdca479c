"""The end of the watcher's log, as it grows."""

from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from watcher.common.phrases import phrase
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.text import BAD, QUIET, WARNING, lines, words
from watcher.frontends.terminal.view import Sheet, Shell, View
from watcher.operations import log

_STYLES = {"[warning]": WARNING, "[error]": BAD, "[critical]": BAD}
_STAMP = len("2000-01-01 00:00:00")


class LogTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._sheet = Sheet()
        self._end = b""
        self._text = Content()

    def compose(self) -> ComposeResult:
        yield self._sheet

    def on_mount(self) -> None:
        self._sheet.anchor()

    async def load(self) -> None:
        if (end := log.end()) != self._end:
            self._end, self._text = end, lines(*(_entry(log.readable(each)) for each in end.splitlines()))

    def draw(self) -> None:
        self._sheet.text.show(self._text or words(phrase("terminal.log.none"), QUIET))

    def keys(self) -> list[Key]:
        sheet = self._sheet
        return [
            Key("up k", partial(sheet.scroll_up, animate=False), phrase("terminal.key.scroll")),
            Key("down j", partial(sheet.scroll_down, animate=False)),
            Key("home", partial(sheet.scroll_home, animate=False)),
            Key("end", sheet.anchor),
            *sheet.keys(),
        ]


def _entry(text: str) -> Content:
    level = text[_STAMP + 1 :].partition(" ")[0]
    return words(text, _STYLES.get(level, "")).stylize(QUIET, 0, _STAMP)
