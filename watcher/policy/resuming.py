"""When a stop is resumed, and what holds it."""

from detectors import Blocker, Escape, OwnWait, State
from watcher.common.text import count
from watcher.common.times import HOUR, MINUTE, doubled
from watcher.policy import keystrokes
from watcher.policy.memory import Hold, Memory, Stop
from watcher.policy.step import Step

_OWN_WAIT_GRACE = 2 * MINUTE
_MAX_PROBES = 200  # hourly, that outlasts a weekly limit
_MAX_ESCAPES = 3
_FORCE_LASTS = MINUTE
_HOLDS = {
    Hold.CANCELLED: "you cancelled the agent's own auto-continue",
    Hold.ABANDONED: "it had stood still for over a day when first seen",
    Hold.CAPPED: "it has had all the resumes that max_per_day allows",
    Hold.DECLINED: "you said not to resume it",
    Hold.UNVERIFIED: "it was told to continue, and no new work was seen",
}


def held_because(memory: Memory, stop: Stop) -> str:
    """Why a stop waits for the user's word; empty if it does not."""
    if stop.forced_at is not None:
        return ""
    if stop.hold is Hold.GAVE_UP:
        return f"it is still stopped after {count(stop.attempts, 'attempt')}"
    if stop.hold:
        return _HOLDS[stop.hold]
    return "it is paused" if memory.paused else ""


def own_wait_warning(stop: Stop | None) -> str:
    if stop and stop.own_wait is OwnWait.ARMED:
        return "The agent's own auto-continue is still armed; press Escape in its pane to cancel that."
    return ""


def never_because(step: Step) -> str:
    if step.reading.blocker is Blocker.LIMIT_MENU and step.reading.escape is not Escape.CLOSES:
        return "only you can close its limit menu"
    return ""


def blocked_because(step: Step, stop: Stop) -> str:
    """What is in the way of the resume, and will not go by itself; empty if nothing is."""
    reading = step.reading
    if step.observation.obstacle:
        return step.observation.obstacle
    if reading.escape is Escape.CLOSES:
        return "Escape does not close what is open" if stop.escapes >= _MAX_ESCAPES else ""
    if reading.blocker is Blocker.BUSY or keystrokes.left_in_box(step):
        return ""
    return never_because(step) or step.blocker


def due_at(step: Step, stop: Stop) -> float:
    settings, resumed_at = step.settings, step.memory.resumed_at
    if stop.forced_at is not None:
        return stop.forced_at
    if stop.kind is State.FAILED:
        due, first_retry = stop.seen_at + settings.error_wait, 2 * settings.error_wait
    elif stop.reset_at is None:
        due, first_retry = stop.seen_at + settings.fallback_wait, 2 * settings.fallback_wait
    else:
        grace = _OWN_WAIT_GRACE if stop.own_wait is OwnWait.ARMED else 0
        due, first_retry = stop.reset_at + max(settings.margin, grace), max(settings.margin, 10)
    if resumed_at is None:
        return due
    back_off = doubled(max(first_retry, settings.cooldown), stop.attempts - 1, HOUR) if stop.attempts else 0
    return max(due, resumed_at + max(settings.cooldown, back_off))


def act(step: Step, stop: Stop) -> None:
    if stop.forced_at is not None and step.reached(stop.forced_at + _FORCE_LASTS):
        stop.forced_at = None
    if stop.verifying:
        return
    forced = stop.forced_at is not None
    probing = stop.kind is State.LIMITED and stop.reset_at is None
    if stop.attempts >= (_MAX_PROBES if probing else step.settings.max_attempts):
        stop.hold = stop.hold or Hold.GAVE_UP
    if held_because(step.memory, stop) or not step.reached(due_at(step, stop)):
        return
    others = step.observation.others_resumed_at
    staggered = stop.kind is State.LIMITED and not forced and others is not None and others <= step.now
    if staggered and not step.reached((others or 0) + step.settings.stagger):
        return
    reading = step.reading
    if reading.escape is Escape.CLOSES:
        if (
            stop.escapes < _MAX_ESCAPES
            and keystrokes.keyboard_free(step)
            and keystrokes.escape(step, "a resume is due")
        ):
            stop.escapes += 1
            stop.cancel_overridden = True
    elif reading.state in (State.LIMITED, State.FAILED) or (reading.state is State.IDLE and step.settled()):
        # A fresh conversation has nothing to continue, so its boot prompt takes the resume's place.
        boot = next((prompt for prompt in step.observation.prompts if prompt.boots and not prompt.in_doubt), None)
        keystrokes.submit(step, boot.text if boot else step.settings.resume_text, _reason(stop), boot, resumes=True)


def _reason(stop: Stop) -> str:
    if stop.forced_at is not None:
        return "you asked to resume now"
    if stop.kind is State.FAILED:
        return "retrying after an error"
    return "the limit has reset" if stop.reset_at else "trying whether the limit has reset"
