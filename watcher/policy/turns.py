"""Turns: when one begins and ends, and whether the prompts that were to follow it still may."""

from itertools import takewhile

from detectors import Blocker, Newest, State
from watcher.common.labels import first_line
from watcher.common.phrases import Phrase, phrase
from watcher.common.privacy import redact
from watcher.policy import endings
from watcher.policy.actions import Alert, Choice, Event, MarkPrompt, Note, PromptStatus
from watcher.policy.inputs import QueuedPrompt
from watcher.policy.memory import Turn, Turns
from watcher.policy.step import Step, gist

_SLOW_START = 30


def follow(step: Step) -> None:
    memory, turns, reading = step.memory, step.memory.turns, step.reading
    if reading.state is State.WORKING:
        turns.current = turns.current or Turn(step.now)
    if turns.current:
        _follow_own_queue(step, turns.current)
        _name(step, turns.current)
        if reading.newest is Newest.STOP or gist(reading.answer) not in ("", turns.last_answer):
            turns.current.pasted_at = 0
    if memory.follow_up or not (reading.state is State.IDLE or reading.blocker is Blocker.BACKGROUND_AGENT):
        return
    # An agent that we restarted shows the turn that its crash cut off as interrupted.
    ours = memory.stop is not None and memory.stop.newest in (None, Newest.INTERRUPTION)
    if reading.newest is Newest.INTERRUPTION and step.before.newest is not Newest.INTERRUPTION and not ours:
        cut_short(step)
    if reading.state is not State.IDLE or memory.stop or step.keystroke or reading.scrolled or not _at_rest(step):
        return
    if turns.current:
        # An interruption before any output puts the prompt back in the box and leaves no other trace.
        taken_back = reading.blocker is Blocker.DRAFT and gist(reading.answer) == turns.last_answer
        if taken_back or reading.newest is Newest.INTERRUPTION:
            cut_short(step)
        elif _compacted_by_hand(step, turns.current):
            drop(step)
        else:
            _finished(step, turns.current)
    turns.last_answer = gist(reading.answer)


def _name(step: Step, turn: Turn) -> None:
    """Only the transcript has the prompt that the user typed. A later one, such as `continue`, is not its name."""
    recorded = step.observation.recorded
    if turn.prompt_id is not None or not (recorded and recorded.prompt_at):
        return
    # A shell command starts a turn with no prompt, and the last one is then an earlier turn's.
    is_its_own = step.memory.turns.finished_at < recorded.prompt_at <= turn.since
    if is_its_own and (recorded.busy or turn.holds(recorded.at)):
        turn.prompt = first_line(recorded.prompt)


def _compacted_by_hand(step: Step, turn: Turn) -> bool:
    """The screen has come to rest, but the model never got past the stop."""
    recorded, is_command = step.observation.recorded, turn.prompt.startswith("/")
    return bool(
        recorded
        and recorded.newest is Newest.STOP
        and turn.holds(recorded.at)
        and not (is_command or step.reading.answer)
    )


def _follow_own_queue(step: Step, turn: Turn) -> None:
    """An agent sends its own queued input straight after a limit or an error, so it may never be seen stopped."""
    reading = step.reading
    earlier_stop = gist(reading.earlier_stop) or turn.earlier_stop
    if reading.own_queue < turn.own_queue:
        ran = reading.newest is Newest.OUTPUT
        may_yet_run = not ran and (reading.state is State.WORKING or not (step.keystroke or step.settled()))
        if may_yet_run or reading.blocker is Blocker.DIALOG:
            return
        recorded = step.observation.recorded
        if ran and recorded and (recorded.prompt_at or 0) > turn.since and not step.memory.follow_up:
            turn.prompt = first_line(recorded.prompt)  # the answer that ends the turn will be to this one
        if ran and earlier_stop != turn.earlier_stop:
            hold_queue(step)
            headline, detail, quote = phrase("own_queue"), phrase("own_queue.detail"), reading.earlier_stop
            alert = Alert(Event.HELD, headline, detail, quote, choices=(Choice.SCREEN,), silent=step.attended())
            step.do(alert, Note("held", headline))
    turn.own_queue, turn.earlier_stop = reading.own_queue, earlier_stop


def _at_rest(step: Step) -> bool:
    if step.reading.newest is Newest.PROMPT:
        return step.reached(step.memory.steady_since + _SLOW_START)
    return step.settled()


def begin(step: Step, turn: Turn) -> None:
    drop(step)
    step.memory.turns.current = turn


def take_up(step: Step, *, wants_answer: bool) -> None:
    """Words are about to carry on a turn, which may have begun before anyone watched."""
    turn = step.memory.turns.current = step.memory.turns.current or Turn(step.now)
    if wants_answer and turn.wants_answer is None:
        turn.wants_answer = True


