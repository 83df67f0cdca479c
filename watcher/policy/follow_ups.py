"""Words that follow a first move: an answer after the Escape that closes its dialog, and a resume after compacting.

They belong to the turn under way, so its prompt is still followed and the queue waits behind them.
"""

from detectors import Blocker, Newest, State
from watcher.common.phrases import Phrase, Text, phrase
from watcher.common.times import MINUTE
from watcher.policy import keystrokes, turns
from watcher.policy.actions import Alert, Choice, Event, Note, Reply
from watcher.policy.asks import Request
from watcher.policy.inputs import Outcome
from watcher.policy.memory import SEEN_WITHIN, FollowUp, Purpose
from watcher.policy.step import Step
from watcher.policy.whys import PAUSED

_REPLY_WITHIN = 6  # its sender waits for 10
_COMPACT_GAP = 10 * MINUTE  # a context that fills again sooner would only be compacted round and round
_ANSWERS = (Purpose.ANSWER, Purpose.FEEDBACK)


def answer(step: Step, request: Request) -> Phrase | None:
    """Starts to answer the open question or plan. Returns why not, if it cannot."""
    asked, attention = step.observation.asked, step.memory.attention
    if not (asked and attention and attention.incident == request.incident):
        return phrase("refusal.passed")
    if step.memory.follow_up:
        return phrase("refusal.answered_already")
    if step.keystroke or not keystrokes.escape(step, phrase("typed_for.closing")):
        return step.observation.obstacle_reason or phrase("refusal.keyboard_busy")
    _begin(step, Purpose.FEEDBACK if asked.plan else Purpose.ANSWER, request.text, request)
    return None


def compact(step: Step, request: Request) -> Phrase | None:
    """Starts to compact a full context. Returns why not, if it cannot."""
    if step.memory.follow_up:
        return phrase("refusal.compacting_already")
    if not step.observation.compact_command:
        return phrase("refusal.not_full")
    if blocker := step.observation.blocker:
        return blocker
    _begin(step, Purpose.COMPACT, step.observation.compact_command, request)
    return None


def _begin(step: Step, purpose: Purpose, text: str, request: Request | None = None) -> None:
    step.memory.follow_up = FollowUp(purpose, text, step.now, request.id if request else None, bool(request))
    step.memory.unsettle(step.now)
    turns.take_up(step, wants_answer=bool(request and request.wants_answer))


def follow(step: Step) -> None:
    follow_up = step.memory.follow_up
    if follow_up is None:
        if _compacts_by_itself(step):
            _begin(step, Purpose.COMPACT, step.observation.compact_command)
        return
    _note_if_owed(step, follow_up)
    if step.inbox.after_gap and not follow_up.submitted:
        # Its sender may have died with the watcher, so from here on a failure takes an alert.
        _reply(step, follow_up, True, phrase("follow_up.waits", reason=phrase("reason.watcher_cut_off")))
    if follow_up.submitted:
        _submitted(step, follow_up)
    elif step.before.keys.escaping and step.inbox.outcome is Outcome.REFUSED and follow_up.request_id is not None:
        _reply(step, follow_up, False, phrase("escape.refused"))
        step.memory.follow_up = None
    elif not (step.keystroke or step.memory.keys.escaping) and (why := _overtaken(step, follow_up)):
        _give_up(step, follow_up, why)
    elif follow_up.request_id is not None and step.reached(follow_up.at + _REPLY_WITHIN):
        reason = held_because(step) or phrase("reason.slow_agent")
        _reply(step, follow_up, True, phrase("follow_up.waits", reason=reason))


def _note_if_owed(step: Step, follow_up: FollowUp) -> None:
    if step.before.keys.escaping and step.inbox.outcome is Outcome.DONE and follow_up.purpose in _ANSWERS:
        follow_up.owed = True
    if step.inbox.after_gap or (step.observation.last_key_at or 0) > follow_up.at - SEEN_WITHIN:
        follow_up.owed = False


def cancel(step: Step) -> None:
    """The user has stopped the turn, so no words of ours may start it again."""
    if follow_up := step.memory.follow_up:
        _give_up(step, follow_up, phrase("reason.you_stopped_it"))
        turns.cut_short(step)


def _compacts_by_itself(step: Step) -> bool:
    memory = step.memory
    if not (step.settings.compact and step.observation.compact_command) or memory.paused or memory.stop:
        return False
    return memory.since > memory.compacted_at + _COMPACT_GAP and not step.attended()


