"""What needs a person. Each concern is told once, when it has lasted, and settled when it passes."""

import hashlib
from dataclasses import dataclass, replace

from detectors import Blocker, Escape, State
from watcher.common.text import count, sentence
from watcher.common.times import format_duration
from watcher.policy import resuming, turns
from watcher.policy.actions import Choice, Event, Note, Resolve, Tell
from watcher.policy.memory import Attention, Hold, Stop
from watcher.policy.step import Step

_MANY_MISFIRES = 4
_CANNOT_SUBMIT = "text could not be submitted safely"
_LIFT = "`panesitter resume` or /resume lets it go on."


@dataclass(frozen=True)
class _Need:
    key: str
    alert: Tell
    delay: float


def follow(step: Step) -> None:
    memory = step.memory
    if step.reading.state is State.UNKNOWN and not step.settled():
        return
    need = _need(step)
    if memory.concern and (need is None or need.key != memory.concern.key):
        if memory.concern.told:
            step.do(Resolve(memory.concern.episode, "this has passed"))
        memory.concern = None
    if need is None:
        return
    concern = memory.concern = memory.concern or Attention(need.key, step.new_episode(), step.now)
    if not concern.told and step.reached(concern.since + need.delay) and not step.attended():
        concern.told = True
        step.do(replace(need.alert, episode=concern.episode), Note(need.alert.event, need.alert.headline))


def _need(step: Step) -> _Need | None:
    state, stop = step.reading.state, step.memory.stop
    if state is State.GONE:
        return _gone(step)
    if state is State.NEEDS_INPUT and not (stop and step.reading.escape is Escape.CLOSES):
        return _input(step)
    if state is State.WORKING:
        return _stalled(step)
    if stop and (held := _held_stop(step, stop)):
        return held
    if state is State.UNKNOWN:
        detail = "Nothing is typed there. `panesitter explain` shows what it sees."
        alert = Tell(
            Event.HELD, "shows a screen that cannot be read", detail, step.reading.evidence, None, (Choice.SCREEN,)
        )
        return _Need("unknown", alert, step.settings.unknown_after)
    if step.reading.scrolled and step.memory.turn and not stop:
        detail = (
            "How its turn ended is out of sight, so no error is retried and no prompt follows. Attach to scroll down."
        )
        alert = Tell(Event.HELD, "has stopped with its view scrolled up", detail, in_person=True)
        return _Need("scrolled", alert, step.settings.alert_delay)
    return None if stop else _held_queue(step)


def _input(step: Step) -> _Need:
    reading = step.reading
    if reading.permission:
        headline, detail = "asks for permission", "panesitter never approves. Attach to answer it."
    elif reading.blocker is Blocker.DIALOG:
        headline, detail = "needs your answer", "Attach to answer it."
    else:
        headline, detail = "needs you", "Nothing is done automatically. Attach to look."
    if step.memory.stop:
        detail = f"Its resume is held while this is open.\n{detail}"
    choices = (Choice.SCREEN, Choice.DISMISS) if reading.escape is Escape.DECLINES else (Choice.SCREEN,)
    asked = hashlib.sha256("".join(reading.evidence.split()).encode(errors="replace")).hexdigest()[:16]
    alert = Tell(Event.INPUT, headline, detail, reading.evidence, choices=choices, in_person=True)
    return _Need(f"input {asked}", alert, step.settings.alert_delay)


def _gone(step: Step) -> _Need | None:
    memory = step.memory
    if step.observation.departure.starting:
        detail = "No agent that panesitter knows runs in its pane. One inside ssh or a container cannot be watched."
        alert = Tell(Event.GONE, "the agent has not come up", detail, choices=(Choice.SCREEN,))
        return _Need("starting", alert, step.settings.unknown_after)
    left = []
    if memory.stop:
        left.append("the resume after " + ("its usage limit" if memory.stop.kind is State.LIMITED else "an error"))
    if step.observation.prompts:
        left.append(count(len(step.observation.prompts), "queued prompt"))
    if memory.crashed_run is not None or not (left or memory.left_work):
        return None
    detail = f"Held until it is back: {' and '.join(left)}." if left else "It was in the middle of a turn."
    alert = Tell(
        Event.GONE, f"the agent {step.observation.departure.detail}", f"{detail} Nothing is typed into a shell."
    )
    return _Need("gone", alert, step.settings.alert_delay)


