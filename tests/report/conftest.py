import os
import time
from contextlib import closing

import pytest

from tests.loop.simulation import Simulation
from watcher import __version__
from watcher.common.phrases import phrase
from watcher.common.times import DAY
from watcher.context import open_context
from watcher.store import agents, events, timeline, watchers


@pytest.fixture
def sim(blank_state):
    """It starts now, so that its watcher does not count as overdue."""
    with closing(Simulation(int(time.time()))) as simulation:
        yield simulation


class Past:
    """Writes history by hand, under a watcher that runs. Times are seconds before now."""

    def __init__(self, context):
        self.context, self.db, self.now = context, context.db, int(time.time())
        self.heartbeat(0)

    def heartbeat(self, ago, *, running=True):
        pid = os.getpid() if running else None
        watchers.beat(self.db, watchers.Heartbeat("socket", pid, __version__, self.now - ago, 600))

    def agent(self, name, *states, stored=True):
        """Each state is (ago, state)."""
        agent = agents.Agent("socket", f"{os.getpid()}/{self.now}", "%1", name, "claude")
        if stored:
            agents.save(self.db, agent)
        for ago, state in states:
            self.note(agent, ago, events.STATE, state)
        return agent

    def note(self, agent, ago, kind, detail, seconds=None):
        entry = events.Entry(
            self.now - ago, agent.id, agent.session, agent.kind, kind, detail, seconds, name=agent.name
        )
        events.add(self.db, entry)

    def turn(self, agent, ago, took, prompt, answer):
        self.note(agent, ago + took, events.STATE, "working")
        self.note(agent, ago, events.STATE, "idle")
        self.note(agent, ago, events.FINISHED, phrase("history.finished", prompt=prompt, answer=answer), took)

    def crowd(self, agents, turns):
        for number in range(agents):
            agent = self.agent(f"service-{number:02}")
            for turn in range(turns):
                prompt, answer = f"Task {number}.{turn}: tidy the billing code", "Fertig: 三个测试都通过了。" * 4
                self.turn(agent, 600 * (turns - turn), 300, prompt, answer)

    def lanes(self, seconds=DAY):
        return timeline.lanes(self.db, self.now - seconds, self.now, with_spans=True)

    def spans(self, seconds=DAY):
        """Those of the one lane, as (state, length)."""
        [lane] = self.lanes(seconds)
        return [(span.state, span.end - span.start) for span in lane.spans]


@pytest.fixture
def past(blank_state):
    with open_context() as context:
        yield Past(context)
