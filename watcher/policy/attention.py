"""What needs a person. Each need is alerted once, when it has lasted, and resolved when it passes."""

import hashlib
from dataclasses import dataclass, replace

from detectors import Blocker, Escape, State
from detectors.records import Entry
from watcher.common.excerpts import ends
from watcher.common.phrases import Phrase, joined, phrase
from watcher.common.times import MINUTE
from watcher.policy import departures, follow_ups, keystrokes, questions, queue
from watcher.policy.actions import Alert, Choice, Event, Note, Resolve
from watcher.policy.inputs import Gone
from watcher.policy.memory import Attention, FollowUp
from watcher.policy.step import Step
from watcher.policy.stops import resuming
from watcher.policy.stops.phases import Hold, Stop
from watcher.policy.whys import PAUSED

_SCREEN = (Choice.SCREEN,)
_DIALOG = (Choice.SCREEN, Choice.DISMISS)
_DRAWN_WITHIN = 3
_STARTING_UP = 10  # seconds for a new process to say which conversation it holds


@dataclass(frozen=True)
class _Need:
    key: str
    """The same for as long as it is the same need."""
    alert: Alert
    delay: float


def follow(step: Step) -> None:
    memory = step.memory
    if step.reading.state is State.UNKNOWN and not step.settled():
        return
    need = _need(step)
    if memory.attention and (need is None or need.key != memory.attention.key):
        if memory.attention.told:
            step.do(Resolve(memory.attention.incident, phrase("passed")))
        memory.attention = None
    if need is None:
        return
    attention = memory.attention = memory.attention or Attention(need.key, memory.new_incident(), step.now)
    if not attention.told and step.reached(attention.since + need.delay) and not step.attended():
        attention.told = True
        step.do(replace(need.alert, incident=attention.incident), Note(need.alert.event, need.alert.headline))


def _need(step: Step) -> _Need | None:
    reading, stop = step.reading, step.memory.stop
    if reading.state is State.GONE:
        return _gone(step)
    if step.memory.follow_up and (step.observation.asked or reading.blocker is not Blocker.DIALOG):
        return _following_up(step, step.memory.follow_up)
    if reading.state is State.NEEDS_INPUT and not (stop and reading.escape is Escape.CLOSES):
        return _input(step)
    if reading.state is State.WORKING:
        return _stalled(step) or _held_by_records(step)
    if stop and (held := _held_stop(step, stop)):
        return held
    if reading.state is State.UNKNOWN:
        alert = Alert(Event.HELD, phrase("unreadable"), phrase("unreadable.detail"), reading.evidence, choices=_SCREEN)
        return _Need("unknown", alert, step.settings.unknown_after)
    if stop:
        return None
    if reading.scrolled and step.memory.turns.current:
        alert = Alert(Event.HELD, phrase("scrolled"), phrase("scrolled.detail"), in_person=True)
        return _Need("scrolled", alert, step.settings.alert_delay)
    return _held_queue(step)


def _following_up(step: Step, follow_up: FollowUp) -> _Need | None:
    if asked := step.observation.asked:  # Escape may fail, and then the buttons still have to work
        return _question(asked, MINUTE)
    because = follow_ups.held_because(step)
    if not because:
        return _stalled(step)
    detail = _held_detail(because, for_user=because == PAUSED)
    alert = Alert(Event.HELD, phrase(f"follow_up_held.{follow_up.purpose}"), detail, choices=_SCREEN)
    return _Need(f"follow-up {because.code}", alert, max(step.settings.alert_delay, _DRAWN_WITHIN))


def key_of(asked: Entry) -> str:
    return f"asked {asked.id}"


def _question(asked: Entry, delay: float) -> _Need:
    if asked.plan:
        headline, detail, choices = phrase("input.plan"), phrase("input_detail.plan"), (Choice.PLAN, *_DIALOG)
        return _Need(
            key_of(asked),
            Alert(Event.INPUT, headline, detail, ends(asked.plan), choices=choices, in_person=True),
            delay,
        )
    shown = questions.fit_to_show(asked.questions)
    multiple = ", ".join(questions.letter_of(number) for number, each in enumerate(shown) if each.multiple)
    several = phrase("questions.multiple_in", which=multiple) if len(shown) > 1 else phrase("questions.multiple")
    how = joined(" ", phrase("questions.how", n=len(shown)), several if multiple else None)
    alert = Alert(
        Event.INPUT, phrase("questions.asked", n=len(shown)), how, choices=_DIALOG, questions=shown, in_person=True
    )
    return _Need(key_of(asked), alert, delay)


def _input(step: Step) -> _Need:
    reading, seen, delay = step.reading, step.observation, step.settings.alert_delay
    if seen.asked:
        return _question(seen.asked, delay)
    if seen.compact_command:
        tried = step.memory.compacted_at >= step.memory.since
        advice = phrase("input_detail.still_full") if tried else phrase("input_detail.full")
        alert = Alert(Event.INPUT, phrase("input.full"), advice, reading.evidence, in_person=True)
        return _Need("full", replace(alert, choices=(Choice.COMPACT, Choice.SCREEN)), delay)
    kind = "permission" if reading.permission else "question" if reading.blocker is Blocker.DIALOG else "other"
    held = phrase("resume_held.while_open") if step.memory.stop else None
    detail = joined("\n", held, phrase(f"input_detail.{kind}"))
    choices = _DIALOG if reading.escape is Escape.DECLINES else _SCREEN
    asked = hashlib.sha256("".join(reading.evidence.split()).encode(errors="replace")).hexdigest()[:16]
    alert = Alert(Event.INPUT, phrase(f"input.{kind}"), detail, reading.evidence, choices=choices, in_person=True)
    # Either witness can be ahead. The dialog has the better words, and the records have a question's options.
    drawn = seen.on_screen.state is State.NEEDS_INPUT
    may_be_recorded = bool(seen.conversation_id) and reading.rule in ("question", "plan-approval")
    return _Need(f"input {asked}", alert, max(delay, 0 if drawn and not may_be_recorded else _DRAWN_WITHIN))


