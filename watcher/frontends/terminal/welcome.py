"""What shows in place of the agents while there are none, and starting the watcher."""

import asyncio

from textual.app import ComposeResult
from textual.widget import Widget

from watcher.common import paths
from watcher.common.phrases import Text, phrase
from watcher.frontends.terminal.keys import Bar, Key
from watcher.frontends.terminal.text import ACCENT, GOOD, QUIET, Label, lines, words
from watcher.frontends.terminal.view import Shell


class Welcome(Widget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._text = Label()
        self._offers = {name: (Bar(), Label(classes="offer")) for name in ("i", "w")}
        self._starting = False

    def compose(self) -> ComposeResult:
        yield self._text
        for widgets in self._offers.values():
            yield from widgets

    def keys(self, *, in_front: bool = True) -> list[Key]:
        """The watcher can be started from any tab."""
        if (health := self._shell.overview.health) is None:
            return []
        greets = in_front and self.display
        init = Key("i", self._shell.run_init, phrase("terminal.key.init"))
        watch = Key("w", self._start_watcher, phrase("terminal.key.watch"), in_bar=greets)
        needs_init = greets and not paths.config_file().exists()
        return [key for key, wanted in ((init, needs_init), (watch, not health.running)) if wanted]

    def draw(self) -> None:
        if (health := self._shell.overview.health) is None:
            return
        title, detail = phrase("terminal.welcome"), phrase("terminal.welcome.detail")
        if health.running:
            title, detail = phrase("page.empty"), phrase("page.empty.detail")
        self._text.show(lines(words(title, f"bold {ACCENT}"), words(detail), words(phrase("page.promise"))))
        offered = {key.names: key for key in self.keys()}
        about: dict[str, Text] = {"i": phrase("terminal.welcome.init"), "w": phrase("terminal.welcome.watch")}
        for name, (bar, label) in self._offers.items():
            bar.offer([offered[name].choice] if name in offered else [])
            label.show(words(about[name], QUIET) if name in offered else None)

    def _start_watcher(self) -> None:
        async def start() -> None:
            from watcher.operations import starting

            try:
                self._shell.tell(await asyncio.to_thread(starting.start_watcher), GOOD)
            finally:
                self._starting = False
            self._shell.reload()

        self._shell.tell(phrase("terminal.watcher.starting"), QUIET)
        if not self._starting:
            self._starting = True
            self._shell.attempt(start)
