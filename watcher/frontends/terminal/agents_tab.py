"""The agents, those that need the user first, and what can be done to the chosen one."""

import time
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from detectors import State
from watcher.common.phrases import phrase
from watcher.frontends.terminal import agent_lines
from watcher.frontends.terminal.agent_pane import AgentPane
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.prompt_box import PromptBox
from watcher.frontends.terminal.remembered import Remembered
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import BAD, QUIET, WARNING, Label
from watcher.frontends.terminal.view import Shell, View, moves
from watcher.frontends.terminal.welcome import Welcome
from watcher.operations import control
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Call
from watcher.operations.control import ActionResult
from watcher.policy.asks import Ask

JUMP = "g"
_WIDE = 110
_ANSWERS = "enter space y n 1 2 3 4 5 6 7 8 9"


class AgentsTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._rows = Rows[AgentStatus](lambda agent: agent.id, self._row, shell.draw, id="agents")
        self._quota, self._pane, self._box = Label("quota"), AgentPane(shell), PromptBox(shell)
        self.welcome = Welcome(shell)
        self._both = Container(
            Container(self._rows, self._quota, id="side"), Container(self._pane, self._box, id="main"), id="both"
        )
        self._both.display = False
        self._seen = Remembered[float](shell.client, "seen")
        self._reading = 0

    def compose(self) -> ComposeResult:
        yield from (self.welcome, self._both)

    @property
    def typing(self) -> bool:
        return self.screen.focused is self._box

    async def load(self) -> None:
        overview = self.shell.overview
        if self._reading != overview.readings:
            self._reading = overview.readings
            try:
                await self.save()
            finally:  # a state that cannot be written can still be shown
                self._rows.show([*overview.agents, *self._gone_with_a_draft()])

    async def save(self) -> None:
        self._box.keep()
        known = {agent.id for agent in (*self.shell.overview.agents, *self._rows.items)}
        await self._seen.sync(known)
        await self._box.drafts.sync(known)

    def _gone_with_a_draft(self) -> list[AgentStatus]:
        """They stay listed, or the choice would move on, and the rest of the prompt would go to another agent."""
        present, typed_at = {agent.id for agent in self.shell.overview.agents}, self.typing and self._rows.chosen
        return [
            replace(agent, state=State.GONE, why=phrase("reason.agent_gone"), needs_user=False, due_at=None)
            for agent in self._rows.items
            if agent.id not in present and (self._box.drafts.get(agent.id) or agent is typed_at)
        ]

    def draw(self) -> None:
        agent, wide = self._rows.chosen, self.app.size.width >= _WIDE
        self._both.display, self.welcome.display = agent is not None, agent is None
        if wide != self.has_class("wide"):
            self.set_class(wide, "wide")
            self._rows.lines_each = 2 if wide else 1
            self._rows.show(self._rows.items)
        self._box.turn_to(agent)
        self._pane.draw(agent)
        if agent is None:
            self.welcome.draw()
        elif self._is_unread(agent) and self.app.app_focus:
            self._seen.set(agent.id, max(time.time(), agent.since))
        self._rows.redraw()
        self._quota.show(agent_lines.quota(self.shell.overview.windows, time.time(), two_lines=wide))

    def _is_unread(self, agent: AgentStatus) -> bool:
        return agent.state is not State.WORKING and agent.since > (self._seen.get(agent.id) or 0)

    def _row(self, agent: AgentStatus, width: int) -> list[Content]:
        unread, two_lines = self._is_unread(agent), self._rows.lines_each == 2
        return agent_lines.row(agent, width, time.time(), unread=unread, two_lines=two_lines)

    def keys(self) -> list[Key]:
        if self.typing:
            return self._box.keys()
        if (agent := self._rows.chosen) is None:
            return []
        part, waits = self._pane.part, agent.paused or agent.held
        screen = phrase("terminal.key.screen")
        answer = screen if part == "answer" else phrase("terminal.key.answer")
        queue = screen if part == "queue" else phrase("terminal.key.queue")
        pause = partial(self._ask, control.ask(agent.id, Ask.PAUSE))
        resume, at_once = (partial(self._ask, control.resume(agent.id, now=now)) for now in (False, True))
        return [
            Key(JUMP, partial(self.shell.jump, agent), phrase("terminal.key.jump")),
            Key("s", partial(self.screen.set_focus, self._box), phrase("terminal.key.prompt")),
            Key("a", partial(self._pane.open, "answer"), answer),
            Key("u", partial(self._pane.open, "queue"), queue),
            Key("p", pause, phrase("terminal.key.pause"), in_bar=not waits, once=True),
            Key("r", resume, phrase("terminal.key.resume"), in_bar=waits, once=True),
            Key("R", at_once, phrase("terminal.key.continue"), in_bar=False, once=True),
            Key("escape", partial(self._pane.open, "screen")),
            Key(_ANSWERS, partial(self._decline_to_answer, agent)),
            *self._pane.keys(),
            *moves(self._rows),
        ]

    def _decline_to_answer(self, agent: AgentStatus) -> None:
        if agent.state is State.NEEDS_INPUT:
            self.shell.tell(phrase("terminal.never_approves", key=JUMP), WARNING)

    def _ask(self, call: Call[ActionResult]) -> None:
        async def ask() -> None:
            result = await self.shell.client.run(call)
            self.shell.tell(result.text, "" if result.done else BAD)
            self.shell.reload()

        self.shell.tell(phrase("page.reply.pending"), QUIET)
        self.shell.attempt(ask)
