"""Turns, and the queue of prompts that go one to a turn."""

from itertools import takewhile

from detectors import Blocker, Newest, State
from watcher.common.times import format_duration
from watcher.policy import keystrokes
from watcher.policy.actions import Choice, Event, MarkPrompt, Note, PromptStatus, Tell
from watcher.policy.inputs import QueuedPrompt
from watcher.policy.memory import Stop, Turn
from watcher.policy.step import Step, gist

_SLOW_START = 30


def follow(step: Step, previous: Newest) -> None:
    memory, reading = step.memory, step.reading
    if reading.state is State.WORKING:
        memory.turn = memory.turn or Turn(step.now)
    if memory.turn:
        _follow_own_queue(step, memory.turn)
    if reading.state is not State.IDLE:
        return
    # An agent that we restarted shows the turn that its crash cut off as interrupted.
    ours = memory.stop is not None and memory.stop.newest in (None, Newest.INTERRUPTION)
    if reading.newest is Newest.INTERRUPTION and previous is not Newest.INTERRUPTION and not ours:
        cut_short(step)
    if memory.stop or memory.stroke or reading.scrolled or not _at_rest(step):
        return
    if memory.turn:
        # An interruption before any output puts the prompt back in the box and leaves no other trace.
        taken_back = reading.blocker is Blocker.DRAFT and gist(reading.answer) == memory.last_answer
        if taken_back or reading.newest is Newest.INTERRUPTION:
            cut_short(step)
        else:
            _finished(step, memory.turn)
    memory.last_answer = gist(reading.answer)


def _follow_own_queue(step: Step, turn: Turn) -> None:
    """An agent sends its own queued input straight after a limit or an error, so it may never be seen stopped."""
    reading = step.reading
    earlier_stop = gist(reading.earlier_stop) or turn.earlier_stop
    if reading.own_queue < turn.own_queue:
        ran = reading.newest is Newest.OUTPUT
        may_yet_run = not ran and (reading.state is State.WORKING or not (step.memory.stroke or step.settled()))
        if may_yet_run or reading.blocker is Blocker.DIALOG:
            return
        if ran and earlier_stop != turn.earlier_stop:
            hold_queue(step)
            headline = "went on to its own queued input after a limit or an error"
            detail = "The work that was cut off may be unfinished."
            alert = Tell(
                Event.HELD, headline, detail, reading.earlier_stop, None, (Choice.SCREEN,), silent=step.attended()
            )
            step.do(alert, Note("held", headline))
    turn.own_queue, turn.earlier_stop = reading.own_queue, earlier_stop


def _at_rest(step: Step) -> bool:
    if step.reading.newest is Newest.PROMPT:
        return step.reached(step.memory.steady_since + _SLOW_START)
    return step.settled()


def hold_queue(step: Step) -> None:
    """A boot prompt follows no earlier work, so it is held only from another agent than the one it was meant for."""
    being_typed = step.memory.stroke.prompt_id if step.memory.stroke else None
    held = (prompt.id for prompt in step.observation.prompts if step.observation.other_project or not prompt.boots)
    step.memory.queue_held_through = max([step.memory.queue_held_through, being_typed or 0, *held, *step.requeued])


def drop_turn(step: Step) -> None:
    turn, step.memory.turn = step.memory.turn, None
    if turn and turn.prompt_id is not None:
        step.do(MarkPrompt(turn.prompt_id, PromptStatus.INTERRUPTED))


def cut_short(step: Step) -> None:
    """The turn will not finish, so the prompts that were to follow it wait for the user's word."""
    hold_queue(step)
    drop_turn(step)


def _finished(step: Step, turn: Turn) -> None:
    memory, reading = step.memory, step.reading
    memory.turn, memory.resumed_attempts = None, 0
    if turn.prompt_id is not None:
        for_a_job = turn.wants_answer is False
        answer = (for_a_job and reading.answer_as_written) or reading.answer
        step.do(MarkPrompt(turn.prompt_id, PromptStatus.FINISHED, answer))
    took = max(0, memory.steady_since - turn.since)
    long_and_unseen = took >= step.settings.finished_after and not step.attended()
    if long_and_unseen if turn.wants_answer is None else turn.wants_answer:
        following = "The next queued prompt follows." if runnable(step) and not memory.paused else ""
        detail = "\n".join(filter(None, [reading.note, following]))
        headline = f"finished after {format_duration(took)}"
        asked_for = bool(turn.wants_answer)
        step.do(Tell(Event.FINISHED, headline, detail, reading.answer, choices=(Choice.SCREEN,), asked_for=asked_for))


def runnable(step: Step) -> list[QueuedPrompt]:
    clear = takewhile(lambda prompt: not prompt.in_doubt, step.observation.prompts)
    return [prompt for prompt in clear if prompt.id > step.memory.queue_held_through]


def in_doubt(step: Step) -> QueuedPrompt | None:
    return next((prompt for prompt in step.observation.prompts if prompt.in_doubt), None)


def takes_owners_text(stop: Stop | None, text: str, *, doubt: bool) -> bool:
    """Whether text that its sender is waiting on skips the wait, given a free box.

    A prompt would only bounce off a limit, unless that waits for the user's word and so for nothing else.
    Only a command passes a prompt in `doubt`.
    """
    return text.startswith("/") or (not doubt and (stop is None or stop.kind is State.FAILED or stop.hold is not None))


def act(step: Step) -> None:
    memory, state = step.memory, step.reading.state
    if not step.observation.prompts or state in (State.WORKING, State.UNKNOWN):
        return
    between_turns = state is State.IDLE and not memory.stop
    if between_turns and (memory.turn or not step.settled()):
        return
    if between_turns and not memory.paused and (waiting := runnable(step)):
        keystrokes.submit(step, waiting[0].text, f"a prompt from {waiting[0].source}", waiting[0])
        return
    for prompt in step.observation.prompts:
        rushed = step.now < prompt.rush_until and not prompt.in_doubt
        if rushed and takes_owners_text(memory.stop, prompt.text, doubt=bool(in_doubt(step))) and step.settled():
            keystrokes.submit(step, prompt.text, f"a prompt from {prompt.source}", prompt)
            return
