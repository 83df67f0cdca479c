"""What the owner asks for. None of it can approve anything."""

from collections.abc import Callable

from detectors import Blocker, Escape, State
from watcher.common.phrases import Phrase, Text, joined, phrase
from watcher.common.times import MINUTE
from watcher.policy import departures, follow_ups, keystrokes, next_steps, queue, turns
from watcher.policy.actions import MarkPrompt, Note, PromptStatus, Reply
from watcher.policy.asks import Ask, Request
from watcher.policy.inputs import Obstacle
from watcher.policy.step import Step
from watcher.policy.stops import resuming
from watcher.policy.stops.phases import Hold

_KEYS_EXPIRE = MINUTE
_SENDS_KEYS = (Ask.RESUME_NOW, Ask.DISMISS, Ask.INTERRUPT, Ask.ANSWER, Ask.COMPACT)


class _RefusedError(Exception):
    def __init__(self, reason: Phrase, next_step: Phrase | None = None) -> None:
        self.reason, self.next_step = reason, next_step


def answer(step: Step) -> None:
    for request in step.inbox.requests:
        try:
            _check_current(step, request)
            reply = _HANDLERS[request.ask](step, request)
        except _RefusedError as refusal:
            next_step = refusal.next_step or next_steps.after(step, refusal.reason)
            step.do(Reply(request.id, False, joined(" ", phrase("reply.not_done", reason=refusal.reason), next_step)))
        else:
            step.do(Note("asked", phrase(f"asked.{request.ask}")))
            if reply:
                step.do(Reply(request.id, True, reply))


def _check_current(step: Step, request: Request) -> None:
    memory = step.memory
    if request.ask in _SENDS_KEYS and abs(step.now - request.at) > _KEYS_EXPIRE:
        raise _RefusedError(phrase("refusal.too_old"))
    current = [each.incident for each in (memory.stop, memory.attention) if each]
    if request.incident is not None and request.incident not in current:
        raise _RefusedError(phrase("refusal.passed"))


def _pause(step: Step, request: Request) -> Text:
    step.memory.paused = True
    if step.memory.stop:
        step.memory.stop.unforce()
    warning: Text = resuming.own_wait_warning(step) or phrase("reply.own_wait_stays")
    if step.reading.state is State.GONE:
        warning = phrase("sentence", clause=step.observation.departure.reason)
    elif step.reading.state is State.WORKING:
        warning = joined(" ", phrase("reply.turn_goes_on"), warning)
    return joined(" ", phrase("reply.paused"), warning, phrase("next.end_pause"))


def _unpause(step: Step, request: Request) -> Text:
    step.memory.paused = False
    return _resuming_on(step)


def _resume(step: Step, request: Request) -> Text:
    memory, seen = step.memory, step.observation
    is_held = memory.paused or (memory.stop and memory.stop.hold) or _held_prompts(step) or queue.in_doubt(step)
    if seen.reading.state is State.GONE and not (is_held or seen.departure.restartable):
        raise _RefusedError(seen.departure.reason)
    of_queue = _lift_holds(step)
    memory.paused = False
    return _resuming_on(step, of_queue)


def _resume_but_keep_pause(step: Step, request: Request) -> Text:
    if not step.memory.paused:
        return _resume(step, request)
    step.memory.paused = False
    _lift_holds(step)
    step.memory.paused = True
    return phrase("reply.lifted_but_paused")


def _held_prompts(step: Step) -> int:
    return sum(prompt.id <= step.memory.turns.queue_held_through for prompt in step.inbox.prompts)


def _lift_holds(step: Step) -> Phrase | None:
    """Returns what that does to the queue.

    Sending a prompt in doubt again may double it, so that is done only when nothing else could have been meant.
    """
    memory, doubted, held = step.memory, queue.in_doubt(step), _held_prompts(step)
    turns.release_queue(step)
    keystrokes.forget_failures(step)
    departures.allow_restarts(step)
    if memory.stop:
        memory.stop.release_by_user()
    if doubted is None:
        return phrase("reply.released", n=held) if held else None
    if memory.paused or memory.stop or memory.state is State.GONE:
        return phrase("reply.still_in_doubt", prompt=doubted.id)
    step.do(MarkPrompt(doubted.id, PromptStatus.QUEUED))
    return phrase("reply.sent_again", prompt=doubted.id)


