"""What is happening to an agent, and what comes next."""

from detectors import Blocker, OwnWait, State
from watcher.common.phrases import Phrase, phrase
from watcher.policy import follow_ups, queue, reserve
from watcher.policy.step import Step
from watcher.policy.stops import resuming
from watcher.policy.stops.phases import Stop


def update(step: Step) -> None:
    memory = step.memory
    memory.due_at = None
    if memory.stop and memory.state not in (State.GONE, State.WORKING):
        memory.why = _about_stop(step, memory.stop)
    elif memory.follow_up and step.reading.blocker is not Blocker.DIALOG:
        held = follow_ups.held_because(step)
        memory.why = phrase("why.held", reason=held) if held else phrase(f"why_sending.{memory.follow_up.purpose}")
    elif memory.state is State.IDLE and (because := queue.held_because(step)):
        memory.why = phrase("why.queue_held", n=queue.length(step), reason=because)
    elif memory.reserve and reserve.is_all_that_holds(step):
        memory.why = phrase("why.queue_held", n=queue.length(step), reason=memory.reserve.reason)
    else:
        memory.why = _about_state(step)


def _about_stop(step: Step, stop: Stop) -> Phrase:
    if stop.verifying:
        return phrase("why.verifying")
    if resuming.waits_in_its_turn(step):
        return phrase("why.waits_in_turn")
    if held := resuming.held_because(step.memory, stop):
        return phrase("why.held", reason=held)
    step.memory.due_at = resuming.due_at(step, stop)
    if blocked := resuming.blocked_because(step, stop):
        return phrase("why.held", reason=blocked)
    if stop.hourly:
        return phrase("why.hourly", attempt=stop.attempts + 1, most=resuming.MAX_HOURLY)
    if stop.evidence == phrase("cut_off") and not stop.attempts:
        return phrase("why.cut_off")
    if stop.kind is State.FAILED:
        return phrase("why.will_retry", attempt=stop.attempts + 1, most=step.settings.max_attempts)
    if stop.attempts:
        return phrase("why.still_limited", n=stop.attempts)
    if stop.reset_at is None:
        return phrase("why.probing")
    return phrase("why.own_wait_first") if stop.own_wait is OwnWait.ARMED else phrase("why.will_resume")


def _about_state(step: Step) -> Phrase:
    reading, blocker = step.reading, step.observation.blocker
    match reading.state:
        case State.WORKING if step.observation.on_screen.can_type:
            return phrase("records.busy")
        case State.WORKING:
            return phrase("why.retrying") if reading.retrying else phrase("why.working")
        case State.IDLE:
            return phrase("why.idle_blocked", reason=blocker) if blocker else phrase("why.idle")
        case State.NEEDS_INPUT if step.observation.asked and step.observation.asked.plan:
            return phrase("why.plan")
        case State.NEEDS_INPUT if step.observation.compact_command:
            return phrase("why.full")
        case State.NEEDS_INPUT if reading.permission:
            return phrase("why.permission")
        case State.NEEDS_INPUT:
            return phrase("why.question") if reading.blocker is Blocker.DIALOG else phrase("why.needs_you")
        case State.GONE:
            return step.observation.departure.reason
        case _:
            return phrase("why.unknown")
