"""Keystrokes: each is remembered before it is sent, and followed until we know what became of it."""

from detectors import Blocker, State
from watcher.common.text import shorten
from watcher.policy.actions import Event, MarkPrompt, Note, Press, PromptStatus, Reply, Tell
from watcher.policy.inputs import Outcome, QueuedPrompt
from watcher.policy.memory import Memory, Move, Stroke, Turn
from watcher.policy.step import Step, doubled, gist

_LATE_ECHO = 3
_HANDS_OFF = 3
_ESCAPE_GAP = 3  # two Escapes in quick succession open Claude Code's rewind menu
_ESCAPE_REPLIES = {
    Outcome.DONE: "Escape was pressed.",
    Outcome.REFUSED: "Nothing was done: the screen had changed.",
}
_IN_DOUBT = "Escape may have had no effect; look at the screen."


def _under_way(memory: Memory) -> bool:
    return memory.escaping or (memory.stroke is not None and memory.stroke.move is not None)


def keyboard_free(step: Step) -> bool:
    """Whether we may start a move of our own accord."""
    memory = step.memory
    if _under_way(memory) or step.sight.obstacle or step.reading.state is State.GONE or step.attended(_HANDS_OFF):
        return False
    return not memory.misfires or step.reached(memory.misfired_at + doubled(0.5, memory.misfires, 600))


def submit(step: Step, text: str, reason: str, prompt: QueuedPrompt | None = None, *, resumes: bool = False) -> None:
    if step.blocker or step.memory.stroke or not keyboard_free(step):
        return
    stroke = step.memory.stroke = Stroke(step.now, Move.SUBMIT, text, resumes=resumes)
    if prompt:
        stroke.prompt_id, stroke.wants_answer = prompt.id, prompt.wants_answer
        step.do(MarkPrompt(prompt.id, PromptStatus.TYPING))
    if step.memory.stop:
        step.memory.stop.cancel_overridden = True
    step.do(Press(Move.SUBMIT, step.reading, reason, text, stroke.prompt_id))


def escape(step: Step, reason: str, request_id: int | None = None) -> bool:
    memory = step.memory
    if step.sight.obstacle or _under_way(memory) or not step.reached(memory.escaped_at + _ESCAPE_GAP):
        return False
    memory.escaping, memory.escape_request, memory.escaped_at = True, request_id, step.now
    step.do(Press(Move.ESCAPE, step.reading, reason))
    return True


def follow(step: Step) -> None:
    memory = step.memory
    # With no outcome, the watcher died in the middle of the move.
    outcome = step.sight.outcome or Outcome.UNSURE
    if memory.escaping:
        if memory.escape_request is not None:
            step.do(Reply(memory.escape_request, outcome is Outcome.DONE, _ESCAPE_REPLIES.get(outcome, _IN_DOUBT)))
        memory.escaping, memory.escape_request = False, None
    elif memory.stroke and memory.stroke.move:
        _conclude(step, memory.stroke, outcome)
    if memory.stroke:
        _follow_leftover(step, memory.stroke)


def _conclude(step: Step, stroke: Stroke, outcome: Outcome) -> None:
    move, stroke.move, stroke.at = stroke.move, None, step.now
    if (move, outcome) == (Move.SUBMIT, Outcome.DONE):
        _submitted(step, stroke)
    elif (move, outcome) in ((Move.SUBMIT, Outcome.REFUSED), (Move.TAKE_BACK, Outcome.DONE)):
        _not_submitted(step, stroke)
    elif move is Move.TAKE_BACK:
        _misfire(step)
    elif outcome is Outcome.STRANDED:
        stroke.entered = False


def _follow_leftover(step: Step, stroke: Stroke) -> None:
    reading = step.reading
    left = step.sight.new_process or (reading.state is State.GONE and not step.sight.departure.suspended)
    stroke.seen_in_box |= step.sight.holds_our_text or reading.blocker is Blocker.DRAFT
    if step.sight.holds_our_text and not left:
        if step.reached(stroke.at + 1) and keyboard_free(step):
            stroke.move = Move.TAKE_BACK
            step.do(Press(Move.TAKE_BACK, reading, "it could not be submitted", stroke.text))
        return
    stroke.saw_work |= reading.state is State.WORKING
    stroke.saw_work |= bool(reading.answer) and gist(reading.answer) != step.memory.last_answer
    if not left and not (reading.can_type and step.reached(stroke.at + _LATE_ECHO)):
        return
    if stroke.entered and (stroke.prompt_id is None or stroke.saw_work):
        _submitted(step, stroke)
    # The user may have sent what we left in the box. A resume has its stop to tell whether they did.
    elif stroke.prompt_id is None or not (stroke.entered or stroke.seen_in_box or stroke.saw_work):
        _not_submitted(step, stroke)
    else:
        step.memory.stroke = None
        step.do(
            MarkPrompt(stroke.prompt_id, PromptStatus.UNSURE),
            Note("held", f"a prompt may not have been submitted: {shorten(stroke.text, 200)}"),
            Tell(
                Event.HELD,
                "a prompt may not have been submitted",
                "It will not be sent twice. Look at the screen, and send it again if it is missing.",
                stroke.text,
            ),
        )


def _submitted(step: Step, stroke: Stroke) -> None:
    memory = step.memory
    memory.stroke, memory.misfires, memory.steady_since = None, 0, step.now
    if stroke.prompt_id is not None:
        if memory.turn and memory.turn.prompt_id is not None:
            step.do(MarkPrompt(memory.turn.prompt_id, PromptStatus.INTERRUPTED))
        memory.turn = Turn(stroke.at, stroke.prompt_id, stroke.wants_answer)
        step.do(MarkPrompt(stroke.prompt_id, PromptStatus.SUBMITTED))
    if not stroke.resumes:
        return
    memory.resumed_at = step.now
    if stop := memory.stop:
        memory.resumed_for = stop.reset_at
        stop.attempts += 1
        stop.verifying, stop.saw_work, stop.escapes, stop.forced_at = True, False, 0, None


def _not_submitted(step: Step, stroke: Stroke) -> None:
    step.memory.stroke = None
    _misfire(step)
    if stroke.prompt_id is not None:
        step.do(MarkPrompt(stroke.prompt_id, PromptStatus.QUEUED))


def _misfire(step: Step) -> None:
    step.memory.misfires += 1
    step.memory.misfired_at = step.now