def drop(step: Step) -> None:
    turn, step.memory.turns.current = step.memory.turns.current, None
    if turn and turn.prompt_id is not None:
        step.do(MarkPrompt(turn.prompt_id, PromptStatus.INTERRUPTED))


def put_back_if_lost(step: Step) -> bool:
    """An agent can die between our Enter and writing the prompt down. Its conversation then never had it."""
    turn = step.memory.turns.current
    if not (turn and turn.prompt_id is not None and step.observation.prompt_lost):
        return False
    step.memory.turns.current = None
    step.do(MarkPrompt(turn.prompt_id, PromptStatus.QUEUED))
    return True


def cut_short(step: Step) -> None:
    """The turn will not finish, so the prompts that were to follow it wait for the user's word."""
    hold_queue(step)
    drop(step)


def hold_queue(step: Step) -> None:
    """A boot prompt follows no earlier work, so it is held only from another agent than the one it was meant for."""
    turns, being_typed = step.memory.turns, step.keystroke.prompt_id if step.keystroke else None
    held = (prompt.id for prompt in step.inbox.prompts if step.observation.other_project or not prompt.boots)
    turns.queue_held_through = max([turns.queue_held_through, being_typed or 0, *held, *step.requeued])
    turns.held_before_doubt = turns.held_before_question = None


def hold_until_confirmed(step: Step) -> None:
    turns = step.memory.turns
    before = turns.queue_held_through if turns.held_before_doubt is None else turns.held_before_doubt
    hold_queue(step)
    turns.held_before_doubt = before if turns.queue_held_through > before else None


def confirm(step: Step) -> None:
    turns = step.memory.turns
    if turns.held_before_doubt is not None:
        turns.queue_held_through, turns.held_before_doubt = turns.held_before_doubt, None


def release_queue(step: Step) -> None:
    turns = step.memory.turns
    turns.queue_held_through, turns.held_before_doubt, turns.held_before_question = 0, None, None


def held_because(turns: Turns) -> Phrase:
    if turns.held_before_question is not None:
        return phrase("reason.ends_in_question")
    return phrase("reason.queue_overtaken") if turns.held_before_doubt is None else phrase("hold.unconfirmed")


def next_prompt(step: Step) -> QueuedPrompt | None:
    turns, clear = step.memory.turns, takewhile(lambda prompt: not prompt.in_doubt, step.inbox.prompts)
    free = (prompt for prompt in clear if prompt.id > turns.queue_held_through)
    # A job's prompt is no reply to a question.
    return next((each for each in free if turns.held_before_question is None or not each.of_a_job), None)


def _finished(step: Step, turn: Turn) -> None:
    memory, reading = step.memory, step.reading
    memory.turns.current, memory.turns.finished_at = None, memory.steady_since
    memory.resumes.turn_finished()
    if turn.prompt_id is not None:
        answer = reading.answer
        if turn.wants_answer is False:  # a job or a script keeps it
            answer = redact(endings.recorded_answer(step, turn)) or reading.answer_as_written or answer
        step.do(MarkPrompt(turn.prompt_id, PromptStatus.FINISHED, answer))
    took, answer = max(0, memory.steady_since - turn.since), endings.answer_of(step, turn)
    if answer:
        _hold_for_question(step, turn, asks=step.settings.hold_on_question and endings.ends_in_a_question(answer))
        step.do(endings.note(turn, answer, took))
    long_and_unseen = bool(answer) and took >= step.settings.finished_after and not step.attended()
    if long_and_unseen if turn.wants_answer is None else turn.wants_answer:
        # A turn that ended while nobody looked was over by the pane's last output.
        printed_after = (step.observation.last_output_at or 0) - turn.since
        took = min(took, printed_after) if printed_after > 0 else took
        step.do(endings.alert(step, turn, answer, took, _what_follows(step)))


def _hold_for_question(step: Step, turn: Turn, *, asks: bool) -> None:
    turns, recorded = step.memory.turns, step.observation.recorded
    if turns.held_before_question is not None:
        if recorded and recorded.woke_by_itself and (recorded.prompt_at or 0) <= turn.since:
            return  # that was no reply
        turns.queue_held_through, turns.held_before_question = turns.held_before_question, None
    if asks and next_prompt(step):
        before = turns.queue_held_through
        hold_queue(step)
        turns.held_before_question = before


def _what_follows(step: Step) -> Phrase | None:
    if step.memory.turns.held_before_question is not None:
        return phrase("finished.waits_for_reply")
    follows = next_prompt(step) and not (step.memory.paused or step.inbox.reserve)
    return phrase("finished.next_follows") if follows else None