def _stalled(step: Step) -> _Need | None:
    still_since, wait = step.observation.last_progress_at, step.settings.stalled_after
    if still_since is None or not step.reached(still_since + wait):
        return None
    headline = f"has shown no progress for {format_duration(step.now - still_since)}"
    detail = "It says that it is working, so nothing is typed."
    return _Need("stalled", Tell(Event.HELD, headline, detail, step.reading.answer, choices=(Choice.SCREEN,)), 0)


def _held_stop(step: Step, stop: Stop) -> _Need | None:
    memory = step.memory
    held = resuming.held_because(memory, stop)
    misfiring = _CANNOT_SUBMIT if memory.misfires >= _MANY_MISFIRES else ""
    because = held or misfiring or resuming.blocked_because(step, stop)
    if not because:
        return None
    has_reset = stop.reset_at is not None and step.reached(stop.reset_at)
    # The limit alert has said this already, or the user did.
    chosen = stop.hold in (Hold.DECLINED, Hold.CAPPED) or (memory.paused and not stop.hold)
    known = chosen or because == resuming.never_because(step)
    if known and stop.kind is State.LIMITED and not has_reset:
        return None
    if has_reset and stop.hold not in (Hold.GAVE_UP, Hold.UNVERIFIED):
        headline = "the limit has reset, but the resume is held"
    else:
        headline = "the resume after " + ("the limit" if stop.kind is State.LIMITED else "an error") + " is held"
    then = _LIFT if held else "It goes on by itself once that is cleared."
    if because == resuming.never_because(step):
        then = "The quota should be back. Attach to go on."
    choices = (Choice.SCREEN, Choice.RESUME_NOW) if held else (Choice.SCREEN, Choice.DECLINE)
    alert = Tell(Event.HELD, headline, f"{sentence(because)} {then}", stop.evidence, None, choices, in_person=not held)
    return _Need(f"held {because} {has_reset}", alert, 0 if held else step.settings.alert_delay)


def queue_length(step: Step) -> int:
    """A prompt that is stranded in the box is still waiting."""
    stroke = step.memory.stroke
    return len(step.observation.prompts) + bool(stroke and stroke.prompt_id is not None and not stroke.move)


def queue_held_because(step: Step) -> str:
    if not queue_length(step):
        return ""
    if prompt := turns.in_doubt(step):
        return f"prompt {prompt.id} may have been sent already"
    if step.observation.prompts and not turns.runnable(step):
        return "a turn was interrupted, or the conversation changed, after it was queued"
    if step.memory.misfires >= _MANY_MISFIRES:
        return _CANNOT_SUBMIT
    return "it is paused" if step.memory.paused else step.blocker


def _held_queue(step: Step) -> _Need | None:
    if prompt := turns.in_doubt(step):
        detail = (
            "It stays in the queue, and holds the prompts behind it. Look at the screen, and at the input box.\n"
            f"If it arrived: `panesitter queue remove {prompt.id}`, or /queue.\n"
            "If not: `panesitter resume` or /resume sends it again."
        )
        alert = Tell(Event.HELD, "a prompt may not have been submitted", detail, prompt.text, choices=(Choice.SCREEN,))
        return _Need(f"doubt {prompt.id}", alert, 0)
    because = queue_held_because(step)
    if not because or step.memory.paused:
        return None
    then = (
        _LIFT if step.observation.prompts and not turns.runnable(step) else "It goes on by itself once that is cleared."
    )
    headline = f"the queue is held, with {count(queue_length(step), 'prompt')} in it"
    alert = Tell(Event.HELD, headline, f"{sentence(because)} {then}", choices=(Choice.SCREEN,))
    return _Need(f"queue {because}", alert, step.settings.alert_delay)
