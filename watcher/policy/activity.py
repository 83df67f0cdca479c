"""What an agent's time is counted as. Its state alone does not say: a limit's banner stays after the reset."""

from enum import StrEnum

from detectors import State
from watcher.policy import whys
from watcher.policy.memory import Memory


class Activity(StrEnum):
    WORKING = "working"
    LIMITED = "limited"
    FAILED = "failed"  # stopped by an error that will be retried
    WAITING = "waiting"  # for the user
    IDLE = "idle"
    UNKNOWN = "unknown"  # its screen could not be read
    UNWATCHED = "unwatched"  # nobody looked
    GONE = "gone"


def activity(memory: Memory, now: float) -> Activity:
    state, stop = memory.state, memory.stop
    if state in (State.WORKING, State.GONE):
        return Activity(state)
    if stop and stop.kind is State.LIMITED and now < (stop.reset_at or 0):
        return Activity.LIMITED  # whatever else holds it, the user could not make it go on
    if state is State.UNKNOWN:
        return Activity.UNKNOWN
    if memory.needs_user or whys.is_held(memory.why) or (memory.paused and whys.tells_of_queue(memory.why)):
        return Activity.WAITING
    if memory.reserve and whys.tells_of_queue(memory.why):
        return Activity.LIMITED
    if state is State.NEEDS_INPUT:  # it has been answered, and the keys are on their way
        return Activity.WAITING
    return Activity(stop.kind if stop else state)
