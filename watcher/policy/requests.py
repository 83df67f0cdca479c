"""What the owner asks for. None of it can approve anything."""

from collections.abc import Callable

from detectors import Escape, State
from watcher.common.text import sentence
from watcher.common.times import MINUTE
from watcher.policy import keystrokes, resuming, turns
from watcher.policy.actions import MarkPrompt, Note, PromptStatus, Reply
from watcher.policy.inputs import Ask, Request
from watcher.policy.memory import Hold
from watcher.policy.step import Step

_KEYS_EXPIRE = MINUTE
_SENDS_KEYS = (Ask.RESUME_NOW, Ask.DISMISS, Ask.INTERRUPT)
_ASKED = {
    Ask.PAUSE: "to pause",
    Ask.UNPAUSE: "to end the pause",
    Ask.RESUME: "to lift any pause or hold",
    Ask.RESUME_NOW: "to continue at once",
    Ask.DECLINE: "not to resume",
    Ask.DISMISS: "to dismiss the dialog",
    Ask.INTERRUPT: "to stop the turn",
}


class _RefusedError(Exception):
    pass


def follow(step: Step) -> None:
    for request in step.observation.requests:
        try:
            _check_current(step, request)
            reply = _HANDLERS[request.ask](step, request)
        except _RefusedError as refusal:
            step.do(Reply(request.id, False, sentence(f"nothing was done: {refusal}")))
        else:
            step.do(Note("asked", _ASKED[request.ask]))
            if reply:
                step.do(Reply(request.id, True, reply))


def _check_current(step: Step, request: Request) -> None:
    memory = step.memory
    if request.ask in _SENDS_KEYS and abs(step.now - request.at) > _KEYS_EXPIRE:
        raise _RefusedError("the request is too old")
    current = (memory.stop and memory.stop.episode, memory.concern and memory.concern.episode)
    if request.episode is not None and request.episode not in current:
        raise _RefusedError("that has passed")


def _pause(step: Step, request: Request) -> str:
    step.memory.paused = True
    if step.memory.stop:
        step.memory.stop.forced_at = None
    warning = resuming.own_wait_warning(step.memory.stop) or "This does not cancel the agent's own auto-continue."
    return f"Paused: nothing is typed automatically, and alerts go on. {warning}"


def _unpause(step: Step, request: Request) -> str:
    step.memory.paused = False
    return "Automatic resuming is on."


def _resume(step: Step, request: Request) -> str:
    """Sending a prompt in doubt again may double it, so that is done only when nothing else could have been meant."""
    memory, prompt = step.memory, turns.in_doubt(step)
    other_cause = memory.paused or memory.stop or memory.state is State.GONE
    reply = _lift_holds(step)
    if prompt is None:
        return reply
    if other_cause:
        return f"{reply} Prompt {prompt.id} may have been sent already, so it still waits for your word."
    step.do(MarkPrompt(prompt.id, PromptStatus.QUEUED))
    return f"{reply} Prompt {prompt.id}, which was in doubt, is sent again."


def _lift_holds(step: Step) -> str:
    memory = step.memory
    memory.paused, memory.queue_held_through, memory.misfires = False, 0, 0
    if memory.restarts >= step.settings.max_restarts:
        memory.restarts = 0
    if stop := memory.stop:
        if stop.hold in (Hold.GAVE_UP, Hold.UNVERIFIED):
            stop.attempts = 0
        stop.hold, stop.escapes, stop.cancel_overridden = None, 0, True
        if blocked := resuming.blocked_because(step, stop):
            return f"Automatic resuming is on, but {blocked}."
        return "Automatic resuming is on; it continues when its resume is due."
    return "Automatic resuming is on."


def _resume_now(step: Step, request: Request) -> str:
    stop = step.memory.stop
    if stop is None:
        raise _RefusedError("it is not stopped by a limit or an error")
    if stop.verifying or step.memory.stroke or step.reading.state is State.WORKING:
        raise _RefusedError("it is being resumed already")
    stop.escapes = 0
    if blocked := resuming.blocked_because(step, stop):
        raise _RefusedError(blocked)
    stop.forced_at, stop.cancel_overridden, step.memory.misfires = step.now, True, 0
    if stop.hold is not Hold.GAVE_UP:
        stop.hold = None
    return "Telling it to continue now."


def _decline(step: Step, request: Request) -> str:
    stop = step.memory.stop
    if stop is None:
        raise _RefusedError("no resume is pending")
    stop.hold, stop.forced_at = Hold.DECLINED, None
    return f"It will not be resumed after this stop. {resuming.own_wait_warning(stop)}".rstrip()


def _dismiss(step: Step, request: Request) -> str:
    if step.reading.escape not in (Escape.DECLINES, Escape.CLOSES):
        raise _RefusedError("nothing is open that Escape is known to decline")
    return _escape(step, request, "you dismissed the dialog")


def _interrupt(step: Step, request: Request) -> str:
    if step.reading.escape is not Escape.INTERRUPTS:
        raise _RefusedError("no turn is running that Escape would interrupt")
    return _escape(step, request, "you stopped the turn")


def _escape(step: Step, request: Request, reason: str) -> str:
    """The reply follows when the key has been sent."""
    if not keystrokes.escape(step, reason, request.id):
        raise _RefusedError(step.observation.obstacle or "other keys were just sent; try again in a moment")
    return ""


_HANDLERS: dict[Ask, Callable[[Step, Request], str]] = {
    Ask.PAUSE: _pause,
    Ask.UNPAUSE: _unpause,
    Ask.RESUME: _resume,
    Ask.RESUME_NOW: _resume_now,
    Ask.DECLINE: _decline,
    Ask.DISMISS: _dismiss,
    Ask.INTERRUPT: _interrupt,
}
