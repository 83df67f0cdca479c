"""An agent that leaves its pane, and one that comes back."""

from detectors import OwnWait, State
from watcher.common.text import count
from watcher.common.times import DAY, MINUTE, doubled, format_duration
from watcher.policy import turns
from watcher.policy.actions import Choice, Event, Note, Restart, Tell
from watcher.policy.memory import Hold, Memory, Stop
from watcher.policy.step import Step

_HEALTHY_RUN = 30 * MINUTE


def relaunched(memory: Memory, now: float) -> Memory | None:
    """The memory of an agent whose missing session is started again; None unless it has recent work to pick up."""
    memory = memory.copy()
    cut_off = memory.state is State.WORKING or (memory.left_work and memory.crashed_run is not None)
    if cut_off and now - memory.since <= DAY:
        _owe_a_resume(memory, now)
    if memory.stop is None or _forgotten(memory.stop, now):
        return None
    memory.restarting = True
    return memory


def _forgotten(stop: Stop, now: float) -> bool:
    return now - (stop.reset_at or stop.seen_at) > DAY


def _owe_a_resume(memory: Memory, now: float) -> None:
    if memory.stop is None:
        memory.episodes += 1
        memory.stop = Stop(State.FAILED, memory.episodes, now, "The agent was cut off in the middle of a turn.")


def arrive(step: Step) -> None:
    """Another process runs the agent now. Call this before the new state is noted."""
    memory = step.memory
    if step.observation.other_project or (memory.state is State.GONE and step.now - memory.since > DAY):
        turns.hold_queue(step)
    if stop := memory.stop:
        stop.own_wait, stop.saw_work, stop.verifying, stop.relaunched = OwnWait.NONE, False, False, True
        stop.hold = Hold.ABANDONED if _forgotten(stop, step.now) else stop.hold
        stop.newest = None if memory.restarting else stop.newest
    else:
        turns.drop_turn(step)
    memory.came_up = memory.restarting = memory.left_work = False
    memory.crashed_run, memory.steady_since = None, step.now


def follow(step: Step, previous: State) -> None:
    memory, departure = step.memory, step.observation.departure
    if step.reading.state is not State.GONE:
        memory.came_up |= step.reading.state is not State.UNKNOWN
        return
    if previous is not State.GONE:
        memory.left_work = previous is State.WORKING or (previous is State.NEEDS_INPUT and memory.turn is not None)
    if departure.crashed_run not in (None, memory.crashed_run):
        _crashed(step)
    if not (departure.suspended or memory.stop or memory.restarting) and step.settled():
        turns.drop_turn(step)


def act(step: Step) -> None:
    memory, departure = step.memory, step.observation.departure
    may_restart = departure.restartable and not memory.paused and memory.restarts < step.settings.max_restarts
    if may_restart and step.reached(memory.steady_since + _restart_wait(step)):
        # It fails before it comes up when there is no conversation to reopen.
        step.do(Restart(afresh=memory.restarts > 0 and not memory.came_up))
        memory.restarts += 1
        memory.restarted_at, memory.steady_since, memory.restarting = step.now, step.now, True


def _restart_wait(step: Step) -> float:
    return doubled(step.settings.restart_wait, step.memory.restarts, 10 * MINUTE)


def _crashed(step: Step) -> None:
    memory, departure = step.memory, step.observation.departure
    memory.came_up &= not memory.restarting
    memory.crashed_run, memory.steady_since = departure.crashed_run, step.now
    if memory.came_up and step.now - memory.restarted_at > _HEALTHY_RUN:
        memory.restarts = 0
    if departure.restartable and memory.left_work:
        _owe_a_resume(memory, step.now)
    step.do(Note("crashed", departure.detail))
    if not departure.restartable:
        detail = "It is not restarted: start it again yourself."
    elif memory.paused:
        detail = "It is paused, so it is not restarted."
    elif memory.restarts >= step.settings.max_restarts:
        detail = f"It stays down after {count(memory.restarts, 'restart')}; `panesitter resume` tries again."
    elif memory.restarts == 0:
        detail = f"It is restarted in {format_duration(_restart_wait(step))}."
    else:
        return
    step.do(Tell(Event.GONE, f"the agent {departure.detail}", detail, step.reading.evidence, choices=(Choice.SCREEN,)))
