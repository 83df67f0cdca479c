"""Runs the policy on a clock of its own, as the loop would."""

from dataclasses import replace
from datetime import UTC, datetime

from detectors import Blocker, Escape, Newest, Reading, State
from watcher.common.phrases import Phrase
from watcher.config.model import Config
from watcher.policy.actions import Alert, MarkPrompt, Note, Press, PromptStatus, Reply, Resolve, Restart
from watcher.policy.asks import Request
from watcher.policy.decide import decide
from watcher.policy.departures import relaunched
from watcher.policy.inputs import Departure, Gone, Inbox, Observation, Outcome, QueuedPrompt
from watcher.policy.memory import Memory
from watcher.store.records import from_json, to_json
from watcher.wording import say

START = 1_800_000_000.0
HOUR = 3600
PAST = START - 100
"""A reset whose resume is due at once."""


def idle(answer="Done.", **fields):
    return replace(Reading(State.IDLE, "idle", blocker=None, newest=Newest.OUTPUT, answer=answer), **fields)


def working(answer="", **fields):
    newest = Newest.OUTPUT if answer else Newest.PROMPT
    reading = Reading(State.WORKING, "spinner", "", Blocker.BUSY, Escape.INTERRUPTS, newest=newest, answer=answer)
    return replace(reading, **fields)


def limited(reset=START + HOUR, **fields):
    reset_at = reset and datetime.fromtimestamp(reset, UTC)
    reading = Reading(State.LIMITED, "limit", f"limit {reset}", None, reset_at=reset_at, newest=Newest.STOP)
    return replace(reading, **fields)


def limit_menu(reset=START + HOUR, **fields):
    return replace(limited(reset, blocker=Blocker.LIMIT_MENU, escape=Escape.CLOSES), **fields)


def failed(**fields):
    return replace(Reading(State.FAILED, "error", "API Error: 500", None, newest=Newest.STOP), **fields)


def dialog(question="rm -rf build", **fields):
    reading = Reading(State.NEEDS_INPUT, "permission", question, Blocker.DIALOG, Escape.DECLINES, True)
    return replace(reading, **fields)


def login_needed():
    return Reading(State.NEEDS_INPUT, "login", "Please run /login", None, newest=Newest.STOP)


def panel(reading, **fields):
    return replace(reading, blocker=Blocker.PANEL, escape=Escape.CLOSES, **fields)


def crash(bench, run, restartable=True):
    return bench.see(GONE, departure=Departure(Gone.EXITED, run, 1, restartable))


def until_restart(bench):
    """Then the pane is alive again, and the agent has not come up in it yet."""
    restarts = len(bench.of(Restart))
    while bench.wake_at and len(bench.of(Restart)) == restarts:
        bench.wait(bench.wake_at - bench.now)
    return bench.see(GONE, departure=Departure(Gone.STARTING))


HIDDEN = idle("", newest=Newest.HIDDEN)
INTERRUPTED = idle("", newest=Newest.INTERRUPTION)
CLEARED = idle("", newest=Newest.NOTHING)
UNREADABLE = Reading(State.UNKNOWN, "none")
GONE = Reading(State.GONE, "process")


def worded(action):
    """Tests read what the user would."""
    return replace(action, **{name: say(value) for name, value in vars(action).items() if isinstance(value, Phrase)})


