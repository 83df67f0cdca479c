"""What a reply tells the user to do next."""

from detectors import Blocker, Escape, State
from watcher.common.phrases import Phrase, Text, joined, phrase
from watcher.policy import departures, queue, status, whys
from watcher.policy.inputs import Gone, Observation, Settings
from watcher.policy.memory import Memory
from watcher.policy.step import Step


def remedy(seen: Observation, memory: Memory, settings: Settings) -> Phrase | None:
    """For what forbids typing. None if nothing does, or if it will pass by itself."""
    reading = seen.reading
    if reading.state is State.GONE:
        return _for_gone(seen, memory, settings)
    if seen.obstacle:
        return phrase(f"past_obstacle.{seen.obstacle}")
    resume_closes_it = memory.stop and reading.escape is Escape.CLOSES and reading.blocker is Blocker.LIMIT_MENU
    match reading.blocker:
        case Blocker.DIALOG if seen.asked:
            return phrase("next.plan") if seen.asked.plan else phrase("next.question")
        case Blocker.DIALOG:
            return phrase("next.dismiss") if reading.escape is Escape.DECLINES else phrase("next.answer_in_person")
        case Blocker.LIMIT_MENU | Blocker.PANEL if not resume_closes_it:
            return phrase("next.close")
        case Blocker.DRAFT | Blocker.MAYBE_DRAFT:
            return phrase("next.draft")
        case Blocker.OTHER_BOX | Blocker.UNREADABLE:
            return phrase("next.look")
    return None


def _for_gone(seen: Observation, memory: Memory, settings: Settings) -> Phrase:
    departure = seen.departure
    if departure.restartable and settings.max_restarts:
        waits = memory.paused or departures.stays_down(memory, settings)
        return phrase("next.resume_restarts") if waits else phrase("next.restarts")
    if departure.reopenable:
        return phrase("next.restart")
    match departure.how:
        case Gone.SUSPENDED:
            return phrase("next.foreground")
        case Gone.STARTING:
            return phrase("next.starting")
        case Gone.REPLACED:
            return phrase("left.reopen")
    return phrase("next.start_again")


def after(step: Step, reason: Text | None) -> Text:
    """The agent's status, unless the reply's `reason` has just said the same, and the next step."""
    memory = step.memory
    status.update(step)
    told = reason and (reason == step.observation.blocker or whys.tells_of(memory.why, reason))
    due = None
    if memory.due_at and memory.due_at > step.now and not whys.is_held(memory.why):
        due = phrase("outlook.next_try_at", at=memory.due_at)
    paused = phrase("outlook.paused") if memory.paused and not whys.tells_of_pause(memory.why) else None
    standing = None if told else phrase("next.status", why=joined("; ", memory.why, due, paused))
    return joined(" ", standing, remedy(step.observation, memory, step.settings) or _when_free(step))


def _when_free(step: Step) -> Phrase | None:
    memory, stop = step.memory, step.memory.stop
    if step.reading.state is State.WORKING:
        return phrase("next.after_turn")
    if queue.in_doubt(step):
        return phrase("next.in_doubt")
    if memory.paused or (stop.hold if stop else queue.waits_for_user(step)):
        return phrase("next.resume")
    if stop and whys.is_held(memory.why):
        return phrase("next.look")
    if stop:
        return phrase("next.resume_now") if memory.due_at and memory.due_at > step.now else None
    if step.reading.state is not State.IDLE:
        return None if step.observation.compact_command else phrase("next.look")  # its status names the command
    if memory.follow_up or whys.tells_of_queue(memory.why):
        return None
    return phrase("finished.next_follows") if queue.length(step) else phrase("next.prompt")
