"""The terminal UI under Textual's pilot, read as its user reads it."""

import time
from contextlib import asynccontextmanager
from dataclasses import replace

from textual import events

from detectors import State
from tests.support.waiting import eventually
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.frontends.terminal.app import TerminalApp
from watcher.operations.client import open_client
from watcher.policy.memory import Memory
from watcher.store import agents


class Terminal:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    def row(self, words):
        return next((row for row in self.text.splitlines() if words in row), "")

    async def until(self, found):
        return await eventually(found, explain=lambda: f"\n{self.text}")

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    def press(self, *keys):
        """All at once, as from a fast typist."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " ", "question_mark": "?"}.get(key)
            self.app.post_message(events.Key(key, character))

    def type(self, text):
        self.press(*("space" if each == " " else each for each in text))

    def paste(self, text):
        self.app.post_message(events.Paste(text))

    def click(self, words, times=1):
        """As the terminal reports it. The pilot's own clicks would go round the app."""
        y, row = next((y, row) for y, row in enumerate(self.text.splitlines()) if words in row)
        x = row.index(words)
        for kind in (events.MouseDown, events.MouseUp) * times:
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))


@asynccontextmanager
async def opened(size=(80, 24)):
    with open_client(live_config := LiveConfig()) as client:
        app = TerminalApp(client, live_config)
        async with app.run_test(size=size) as pilot:
            yield Terminal(app, pilot)


def store(home, session, state=State.IDLE, agent_id=None):
    """An agent with no pane and no watcher. With `agent_id`, it is that one's new state."""
    memory = Memory(state=state, since=time.time())
    agent = agents.Agent(str(home / "no-server"), "1/1", "%1", session, "claude", memory=memory)
    agent = replace(agent, id=agent_id or agent.id)
    with open_context() as context:
        agents.save(context.db, agent)
    return agent.id