def _resuming_on(step: Step, of_queue: Phrase | None = None) -> Text:
    seen, stop = step.observation, step.memory.stop
    reason = resuming.blocked_because(step, stop) if stop else None
    if seen.reading.state is State.GONE:
        reason = seen.departure.reason
        reply = phrase("reply.lifted_but_gone", reason=reason)
    elif seen.obstacle in (Obstacle.HOSTED, Obstacle.DRY_RUN):
        reason = seen.obstacle_reason
        reply = phrase("reply.never_typed", reason=reason)
    else:
        reply = phrase("reply.resuming_blocked", reason=reason) if reason else phrase("reply.resuming_on")
    # The inbox still shows a prompt that goes again as in doubt, and so would the status.
    next_step = next_steps.remedy(seen, step.memory, step.settings) if step.requeued else next_steps.after(step, reason)
    return joined(" ", reply, of_queue, next_step)


def _resume_now(step: Step, request: Request) -> Text:
    stop = step.memory.stop
    if stop is None:
        raise _RefusedError(phrase("refusal.not_stopped"))
    if stop.verifying or step.keystroke or step.reading.state is State.WORKING:
        raise _RefusedError(phrase("refusal.resuming_already"))
    if resuming.waits_in_its_turn(step):
        raise _RefusedError(phrase("refusal.waits_in_turn"), phrase("next.end_own_wait"))
    stop.allow_escapes()
    if blocked := resuming.blocked_because(step, stop):
        raise _RefusedError(blocked)
    stop.force(step.now)
    keystrokes.forget_failures(step)
    return phrase("reply.resuming_now")


def _decline(step: Step, request: Request) -> Text:
    stop = step.memory.stop
    if stop is None:
        raise _RefusedError(phrase("refusal.no_resume"))
    stop.unforce()
    stop.hold_for(Hold.DECLINED)
    return joined(" ", phrase("reply.declined"), resuming.own_wait_warning(step), phrase("next.undo_decline"))


def _dismiss(step: Step, request: Request) -> None:
    if step.reading.escape not in (Escape.DECLINES, Escape.CLOSES):
        raise _RefusedError(phrase("refusal.nothing_to_dismiss"))
    _escape(step, request, phrase("typed_for.dismiss"))


def _interrupt(step: Step, request: Request) -> None:
    seen, reading = step.observation, step.reading
    if reading.escape is Escape.INTERRUPTS:
        _escape(step, request, phrase("typed_for.interrupt"))
        follow_ups.cancel(step)
    elif reading.state is State.UNKNOWN:
        raise _RefusedError(phrase("refusal.may_be_working"), phrase("next.look"))
    elif reading.state is State.WORKING:
        in_background = seen.on_screen.blocker is Blocker.BACKGROUND_AGENT
        reason = phrase("refusal.in_background") if in_background else phrase("refusal.no_escape", reason=seen.blocker)
        raise _RefusedError(reason, phrase("next.stop_in_person"))
    else:
        raise _RefusedError(phrase("refusal.no_turn"))


def _escape(step: Step, request: Request, reason: Phrase) -> None:
    """The reply follows when the key has been sent."""
    if not keystrokes.escape(step, reason, request.id):
        raise _RefusedError(step.observation.obstacle_reason or phrase("refusal.keyboard_busy"))


def _follow_up(step: Step, request: Request) -> None:
    """The reply follows when its words have gone."""
    start = follow_ups.answer if request.ask is Ask.ANSWER else follow_ups.compact
    if refusal := start(step, request):
        raise _RefusedError(refusal)


_HANDLERS: dict[Ask, Callable[[Step, Request], Text | None]] = {
    Ask.PAUSE: _pause,
    Ask.UNPAUSE: _unpause,
    Ask.RESUME: _resume,
    Ask.LIFT_HOLD: _resume_but_keep_pause,
    Ask.RESUME_NOW: _resume_now,
    Ask.DECLINE: _decline,
    Ask.DISMISS: _dismiss,
    Ask.INTERRUPT: _interrupt,
    Ask.ANSWER: _follow_up,
    Ask.COMPACT: _follow_up,
}
