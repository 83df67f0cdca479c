"""Keystrokes: each is remembered before it is sent, and followed until we know what became of it."""

from detectors import Blocker, Newest, Reading, State
from watcher.common.times import doubled
from watcher.policy.actions import MarkPrompt, Press, PromptStatus, Reply
from watcher.policy.inputs import Outcome, QueuedPrompt
from watcher.policy.memory import Keystroke, Memory, Move, Turn
from watcher.policy.prompts import as_pasted, is_provably_ours, times_echoed
from watcher.policy.step import Step, gist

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
    if _under_way(memory) or step.observation.obstacle or step.reading.state is State.GONE or step.attended(_HANDS_OFF):
        return False
    return not memory.misfires or step.reached(memory.misfired_at + doubled(0.5, memory.misfires, 600))


def submit(step: Step, text: str, reason: str, prompt: QueuedPrompt | None = None, *, resumes: bool = False) -> None:
    if step.blocker or step.memory.stroke or step.requeued or not keyboard_free(step):
        return
    stroke = step.memory.stroke = Keystroke(step.now, None, text, resumes=resumes, scene=_scene(step.reading))
    stroke.echoes_before = times_echoed(step.observation.capture, step.reading, text)
    if prompt:
        stroke.prompt_id, stroke.wants_answer = prompt.id, prompt.wants_answer
        step.do(MarkPrompt(prompt.id, PromptStatus.TYPING))
    if step.memory.stop:
        step.memory.stop.cancel_overridden = True
    _start(step, stroke, Move.SUBMIT, reason)


def _start(step: Step, stroke: Keystroke, move: Move, reason: str) -> None:
    stroke.move, stroke.move_id = move, f"{move}-{step.now:.6f}"
    prompt_id = stroke.prompt_id if move is Move.SUBMIT else None
    step.do(Press(move, step.reading, reason, stroke.text, prompt_id, stroke.move_id, stroke.paste_number))


def escape(step: Step, reason: str, request_id: int | None = None) -> bool:
    memory = step.memory
    if step.observation.obstacle or _under_way(memory) or not step.reached(memory.escaped_at + _ESCAPE_GAP):
        return False
    memory.escaping, memory.escape_request, memory.escaped_at = True, request_id, step.now
    step.do(Press(Move.ESCAPE, step.reading, reason))
    return True


def follow(step: Step) -> None:
    memory = step.memory
    # With no outcome, the move was cut off and tmux has no receipt for it.
    outcome = step.observation.outcome or Outcome.UNSURE
    if memory.escaping:
        if memory.escape_request is not None:
            step.do(Reply(memory.escape_request, outcome is Outcome.DONE, _ESCAPE_REPLIES.get(outcome, _IN_DOUBT)))
        memory.escaping, memory.escape_request = False, None
    elif memory.stroke and memory.stroke.move:
        _conclude(step, memory.stroke, outcome)
    if memory.stroke:
        _follow_leftover(step, memory.stroke)


def _conclude(step: Step, stroke: Keystroke, outcome: Outcome) -> None:
    move, stroke.move, stroke.at = stroke.move, None, step.now
    if move is Move.TAKE_BACK:
        stroke.taken_back |= step.observation.outcome in (Outcome.DONE, Outcome.UNSURE)
        # A slow agent may yet act on an Enter that it got before the take-back.
        if outcome is Outcome.DONE and not stroke.entered:
            _not_submitted(step, stroke)
        elif outcome is not Outcome.DONE:
            _misfire(step)
    elif outcome is Outcome.DONE:
        _submitted(step, stroke)
    elif outcome is Outcome.REFUSED:
        _not_submitted(step, stroke)
    else:
        stroke.entered, stroke.paste_number = outcome is not Outcome.STRANDED, step.observation.paste_number


def _scene(reading: Reading) -> str:
    return "" if reading.newest is Newest.HIDDEN else f"{reading.newest} {gist(reading.answer)}"


def _differs(scene: str, before: str) -> bool:
    """A box that grows pushes the top of the answer out of view, and that is no change."""
    if not (scene and before):
        return False
    (newest, answer), (old_newest, old_answer) = scene.split(" "), before.split(" ")
    return newest != old_newest or not (old_answer.endswith(answer) or (old_answer and answer.endswith(old_answer)))


def left_in_box(step: Step) -> bool:
    """Whether the box holds text that we pasted, beyond doubt."""
    stroke = step.memory.stroke
    if stroke is None or stroke.disowned or not step.observation.holds_our_text:
        return False
    return is_provably_ours(step.reading, as_pasted(stroke.text), stroke.paste_number)


def _follow_leftover(step: Step, stroke: Keystroke) -> None:
    reading, observation = step.reading, step.observation
    left = observation.new_process or (reading.state is State.GONE and not observation.departure.suspended)
    scene, busy = _scene(reading), reading.blocker is Blocker.BUSY
    echoes = times_echoed(observation.capture, reading, stroke.text)
    moved_on = not left and (busy or echoes > stroke.echoes_before or _differs(scene, stroke.scene))
    stroke.disowned |= (observation.after_gap and moved_on) or (stroke.seen_in_box and reading.can_type)
    stroke.seen_in_box |= observation.after_gap or observation.holds_our_text or reading.blocker is Blocker.DRAFT
    if observation.input_unread and not left:
        stroke.at = step.now
    if left_in_box(step) and not left:
        # Whatever went on around our text, such as a subagent's work, was not its doing.
        stroke.scene, stroke.saw_work, stroke.taken_back = scene, False, False
        if step.reached(stroke.at + 1) and keyboard_free(step):
            _start(step, stroke, Move.TAKE_BACK, "it could not be submitted")
        return
    stroke.saw_work |= moved_on
    stroke.echoed |= moved_on and echoes > 0
    box_shows = reading.blocker in (None, Blocker.DRAFT, Blocker.MAYBE_DRAFT)
    running = stroke.entered and stroke.echoed and busy and not reading.draft
    if left or running or (box_shows and step.reached(stroke.at + _LATE_ECHO)):
        _settle(step, stroke, box_empty=left or reading.can_type)


def _settle(step: Step, stroke: Keystroke, *, box_empty: bool) -> None:
    # A resume is never in doubt: its stop tells whether work went on.
    if stroke.prompt_id is None:
        went = stroke.entered and (stroke.saw_work or not stroke.taken_back)
        (_submitted if went else _not_submitted)(step, stroke)
        return
    never_showed = not (stroke.entered or stroke.seen_in_box)
    if stroke.entered and stroke.echoed and not step.observation.holds_our_text:
        _submitted(step, stroke)
    elif box_empty and not stroke.saw_work and (stroke.taken_back or never_showed):
        _not_submitted(step, stroke)
    else:
        step.memory.stroke = None
        step.do(MarkPrompt(stroke.prompt_id, PromptStatus.UNSURE))


def _submitted(step: Step, stroke: Keystroke) -> None:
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


def _not_submitted(step: Step, stroke: Keystroke) -> None:
    step.memory.stroke = None
    _misfire(step)
    if stroke.prompt_id is not None:
        step.do(MarkPrompt(stroke.prompt_id, PromptStatus.QUEUED))


def _misfire(step: Step) -> None:
    step.memory.misfires += 1
    step.memory.misfired_at = step.now
