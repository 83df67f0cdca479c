"""When a stop is resumed, and what holds it."""

from collections.abc import Iterable

from detectors import Blocker, Escape, OwnWait, State
from watcher.common.phrases import Phrase, phrase
from watcher.common.times import HOUR, MINUTE, doubled
from watcher.policy import keystrokes
from watcher.policy.actions import Alert, Choice, Event, Note
from watcher.policy.inputs import Obstacle
from watcher.policy.memory import Memory, Move
from watcher.policy.step import Step
from watcher.policy.stops.phases import Hold, Stop
from watcher.policy.whys import PAUSED

CHOICES = (Choice.SCREEN, Choice.RESUME_NOW, Choice.DECLINE)
"""Under the alert of a stop that is waiting to be resumed."""
_OWN_WAIT_GRACE = 2 * MINUTE
MAX_HOURLY = 200  # hourly, that outlasts a weekly limit
_MAX_ESCAPES = 3
_FORCE_LASTS = MINUTE


def held_because(memory: Memory, stop: Stop) -> Phrase | None:
    """Why a stop waits for the user's word."""
    if stop.forced:
        return None
    if stop.hold:
        return phrase(f"hold.{stop.hold}", n=stop.attempts)
    return PAUSED if memory.paused else None


def waits_in_its_turn(step: Step) -> bool:
    """Its own wait is a part of the running turn, so no key of ours can shorten it."""
    reading = step.reading
    return reading.state is State.LIMITED and reading.own_wait is OwnWait.ARMED and reading.blocker is Blocker.BUSY


def own_wait_warning(step: Step) -> Phrase | None:
    if waits_in_its_turn(step):
        return phrase("limit.waits_in_turn")
    stop = step.memory.stop
    return phrase("limit.own_wait_armed") if stop and stop.own_wait is OwnWait.ARMED else None


def never_because(step: Step) -> Phrase | None:
    """Why only a person will be able to resume it."""
    if step.observation.obstacle is Obstacle.HOSTED:
        return step.observation.obstacle_reason
    if step.reading.blocker is Blocker.UNREADABLE and step.reading.state is State.LIMITED:
        return phrase("blocker.unreadable")
    closed_by_hand = step.reading.blocker is Blocker.LIMIT_MENU and step.reading.escape is not Escape.CLOSES
    return phrase("reason.limit_menu") if closed_by_hand else None


def blocked_because(step: Step, stop: Stop) -> Phrase | None:
    """What is in the way of the resume, and will not go by itself."""
    reading = step.reading
    if step.observation.obstacle:
        return step.observation.obstacle_reason
    if reading.escape is Escape.CLOSES:
        return phrase("reason.escape_fails") if stop.escapes >= _MAX_ESCAPES else None
    if reading.blocker is Blocker.BUSY or keystrokes.left_in_box(step):
        return None
    return never_because(step) or step.observation.blocker


def due_at(step: Step, stop: Stop) -> float:
    settings, resumed_at = step.settings, step.memory.resumes.at
    if stop.forced:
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
    return max(due, resumed_at + max(settings.cooldown, HOUR if stop.hourly else back_off))


def last_resume_among(others: Iterable[Memory], stop: Stop) -> float | None:
    """When another agent that shares this stop's reset was last told to continue."""
    moments = []
    for other in others:
        typed = other.keys.keystroke
        if other.stop and typed and typed.move is Move.SUBMIT:
            reset_at, at = other.stop.reset_at, typed.at
        else:
            reset_at, at = other.resumes.reset_at, other.resumes.at or 0
        if at and abs((reset_at or 0) - (stop.reset_at or 0)) < MINUTE:
            moments.append(at)
    return max(moments, default=None)


def act(step: Step) -> None:
    stop = step.memory.stop
    if stop is None or stop.verifying:
        return
    if stop.forced and step.reached(stop.forced_at + _FORCE_LASTS):
        stop.unforce()
    if not stop.hold:
        _count_attempts(step, stop)
    if held_because(step.memory, stop) or not step.reached(due_at(step, stop)) or _waits_its_turn(step, stop):
        return
    reading = step.reading
    if reading.escape is Escape.CLOSES:
        may_escape = stop.escapes < _MAX_ESCAPES and keystrokes.keyboard_free(step)
        if may_escape and keystrokes.escape(step, phrase("typed_for.resume_due")):
            stop.note_escape()
    elif reading.state in (State.LIMITED, State.FAILED) or (reading.state is State.IDLE and step.settled()):
        # A fresh conversation has nothing to continue, so its boot prompt takes the resume's place.
        boot = next((prompt for prompt in step.inbox.prompts if prompt.boots and not prompt.in_doubt), None)
        keystrokes.submit(step, boot.text if boot else step.settings.resume_text, _reason(stop), boot, resumes=True)


def _count_attempts(step: Step, stop: Stop) -> None:
    """A 429 or a 5xx may be a quota that we did not recognise, and a limit's reset may have been misread."""
    settings = step.settings
    goes_on = settings.then_hourly and (stop.server_refused or stop.kind is State.LIMITED)
    if stop.attempts >= (MAX_HOURLY if stop.probing or goes_on else settings.max_attempts):
        stop.hold_for(Hold.GAVE_UP)
    elif stop.attempts >= settings.max_attempts and not (stop.probing or stop.hourly):
        stop.go_hourly()
        if stop.attempts > settings.max_attempts:
            return  # it came back after a little work, and the user has been told
        headline, detail = phrase("hourly", n=stop.attempts), phrase("hourly.detail", most=MAX_HOURLY)
        alert = Alert(Event.HELD, headline, detail, stop.evidence, incident=stop.incident, choices=CHOICES)
        step.do(alert, Note("held", headline))


def _waits_its_turn(step: Step, stop: Stop) -> bool:
    others_at = step.inbox.others_resumed_at
    if stop.kind is not State.LIMITED or stop.forced or others_at is None or others_at > step.now:
        return False
    return not step.reached(others_at + step.settings.stagger)


def _reason(stop: Stop) -> Phrase:
    if stop.forced:
        return phrase("typed_for.resume_now")
    if stop.kind is State.FAILED:
        return phrase("typed_for.error")
    return phrase("typed_for.reset") if stop.reset_at else phrase("typed_for.probe")
