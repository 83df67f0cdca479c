"""The policy's one entry point."""

from dataclasses import dataclass

from detectors import Blocker, OwnWait, State
from watcher.common.text import count
from watcher.policy import attention, departures, keystrokes, requests, resuming, stops, turns
from watcher.policy.actions import Action
from watcher.policy.inputs import Observation, Settings
from watcher.policy.memory import Memory, Stop
from watcher.policy.step import Step


@dataclass(frozen=True)
class Decision:
    memory: Memory
    actions: tuple[Action, ...]
    wake_at: float | None
    """Until then, only a new sight can change anything."""


def decide(memory: Memory, observation: Observation, now: float, settings: Settings) -> Decision:
    """Store the new memory before carrying out the actions, and report a move's outcome in the next sight."""
    step = Step(memory.copy(), observation, now, settings)
    _forget_the_future(step.memory, now)
    if observation.new_process:
        departures.arrive(step)
    _note_state(step)
    keystrokes.follow(step)
    departures.follow(step, memory.state)
    stops.follow(step, memory.state)
    turns.follow(step, memory.newest)
    # Once before the requests, so that they meet the dialog that is open now, and once after, for what they changed.
    attention.follow(step)
    requests.follow(step)
    departures.act(step)
    if step.memory.stop:
        resuming.act(step, step.memory.stop)
    turns.act(step)
    attention.follow(step)
    _explain(step)
    return Decision(step.memory, tuple(step.actions), step.wake_at)


def _forget_the_future(memory: Memory, now: float) -> None:
    """After the clock is set back, waits that count from a past moment start again rather than grow."""
    moments = (
        (memory, ("since", "steady_since", "resumed_at", "escaped_at", "misfired_at", "restarted_at")),
        (memory.stop, ("seen_at", "forced_at")),
        (memory.stroke, ("at",)),
        (memory.turn, ("since",)),
        (memory.concern, ("since",)),
    )
    for holder, names in moments:
        for name in names if holder else ():
            if (getattr(holder, name) or 0) > now:
                setattr(holder, name, now)


def _note_state(step: Step) -> None:
    memory, reading = step.memory, step.reading
    if reading.state is not memory.state or not memory.since:
        memory.state, memory.since, memory.steady_since = reading.state, step.now, step.now
    if reading.newest is not memory.newest:
        memory.newest, memory.steady_since = reading.newest, step.now


def _explain(step: Step) -> None:
    memory = step.memory
    memory.due_at = None
    if memory.stop and memory.state not in (State.GONE, State.WORKING):
        memory.why = _about_stop(step, memory.stop)
    elif memory.state is State.IDLE and (because := attention.queue_held_because(step)):
        memory.why = f"{count(attention.queue_length(step), 'queued prompt')} held: {because}"
    else:
        memory.why = _about_state(step)


def _about_stop(step: Step, stop: Stop) -> str:
    if stop.verifying:
        return "told to continue; waiting to see new work"
    if held := resuming.held_because(step.memory, stop):
        return f"held: {held}"
    step.memory.due_at = resuming.due_at(step, stop)
    if blocked := resuming.blocked_because(step, stop):
        return f"held: {blocked}"
    if stop.kind is State.FAILED:
        return f"will retry after an error, attempt {stop.attempts + 1} of {step.settings.max_attempts}"
    if stop.attempts:
        return f"still limited after {count(stop.attempts, 'attempt')}; will try again"
    if stop.reset_at is None:
        return "no reset time is shown; will try at growing intervals"
    if stop.own_wait is OwnWait.ARMED:
        return "will resume after the reset, if its own auto-continue does not"
    return "will resume after the reset"


def _about_state(step: Step) -> str:
    reading = step.reading
    match reading.state:
        case State.WORKING:
            return "retrying by itself" if reading.retrying else "busy with its turn"
        case State.IDLE:
            return f"waiting for a prompt; {step.blocker}" if step.blocker else "waiting for a prompt"
        case State.NEEDS_INPUT if reading.permission:
            return "asks for permission, which only you can give"
        case State.NEEDS_INPUT:
            return "waits for your answer" if reading.blocker is Blocker.DIALOG else "needs you; waiting cannot fix it"
        case State.GONE:
            return step.blocker
        case _:
            return "no rule explains its screen, so nothing is typed"
