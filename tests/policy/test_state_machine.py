"""Promises 1 to 4 hold for any order of screens, clock jumps, restarts and requests."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from detectors import Blocker, Escape, Newest, OwnWait, State
from tests.policy import bench as screens
from tests.policy.bench import HOUR, START, Bench
from tests.policy.test_follow_ups import FULL, QUESTION, call
from watcher.policy.actions import Alert, Event, MarkPrompt, Note, Press, PromptStatus, Reply
from watcher.policy.activity import activity
from watcher.policy.asks import Ask
from watcher.policy.inputs import Departure, Gone, Obstacle, Outcome
from watcher.policy.memory import Move

RESETS = st.sampled_from([None, START - 30 * HOUR, START - 100, START + 100, START + HOUR])
BOXES = st.sampled_from([None, None, None, Blocker.DRAFT, Blocker.BACKGROUND_AGENT, Blocker.OTHER_BOX])
READINGS = st.one_of(
    st.builds(screens.limited, RESETS, blocker=BOXES, own_wait=st.sampled_from(OwnWait)),
    st.builds(screens.limit_menu, RESETS, escape=st.sampled_from([Escape.CLOSES, Escape.UNSAFE])),
    st.builds(screens.failed, blocker=BOXES),
    st.builds(screens.idle, st.sampled_from(["", "a", "b?"]), blocker=BOXES, newest=st.sampled_from(Newest)),
    st.builds(screens.working, st.sampled_from(["", "a", "b"]), retrying=st.booleans()),
    st.builds(screens.working, st.just("a"), own_queue=st.integers(0, 2), earlier_stop=st.sampled_from(["", "x", "y"])),
    st.builds(screens.dialog, st.sampled_from(["rm a", "rm b"])),
    st.sampled_from([screens.login_needed(), screens.UNREADABLE, screens.GONE]),
    st.sampled_from([QUESTION, FULL, screens.INTERRUPTED]),
)


class CheckedBench(Bench):
    """Checks each decision as it is made."""

    def __init__(self):
        super().__init__(max_attempts=3, compact=True, hold_on_question=True)
        self.in_doubt_or_sent = set()

    def record(self, observation, inbox, before, decision):
        presses = [action for action in decision.actions if isinstance(action, Press)]
        assert len(presses) <= 1 and activity(decision.memory, self.now)
        for press in presses:
            self.promises_1_and_2(press, observation, inbox)
            self.promise_4(press, decision.memory)
        for action in decision.actions:
            if isinstance(action, MarkPrompt) and action.status in (PromptStatus.SUBMITTED, PromptStatus.UNSURE):
                self.in_doubt_or_sent.add(action.prompt_id)
            elif isinstance(action, MarkPrompt) and self.statuses[action.prompt_id] is PromptStatus.UNSURE:
                assert any(request.ask in (Ask.RESUME, Ask.LIFT_HOLD) for request in inbox.requests)
                self.in_doubt_or_sent.remove(action.prompt_id)
        if before.stop and not decision.memory.stop:
            assert any(isinstance(action, Note) and action.kind in ("resumed", "ended") for action in decision.actions)
        if any(isinstance(action, Alert) and action.event is Event.RESUMED for action in decision.actions):
            assert observation.reading.state not in (State.LIMITED, State.FAILED, State.UNKNOWN, State.GONE)
        super().record(observation, inbox, before, decision)

    def promises_1_and_2(self, press, observation, inbox):
        reading = observation.reading
        assert not observation.obstacle and reading.state not in (State.GONE, State.UNKNOWN)
        if press.move is Move.SUBMIT:
            assert reading.can_type
        elif press.move is Move.TAKE_BACK:
            assert observation.holds_our_text
        else:
            owner_asked = any(request.ask in (Ask.DISMISS, Ask.INTERRUPT) for request in inbox.requests)
            owner_asked |= bool(observation.asked) and any(request.ask is Ask.ANSWER for request in inbox.requests)
            assert reading.escape is Escape.CLOSES or (owner_asked and reading.escape is not Escape.UNSAFE)

    def promise_4(self, press, stored):
        assert stored.keys.escaping if press.move is Move.ESCAPE else stored.keys.keystroke.move is press.move
        assert press.prompt_id not in self.in_doubt_or_sent
        if press.prompt_id is not None and self.texts[press.prompt_id].rush_until <= self.now:
            for number, status in self.statuses.items():
                held = status is PromptStatus.QUEUED and number <= stored.turns.queue_held_through
                waits = status in (PromptStatus.QUEUED, PromptStatus.TYPING, PromptStatus.UNSURE)
                assert number >= press.prompt_id or held or not waits
        if press.move is Move.SUBMIT and stored.keys.keystroke.follows_up:
            assert stored.follow_up.asked_for or not stored.paused
        elif press.move is Move.SUBMIT and press.prompt_id is None and not stored.stop.forced:
            assert not stored.paused and not stored.stop.hold
            assert stored.resumes.at is None or self.now - stored.resumes.at >= self.settings.cooldown
            assert stored.stop.reset_at is None or self.now >= stored.stop.reset_at + self.settings.margin


class Promises(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.bench = CheckedBench()
        self.asked = []

    @rule(reading=READINGS, copy_mode=st.sampled_from([0, 0, 0, 1]), ours=st.booleans(), crashed=st.booleans())
    def screen(self, reading, copy_mode, ours, crashed):
        was_gone, gone = self.bench.observation.reading.state is State.GONE, reading.state is State.GONE
        self.bench.see(
            reading,
            obstacle=Obstacle.COPY_MODE if copy_mode else None,
            holds_our_text=ours and reading.blocker is Blocker.DRAFT,
            asked=call() if reading is QUESTION else None,
            compact_command="/compact" if reading is FULL else "",
            new_process=was_gone and not gone,
            departure=Departure(Gone.EXITED, len(self.bench.log) + 1, 1, ours) if gone and crashed else Departure(),
        )

    @rule(seconds=st.sampled_from([0.5, 2, 10, 200, HOUR + 130]))
    def time_passes(self, seconds):
        self.bench.wait(seconds)

    @rule(seconds=st.sampled_from([-30 * HOUR, -HOUR, HOUR, 30 * HOUR]))
    def the_clock_jumps(self, seconds):
        self.bench.now += seconds
        self.bench.decide()

    @rule(outcome=st.sampled_from([Outcome.DONE, Outcome.REFUSED, Outcome.STRANDED, Outcome.UNSURE, None]))
    def moves_end_so_or_the_watcher_dies_in_them(self, outcome):
        self.bench.outcome = outcome

    @rule(ask=st.sampled_from(Ask), incident=st.none() | st.integers(1, 4))
    def the_owner_asks(self, ask, incident):
        self.asked.append(self.bench.request(ask, incident, text="words"))

    @rule()
    def the_owner_answers_what_is_open(self):
        self.the_owner_asks(Ask.ANSWER, self.bench.memory.incidents)

    @rule()
    def the_watcher_starts_again(self):
        self.bench.decide(after_gap=True)

    @rule(rush=st.booleans())
    def a_prompt_is_queued(self, rush):
        self.bench.queue("next", rush_until=self.bench.now + 5 * rush)

    def teardown(self):
        """Promise 3: left alone, whatever stands is told, or has a time at which it is tried again."""
        bench = self.bench
        bench.observation = replace(
            bench.observation, holds_our_text=bench.observation.holds_our_text and bench.outcome is not Outcome.DONE
        )
        bench.decide()
        memory = bench.wait(3 * HOUR).memory
        assert [reply.request_id for reply in sorted(bench.of(Reply), key=lambda reply: reply.request_id)] == self.asked
        told = memory.attention is not None and memory.attention.told
        if memory.state in (State.NEEDS_INPUT, State.UNKNOWN):
            assert told or (bench.wake_at is not None and memory.follow_up)
        if memory.stop and memory.state is not State.WORKING:
            alerted = (
                any(alert.incident == memory.stop.incident for alert in bench.of(Alert)) or memory.process.crashed_run
            )
            assert told or alerted or bench.wake_at is not None


TestPromises = Promises.TestCase
TestPromises.settings = settings(
    max_examples=150, stateful_step_count=40, deadline=None, derandomize=True, database=None
)