class Bench:
    def __init__(self, **settings):
        self.settings = replace(Config().settings_for(""), then_hourly="max_attempts" not in settings, **settings)
        self.now = START
        self.memory = Memory()
        self.observation = Observation(UNREADABLE)
        self.inbox = Inbox()
        self.wake_at = None
        self.log = []
        self.outcome = Outcome.DONE
        """What every move comes to. None: the watcher dies in the middle of it."""
        self.after_move = None
        """What the next move leaves on the screen, if it is seen to change that at once."""
        self.texts, self.statuses = {}, {}

    def see(self, reading, **fields):
        """`fields` are the observation's and the inbox's."""
        self.inbox = Inbox(**{name: fields.pop(name) for name in list(fields) if hasattr(Inbox, name)})
        self.observation = Observation(reading, **fields)
        self.decide()
        return self

    def decide(self, **extra):
        waiting = tuple(
            replace(self.texts[id], in_doubt=status is PromptStatus.UNSURE)
            for id, status in self.statuses.items()
            if status in (PromptStatus.QUEUED, PromptStatus.UNSURE)
        )
        inbox, self.inbox = replace(self.inbox, prompts=waiting, **extra), replace(self.inbox, after_gap=False)
        observation, self.observation = self.observation, replace(self.observation, new_process=False)
        self.record(observation, inbox, self.memory, decide(self.memory, observation, inbox, self.now, self.settings))

    def record(self, observation, inbox, before, decision):
        # Through JSON each time, so that any test is also a test of a restart at any moment.
        self.memory, self.wake_at = from_json(Memory, to_json(decision.memory)), decision.wake_at
        assert self.wake_at is None or self.wake_at > self.now
        self.log += [(self.now, worded(action)) for action in decision.actions]
        marks = [action for action in decision.actions if isinstance(action, MarkPrompt)]
        self.statuses.update((mark.prompt_id, mark.status) for mark in marks)
        if any(isinstance(action, Press) for action in decision.actions):
            if self.after_move:
                self.observation, self.after_move = Observation(self.after_move), None
            self.decide(outcome=self.outcome)
        elif marks:
            self.decide()

    def wait(self, seconds):
        """The policy is asked again only when it said to, as in the loop."""
        end = self.now + seconds
        while self.wake_at is not None and self.wake_at <= end:
            self.now = max(self.now, self.wake_at)
            self.decide()
        self.now = end
        return self

    def request(self, ask, incident=None, age=0, **fields):
        """Its reply may come later."""
        number = len(self.log)
        self.decide(requests=(Request(number, ask, self.now - age, incident, **fields),))
        return number

    def ask(self, ask, incident=None, age=0):
        number = self.request(ask, incident, age)
        return next(reply for reply in self.of(Reply) if reply.request_id == number)

    def queue(self, text, **fields):
        number = len(self.texts) + 1
        self.texts[number], self.statuses[number] = QueuedPrompt(number, text, **fields), PromptStatus.QUEUED
        self.decide()
        return number

    def reply_to(self, ask, **details):
        return self.ask(ask, **details).text

    def after(self, ask):
        assert self.ask(ask).done
        return self

    def having(self, *texts, **fields):
        for text in texts:
            self.queue(text, **fields)
        return self

    def moves_end(self, outcome):
        self.outcome = outcome
        return self

    def relaunch(self):
        """Its session is missing and is started again. Whether the conversation is reopened."""
        carried = relaunched(self.memory, self.now)
        self.memory = carried or self.memory
        return carried is not None

    def of(self, kind):
        return [action for _, action in self.log if isinstance(action, kind)]

    @property
    def keys(self):
        """(seconds since the start, the text or the move's name)"""
        presses = [(at, action) for at, action in self.log if isinstance(action, Press)]
        return [(at - START, press.text if press.move == "submit" else press.move.value) for at, press in presses]

    @property
    def typed(self):
        return [what for _, what in self.keys]

    @property
    def events(self):
        return [alert.event.value for alert in self.of(Alert)]

    @property
    def reasons(self):
        return [press.reason for press in self.of(Press)]

    @property
    def restarts(self):
        return [at - START for at, action in self.log if isinstance(action, Restart)]

    @property
    def alerts(self):
        return [f"{alert.headline}. {alert.detail}" for alert in self.of(Alert)]

    @property
    def last_alert(self):
        return self.alerts[-1]

    @property
    def last_quote(self):
        return self.of(Alert)[-1].quote

    @property
    def buttons(self):
        """Under the last alert."""
        return [choice.value for choice in self.of(Alert)[-1].choices]

    @property
    def settled(self):
        """What became of each alert whose cause has passed."""
        return [settle.outcome for settle in self.of(Resolve)]

    @property
    def notes(self):
        return [f"{note.kind}: {note.detail}" for note in self.of(Note)]

    @property
    def history(self):
        return [str(note.kind) for note in self.of(Note)]

    @property
    def why(self):
        """The sentence that `status` shows."""
        return say(self.memory.why)

    @property
    def due(self):
        """When `status` says that the resume goes, in seconds since the start."""
        return self.memory.due_at and self.memory.due_at - START

    @property
    def needs_user(self):
        return self.memory.needs_user

    @property
    def since(self):
        """When `status` says that the state began, in seconds since the start."""
        return self.memory.since - START