def _submitted(step: Step, follow_up: FollowUp) -> None:
    _reply(step, follow_up, True, phrase(f"follow_up_sent.{follow_up.purpose}"))
    if follow_up.purpose is Purpose.COMPACT:
        step.memory.follow_up = FollowUp(Purpose.GO_ON, step.settings.resume_text, step.now, None, follow_up.asked_for)
        return
    _end(step, follow_up)
    if follow_up.purpose is Purpose.GO_ON:
        step.do(Note("compacted", phrase("compacted")))
        if not follow_up.asked_for:
            step.do(Alert(Event.RESUMED, phrase("compacted"), phrase("compacted.detail"), silent=True))


def _overtaken(step: Step, follow_up: FollowUp) -> Phrase | None:
    """Why its words no longer fit the conversation, if that is so."""
    seen, reading = step.observation, step.reading
    if reading.state is State.GONE or seen.new_process:
        return seen.departure.reason
    if follow_up.purpose is Purpose.GO_ON and step.memory.stop:
        return phrase("reason.stopped_compacting")
    out_of_sight = reading.newest is Newest.HIDDEN and reading.blocker is not Blocker.DIALOG
    compacting = follow_up.purpose is Purpose.GO_ON and reading.state is State.WORKING and not reading.answer
    woken = follow_up.owed and reading.state is State.WORKING
    if _fits(step, follow_up) or out_of_sight or compacting or woken or seen.input_unread or not step.settled():
        return None
    return phrase("reason.still_open") if _still_open(step, follow_up) else phrase("ended.moved_on")


def _still_open(step: Step, follow_up: FollowUp) -> bool:
    return bool(step.observation.asked and step.memory.attention and step.memory.attention.since <= follow_up.at)


def _fits(step: Step, follow_up: FollowUp) -> bool:
    reading = step.reading
    match follow_up.purpose:
        case Purpose.COMPACT:
            return bool(step.observation.compact_command)
        case Purpose.GO_ON:  # the notice that it has compacted is output with no words of the model's
            return reading.state is State.IDLE and reading.newest is Newest.OUTPUT and not reading.answer
        case _ if reading.newest is Newest.INTERRUPTION:
            return reading.state is not State.NEEDS_INPUT
        case _:  # a message in the agent's own queue, or the end of a background task, has had a turn in between
            return follow_up.owed and reading.state is State.IDLE and reading.newest is Newest.OUTPUT and step.settled()


def _give_up(step: Step, follow_up: FollowUp, why: Phrase) -> None:
    headline, detail = phrase(f"follow_up_failed.{follow_up.purpose}"), phrase("sentence", clause=why)
    is_answer = follow_up.purpose in _ANSWERS
    is_late = follow_up.request_id is None and not _still_open(step, follow_up)
    if is_answer and (is_late or why == step.observation.departure.reason):
        turns.hold_queue(step)
    if follow_up.request_id is not None:
        _reply(step, follow_up, False, phrase("follow_up.not_sent", reason=why))
    elif is_answer or why in (phrase("reason.stopped_compacting"), step.observation.departure.reason):
        step.do(Alert(Event.HELD, headline, detail, follow_up.text if is_answer else "", choices=(Choice.SCREEN,)))
    step.do(Note("held", headline))
    _end(step, follow_up)


def _end(step: Step, follow_up: FollowUp) -> None:
    step.memory.follow_up = None
    if follow_up.purpose in (Purpose.COMPACT, Purpose.GO_ON):
        step.memory.compacted_at = step.now


def _reply(step: Step, follow_up: FollowUp, done: bool, text: Text) -> None:
    if follow_up.request_id is not None:
        step.do(Reply(follow_up.request_id, done, text))
        follow_up.request_id = None


def held_because(step: Step) -> Phrase | None:
    follow_up = step.memory.follow_up
    if follow_up is None or step.keystroke or not (_fits(step, follow_up) or step.reading.newest is Newest.HIDDEN):
        return None
    if step.memory.paused and not follow_up.asked_for:
        return PAUSED
    unseen = None if _fits(step, follow_up) else phrase("reason.end_out_of_sight")
    return keystrokes.failing_because(step) or step.observation.blocker or unseen


def act(step: Step) -> None:
    follow_up = step.memory.follow_up
    if follow_up is None or not _fits(step, follow_up) or held_because(step):
        return
    if follow_up.purpose is not Purpose.GO_ON or step.settled():
        keystrokes.submit(step, follow_up.text, phrase(f"typed_to.{follow_up.purpose}"), follows_up=True)
