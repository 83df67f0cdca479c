"""The box for a prompt. Each agent has its own text, which stays until the watcher has taken it."""

from functools import partial

from textual.widgets import TextArea

from watcher.common.phrases import phrase
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.remembered import Remembered
from watcher.frontends.terminal.text import BAD, GOOD, QUIET, WARNING, line
from watcher.frontends.terminal.view import Shell
from watcher.operations import queue
from watcher.operations.agents import AgentStatus
from watcher.operations.queue import SendMode, SendStatus

_SOURCE = "terminal"
_STYLES = {SendStatus.SUBMITTED: GOOD, SendStatus.QUEUED: "", SendStatus.UNSURE: WARNING, SendStatus.REFUSED: BAD}


class TextBox(TextArea):
    def __init__(self, id: str) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, id=id)
        self.cursor_blink = False


class PromptBox(TextBox):
    def __init__(self, shell: Shell) -> None:
        super().__init__(id="prompt")
        self._shell = shell
        self.drafts = Remembered[str](shell.client, "drafts")
        self._agent_id: int | None = None
        self._sending: set[int] = set()

    def keep(self) -> None:
        if self._agent_id is not None:
            self.drafts.set(self._agent_id, self.text)

    def turn_to(self, agent: AgentStatus | None) -> None:
        self.keep()
        if (agent_id := agent.id if agent else None) != self._agent_id:
            self._agent_id = agent_id
            self._fill()
        hint = line(phrase("page.prompt.placeholder", name=agent.name)) if agent else ""
        if str(hint) != str(self.placeholder):
            self.placeholder = hint

    def _fill(self) -> None:
        """This clears the undo history too, which holds another agent's text."""
        self.load_text("" if self._agent_id is None else self.drafts.get(self._agent_id) or "")
        self.move_cursor(self.document.end)

    def keys(self) -> list[Key]:
        return [
            Key("enter", partial(self._submit, SendMode.SEND), phrase("terminal.key.send"), once=True),
            Key("ctrl+l", partial(self._submit, SendMode.QUEUE), phrase("terminal.key.send_later"), once=True),
            Key("ctrl+j shift+enter", partial(self.insert, "\n"), phrase("terminal.key.new_line")),
            Key("escape tab ctrl+c", partial(self.screen.set_focus, None), phrase("terminal.key.back")),
        ]

    def _submit(self, mode: SendMode) -> None:
        if self._agent_id is not None and self._agent_id not in self._sending and self.text.strip():
            self._sending.add(self._agent_id)
            self._shell.tell(phrase("page.reply.pending"), QUIET)
            self._shell.attempt(partial(self._send, self._agent_id, self.text, mode))

    async def _send(self, agent_id: int, text: str, mode: SendMode) -> None:
        try:
            result = await self._shell.client.run(queue.send(agent_id, text, _SOURCE, mode))
        finally:
            self._sending.discard(agent_id)
        self.keep()
        draft = self.drafts.get(agent_id) or ""
        if (result.taken or result.prompt_id) and draft.startswith(text):
            self.drafts.set(agent_id, draft.removeprefix(text))  # what was typed meanwhile stays
            if agent_id == self._agent_id:
                self._fill()
        self._shell.tell(result.text, _STYLES[result.status])
        self._shell.reload()