def _gone(step: Step) -> _Need | None:
    memory, departure, queued = step.memory, step.observation.departure, len(step.inbox.prompts)
    if departure.how is Gone.STARTING:
        alert = Alert(Event.GONE, departure.reason, phrase("left.not_up"), choices=_SCREEN)
        return _Need("starting", alert, step.settings.unknown_after)
    replaced = departure.how is Gone.REPLACED
    if memory.process.crashed_run is not None and not replaced:
        crash = departures.crash_to_restart(step)
        return _Need(f"crashed {memory.process.restarted_at}", crash, 0) if crash else None
    if not (left := departures.left_behind(memory, queued)):
        return None
    advice = phrase("left.reopen") if replaced else phrase("left.no_shell")
    hand_over = phrase("left.hand_over") if departure.has_heir and queued else None
    alert = Alert(Event.GONE, departure.reason, joined(" ", left, advice, hand_over))
    return _Need(
        "replaced" if replaced else "gone", departures.offering_restart(step, alert), step.settings.alert_delay
    )


def _stalled(step: Step) -> _Need | None:
    still_since, wait = step.observation.last_progress_at, step.settings.stalled_after
    if still_since is None or not step.reached(still_since + wait):
        return None
    headline, detail = phrase("stalled", still_for=step.now - still_since), phrase("stalled.detail")
    return _Need("stalled", Alert(Event.HELD, headline, detail, step.reading.answer, choices=_SCREEN), 0)


def _held_by_records(step: Step) -> _Need | None:
    """They may have stopped changing, and the user should not wait for a stall to hear of it."""
    need = _held_queue(step) if step.observation.on_screen.can_type else None
    return need and replace(need, delay=step.settings.unknown_after)


def _held_stop(step: Step, stop: Stop) -> _Need | None:
    memory = step.memory
    held = resuming.held_because(memory, stop)
    because = held or keystrokes.failing_because(step) or resuming.blocked_because(step, stop)
    if not because or resuming.waits_in_its_turn(step):
        return None
    has_reset = stop.reset_at is not None and step.reached(stop.reset_at)
    only_by_hand = stop.kind is State.LIMITED and because == resuming.never_because(step)
    chosen = stop.hold in (Hold.DECLINED, Hold.CAPPED) or (memory.paused and not stop.hold)
    if (chosen or only_by_hand) and stop.kind is State.LIMITED and not has_reset:
        return None  # the limit alert has said this already, or the user did
    tried = stop.hold in (Hold.GAVE_UP, Hold.UNVERIFIED)
    headline = phrase("resume_held.reset") if has_reset and not tried else phrase(f"resume_held_after.{stop.kind}")
    detail = phrase("held.attach", reason=because) if only_by_hand else _held_detail(because, for_user=bool(held))
    choices = (Choice.SCREEN, Choice.RESUME_NOW if held else Choice.DECLINE)
    alert = Alert(Event.HELD, headline, detail, stop.evidence, choices=choices, in_person=not held)
    delay = _STARTING_UP if stop.hold is Hold.UNCONFIRMED else 0 if held else step.settings.alert_delay
    return _Need(f"held {because.code} {has_reset}", alert, delay)


def _held_queue(step: Step) -> _Need | None:
    if prompt := queue.in_doubt(step):
        detail = phrase("in_doubt.detail", prompt=prompt.id)
        alert = Alert(Event.HELD, phrase("in_doubt"), detail, prompt.text, choices=_SCREEN)
        return _Need(f"doubt {prompt.id}", alert, 0)
    because = queue.held_because(step)
    if not because or step.memory.paused:
        return None
    detail = _held_detail(because, for_user=queue.waits_for_user(step))
    alert = Alert(Event.HELD, phrase("queue_held", n=queue.length(step)), detail, choices=_SCREEN)
    if because == phrase("reason.ends_in_question"):
        if step.memory.turns.current:  # the reply's
            return None
        detail, choices = phrase("held.for_reply", reason=because), (Choice.ANSWER, Choice.SCREEN)
        alert = replace(alert, detail=detail, quote=step.reading.answer, choices=choices)
        if any(isinstance(action, Alert) and action.event is Event.FINISHED for action in step.actions):
            return _Need(f"queue {because.code}", replace(alert, repeats=Event.FINISHED), 0)
    return _Need(f"queue {because.code}", alert, step.settings.alert_delay)


def _held_detail(because: Phrase, *, for_user: bool) -> Phrase:
    if because == phrase("hold.unconfirmed"):
        return phrase("held.check_first", reason=because)
    return phrase("held.for_you", reason=because) if for_user else phrase("held.until_cleared", reason=because)
