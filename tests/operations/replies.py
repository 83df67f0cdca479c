"""Every request against every state: the real operations, store and policy, with the bench in the watcher's place."""

import time
from dataclasses import replace
from types import SimpleNamespace

from detectors import Blocker, Escape, OwnWait, State
from detectors.records import Entry, Kind, Question
from tests.policy.bench import (
    GONE,
    INTERRUPTED,
    START,
    UNREADABLE,
    Bench,
    crash,
    dialog,
    failed,
    idle,
    limit_menu,
    limited,
    login_needed,
    panel,
    working,
)
from watcher.operations import control, panes, queue
from watcher.operations.calls import LocalClient
from watcher.operations.queue import SendMode
from watcher.policy.actions import Reply
from watcher.policy.asks import Ask
from watcher.policy.inputs import Departure, Gone, Obstacle, Outcome
from watcher.store import agents, prompts, requests, watchers

_QUESTION = Entry(Kind.CALL, START, "Which?", "1", questions=(Question("Which?", ()),))
_PLAN = Entry(Kind.CALL, START, "A plan", "1", plan="A plan")
_BACKGROUND = working(blocker=Blocker.BACKGROUND_AGENT, escape=Escape.UNSAFE)


def _gone(how, **fields):
    return lambda bench: bench.see(idle()).see(GONE, departure=Departure(how, **fields))


def _stays_down(bench):
    crash(bench.see(idle()), 1).memory.process.restarts = bench.settings.max_restarts


STATES = {
    "working": lambda b: b.see(working()),
    "working with a draft": lambda b: b.see(working(blocker=Blocker.DRAFT, escape=Escape.UNSAFE)),
    "busy only by the records": lambda b: b.see(_BACKGROUND, screen=idle()),
    "background subagent": lambda b: b.see(_BACKGROUND),
    "retrying": lambda b: b.see(working(retrying=True)),
    "working in copy mode": lambda b: b.see(working(), obstacle=Obstacle.COPY_MODE),
    "idle": lambda b: b.see(idle()),
    "idle with a draft": lambda b: b.see(idle(blocker=Blocker.DRAFT)),
    "idle under a panel": lambda b: b.see(panel(idle())),
    "paused": lambda b: b.see(idle()).after(Ask.PAUSE),
    "queue held": lambda b: b.see(working()).having("next").see(INTERRUPTED),
    "queue held, with a draft": lambda b: (
        b.see(working()).having("next").see(replace(INTERRUPTED, blocker=Blocker.DRAFT))
    ),
    "prompt in doubt": lambda b: b.moves_end(None).having("next").see(idle()).wait(2).see(idle("Other.")),
    "limited": lambda b: b.see(limited()),
    "limited, own wait armed": lambda b: b.see(limited(own_wait=OwnWait.ARMED)),
    "limited with a draft": lambda b: b.see(limited(blocker=Blocker.DRAFT)),
    "limited and paused": lambda b: b.see(limited()).after(Ask.PAUSE),
    "limited and declined": lambda b: b.see(limited()).after(Ask.DECLINE),
    "limited, then quit": lambda b: b.see(limited()).wait(2).see(GONE, departure=Departure(Gone.QUIT)),
    "limit menu": lambda b: b.see(limit_menu()),
    "limit menu that Escape cannot close": lambda b: b.see(limit_menu(escape=Escape.UNSAFE)),
    "failed": lambda b: b.see(failed()),
    "being resumed": lambda b: b.see(limited()).after(Ask.RESUME_NOW).see(working()),
    "permission": lambda b: b.see(dialog()),
    "question": lambda b: b.see(dialog("Which?", permission=False), asked=_QUESTION),
    "plan": lambda b: b.see(dialog("A plan"), asked=_PLAN),
    "trust dialog": lambda b: b.see(dialog("Trust it?", permission=False, escape=Escape.UNSAFE)),
    "login": lambda b: b.see(login_needed()),
    "full context": lambda b: b.see(replace(login_needed(), rule="full"), compact_command="/compact"),
    "unknown": lambda b: b.see(UNREADABLE),
    **{f"gone: {how}": _gone(how, exit_status=1) for how in Gone},
    "crashed, to be restarted": lambda b: crash(b.see(idle()), 1),
    "crashed, and stays down": _stays_down,
    "crashed in a project": _gone(Gone.CRASHED, crashed_run=1, reopenable=True),
    "hosted": lambda b: b.see(idle(), obstacle=Obstacle.HOSTED),
    "hosted and limited": lambda b: b.see(limited(), obstacle=Obstacle.HOSTED),
    "dry run": lambda b: b.see(limited(), obstacle=Obstacle.DRY_RUN),
    "no watcher": lambda b: b.see(limited()),
}

REQUESTS = {
    "pause": lambda agent: control.ask(agent, Ask.PAUSE),
    "resume": lambda agent: control.resume(agent, now=False),
    "resume now": lambda agent: control.resume(agent, now=True),
    "decline": lambda agent: control.ask(agent, Ask.DECLINE),
    "stop": lambda agent: control.ask(agent, Ask.INTERRUPT),
    "dismiss": lambda agent: control.ask(agent, Ask.DISMISS),
    "continue": lambda agent: queue.continue_now(agent, "test"),
    "send": lambda agent: queue.send(agent, "go on", "test", SendMode.SEND),
    "queue": lambda agent: queue.send(agent, "go on", "test", SendMode.QUEUE),
}


class Stage:
    """One agent in one of those states."""

    def __init__(self, context, agent, monkeypatch, state):
        self.bench, self._context, self._agent = Bench(), context, agent
        STATES[state](self.bench)
        self.bench.wait(4).moves_end(Outcome.DONE).log.clear()
        monkeypatch.setattr(time, "time", lambda: self.bench.now)
        monkeypatch.setattr(watchers, "is_watched", lambda db, socket: state != "no watcher")
        for module in (control, queue):
            monkeypatch.setattr(module, "wait_for", self._wait_for)
        monkeypatch.setattr(panes, "read_agent", self._read_agent)
        for prompt in self.bench.texts.values():
            assert prompts.add(context.db, agent.id, prompt.text, "test", START) == prompt.id
        self._store()

    async def reply_to(self, request):
        return await LocalClient(self._context).run(REQUESTS[request](self._agent.id))

    async def _read_agent(self, context, agent_id):
        seen = self.bench.observation
        kind = None if seen.reading.state is State.GONE else "claude"
        return SimpleNamespace(agent=kind, observation=seen, reading=seen.reading)

    async def _wait_for(self, found, patience=None):
        db, bench = self._context.db, self.bench
        for prompt in prompts.waiting(db):
            if prompt.id not in bench.texts:
                bench.queue(prompt.text, rush_until=prompt.rush_until)
        asked = tuple(requests.waiting(db).get(self._agent.id, ()))
        bench.decide(requests=asked)
        for request in asked:
            requests.take(db, request.id)
        self._store()
        return await found()

    def _store(self):
        db = self._context.db
        agents.save(db, replace(self._agent, memory=self.bench.memory))
        for reply in self.bench.of(Reply):
            requests.answer(db, reply)
        for prompt_id, status in self.bench.statuses.items():
            prompts.mark(db, prompt_id, status)
