"""The chosen agent: what happens next, and its live screen, its last answer or its queue."""

import asyncio
import time
from functools import partial
from typing import Literal

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from watcher.common.errors import UserError
from watcher.common.excerpts import tail
from watcher.common.phrases import Text, joined, phrase
from watcher.frontends.terminal import agent_lines, live_screen
from watcher.frontends.terminal.keys import Bar, Key, tab
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import QUIET, Label, line, lines, words
from watcher.frontends.terminal.themes import PLAIN
from watcher.frontends.terminal.view import Sheet, Shell, moves
from watcher.operations import answers, queue, screens
from watcher.operations.agents import AgentStatus
from watcher.wording import WordedError, text_of

Part = Literal["screen", "answer", "queue"]
_SETTLE = 0.05
"""Before the first look, so that a held arrow key asks nothing of the agents that it passes."""
_MOVING, _STILL = 0.4, 1.5
_LONGEST = 50_000


class AgentPane(Widget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._agent: AgentStatus | None = None
        self.part: Part = "screen"
        self._heading, self._parts, self._sheet = Label("heading"), Bar("parts", gap=1), Sheet("part")
        self._queue = Rows[queue.Prompt](lambda prompt: prompt.id, self._queue_row, self._show_prompt, id="queue")
        self._screen_rows: list[Content] = []
        self._followed: object = None

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._parts, self._queue, self._sheet)

    def draw(self, agent: AgentStatus | None) -> None:
        earlier, self._agent = self._agent, agent
        if agent is None:
            return
        if earlier is None or earlier.id != agent.id:
            self._clear()
        self._heading.show(agent_lines.heading(agent, time.time()))
        titles: dict[Part, Text] = {
            "screen": phrase("page.screen"),
            "answer": phrase("page.answer"),
            "queue": joined(" ", phrase("page.queue"), f"({agent.queued})" if agent.queued else None),
        }
        self._parts.offer([tab(title, partial(self.open, p), shown=p == self.part) for p, title in titles.items()])
        self._queue.display = self.part == "queue" and bool(self._queue.items)
        self._sheet.set_class(self.part == "screen" and self.app.theme != PLAIN, "live")
        news = {"screen": None, "answer": agent.since, "queue": self._shell.overview.readings}[self.part]
        if self._followed != (followed := (agent.id, self.part, news, self._shell.overview.looks)):
            self._followed = followed
            self._shell.attempt(partial(self._follow, agent), only="pane")

    def open(self, part: Part) -> None:
        """Again, it goes back to the screen."""
        if part != self.part or part != "screen":
            self.part = "screen" if part == self.part else part
            self._clear()
            self._shell.draw()

    def keys(self) -> list[Key]:
        if self.part != "queue":
            return self._sheet.keys()
        remove = [Key("x delete", self._remove, phrase("terminal.key.remove"), once=True)] if self._queue.items else []
        return [*remove, *self._sheet.keys(), *(moves(self._queue) if self._queue.items else ())]

    def _clear(self) -> None:
        self._screen_rows, self._followed = [], None
        self._queue.show(())
        self._sheet.text.show(words(phrase("terminal.loading"), QUIET))
        self._sheet.anchor(False)
        self._sheet.scroll_home(animate=False, immediate=True)

    async def _follow(self, agent: AgentStatus) -> None:
        await asyncio.sleep(_SETTLE)
        if self.part == "screen":
            await self._follow_screen(agent)
        elif self.part == "answer":
            await self._read_answer(agent)
        else:
            self._queue.show(await self._shell.client.run(queue.waiting(agent.id)))
            self._show_prompt()
            self._shell.draw()

    async def _follow_screen(self, agent: AgentStatus) -> None:
        stamp = None
        while True:
            changed = False
            try:
                if self.region:  # no other tab is in front
                    if (snapshot := await self._shell.client.run(screens.snapshot(agent.id, stamp))) is None:
                        raise WordedError(phrase("dashboard.pane_closed"))
                    stamp, changed = snapshot.stamp, snapshot.text is not None
                    if changed:
                        self._show_screen(live_screen.parsed(snapshot.text or ""))
            except UserError as error:
                stamp, self._screen_rows = None, []
                self._sheet.text.show(words(phrase("page.screen.missing", reason=text_of(error))))
            await asyncio.sleep(_MOVING if changed or not stamp else _STILL)

    def _show_screen(self, rows: list[Content]) -> None:
        first, self._screen_rows = not self._screen_rows, rows
        width = self._sheet.content_size.width - self._sheet.styles.scrollbar_size_vertical
        self._sheet.text.show(live_screen.fitted(rows, width, in_colour=self.app.theme != PLAIN))
        if first:
            self._sheet.anchor()

    def on_resize(self) -> None:
        def refit() -> None:
            if self._screen_rows:
                self._show_screen(self._screen_rows)

        self.call_after_refresh(refit)

    async def _read_answer(self, agent: AgentStatus) -> None:
        try:
            answer = await self._shell.client.run(answers.last(agent.id))
        except UserError as error:
            self._sheet.text.show(words(text_of(error), QUIET))
            return
        note = None if answer.whole else words(phrase("page.answer.only_the_end"), QUIET)
        self._sheet.text.show(lines(words(tail(answer.text, _LONGEST)), note, between="\n\n"))

    def _queue_row(self, prompt: queue.Prompt, width: int) -> list[Content]:
        assert self._agent
        number = line(str(self._agent.prompt_name(prompt.id)), QUIET)
        return [number + "  " + line(self._agent.marked(prompt.id, prompt.text[:1000]))]

    def _show_prompt(self) -> None:
        prompt = self._queue.chosen
        self._sheet.text.show(words(prompt.text) if prompt else words(phrase("page.queue.empty"), QUIET))

    def _remove(self) -> None:
        async def remove(prompt: queue.Prompt, host: str) -> None:
            await self._shell.client.run(queue.remove(prompt.id).on(host))
            self._shell.tell(joined(" ", phrase("dashboard.removed"), f"({line(prompt.text[:1000]).plain[:200]})"))
            self._shell.reload()

        if self._agent and (prompt := self._queue.chosen):
            self._shell.attempt(partial(remove, prompt, self._agent.via))
