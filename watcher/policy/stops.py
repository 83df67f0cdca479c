"""A stop's life: how it begins, comes back and ends."""

from detectors import Blocker, Newest, OwnWait, State
from watcher.common.text import count, sentence
from watcher.common.times import DAY, HOUR, MINUTE, format_duration
from watcher.policy import resuming, turns
from watcher.policy.actions import Choice, Event, Note, Resolve, Tell
from watcher.policy.memory import Hold, Stop
from watcher.policy.step import Step, gist

_BOUNCE = 5
_VERIFY = MINUTE
_SAME_RESET = MINUTE
_SAME_TROUBLE = 10 * MINUTE
_UNSEEN_WORK = 15


def follow(step: Step, previous: State) -> None:
    stop, state = step.memory.stop, step.reading.state
    if stop and step.observation.other_project:
        _end(step, stop, "another agent has taken its pane")
        stop = None
    if stop and stop.hold is Hold.CAPPED and not _capped(step, stop):
        stop.hold = None  # the setting has changed
    if state in (State.LIMITED, State.FAILED):
        if stop is None:
            _begin(step, first_sight=previous in (State.UNKNOWN, State.GONE))
        else:
            _still_stopped(step, stop)
    elif stop and state is not State.GONE:
        _without_banner(step, stop)


def _reset_on_screen(step: Step) -> float | None:
    return step.reading.reset_at.timestamp() if step.reading.reset_at else None


def _begin(step: Step, *, first_sight: bool = False, replacing: Stop | None = None) -> None:
    memory, reading = step.memory, step.reading
    stop = memory.stop = Stop(
        reading.state,
        step.new_episode(),
        step.now,
        reading.evidence,
        _reset_on_screen(step),
        reading.limit_kind,
        answer=gist(reading.answer),
    )
    if not replacing and (first_sight or step.observation.after_gap):
        _guess_the_day(step, stop)
    stop.attempts = _attempts_used(step, stop, replacing)
    if replacing:
        step.do(Resolve(replacing.episode, "a newer stop took its place"))
    last_output_at = step.observation.last_output_at or step.now
    unwitnessed = first_sight or step.now - last_output_at > DAY
    if unwitnessed and step.now - (stop.reset_at or last_output_at) > DAY:
        stop.hold = Hold.ABANDONED
    elif stop.kind is State.LIMITED and _capped(step, stop):
        stop.hold = Hold.CAPPED
    _read_own_wait(step, stop)
    if stop.kind is State.FAILED:
        step.do(Note("error", stop.evidence))
        return
    step.do(Note("limit", stop.evidence, reset_at=stop.reset_at))
    came_straight_back = stop.attempts and not replacing
    if stop.hold is Hold.CAPPED or not (stop.hold is Hold.ABANDONED or came_straight_back):
        step.do(_limit_alert(step, stop))


def _guess_the_day(step: Step, stop: Stop) -> None:
    """A redraw makes an old banner look new, and its bare time of day look like tomorrow's.

    So take the nearer day. Too early, one `continue` bounces and brings a fresh banner; too late, a day is lost.
    """
    if stop.reset_at is None or not step.reading.reset_undated:
        return
    stop.day_guessed, day_before = True, stop.reset_at - DAY
    if (step.observation.conversation_since or 0) < day_before and step.now - day_before < stop.reset_at - step.now:
        stop.reset_at = day_before


def _attempts_used(step: Step, stop: Stop, replacing: Stop | None) -> int:
    """A stop that returns after a little work must run out of attempts too. A new window starts afresh."""
    memory = step.memory
    if replacing:
        was_probing = replacing.kind is State.LIMITED and replacing.reset_at is None
        return 0 if was_probing or (stop.reset_at or 0) > step.now + HOUR else replacing.attempts
    same_trouble = stop.kind is memory.resumed_from and step.now - (memory.resumed_at or 0) < _SAME_TROUBLE
    return memory.resumed_attempts if same_trouble and (stop.reset_at or 0) <= step.now else 0


def _in_the_day_before(moment: float, moments: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(each for each in moments if moment - each < DAY)


def _capped(step: Step, stop: Stop) -> bool:
    cap, resume_at = step.settings.max_per_day, max(stop.seen_at, stop.reset_at or 0)
    return cap is not None and len(_in_the_day_before(resume_at, step.memory.limits_resumed_at)) >= cap


def _limit_alert(step: Step, stop: Stop) -> Tell:
    held = resuming.held_because(step.memory, stop) or resuming.never_because(step)
    lines = [step.reading.note, sentence(f"it will not be resumed, because {held}") if held else ""]
    if stop.reset_at is None:
        lines.append("No reset time is shown" + ("." if held else ", so it is tried at growing intervals."))
    elif stop.own_wait is OwnWait.ARMED:
        lines.append(resuming.own_wait_warning(stop) if held else "The agent's own auto-continue gets the first try.")
    return Tell(
        Event.LIMIT,
        "hit a usage limit",
        "\n".join(filter(None, lines)),
        stop.evidence,
        stop.episode,
        (Choice.SCREEN, Choice.RESUME_NOW, Choice.DECLINE),
        stop.reset_at,
        None if held else resuming.due_at(step, stop),
        silent=step.attended(),
    )


def _read_own_wait(step: Step, stop: Stop) -> None:
    own_wait = step.reading.own_wait
    if own_wait is OwnWait.NONE and (step.reading.newest is Newest.HIDDEN or step.reading.blocker is Blocker.PANEL):
        return
    stop.own_wait = own_wait
    if own_wait is OwnWait.CANCELLED and not stop.cancel_overridden:
        stop.hold = stop.hold or Hold.CANCELLED
    elif own_wait is OwnWait.ARMED:
        stop.hold = None if stop.hold is Hold.CANCELLED else stop.hold
        # A wait that was armed again after our last attempt is the user's to cancel again.
        stop.cancel_overridden &= step.memory.stroke is not None or stop.verifying or stop.forced_at is not None


def _still_stopped(step: Step, stop: Stop) -> None:
    reading, reset_at = step.reading, _reset_on_screen(step)
    bounced = stop.verifying and step.reached((step.memory.resumed_at or 0) + _BOUNCE)
    banner_shows = reading.newest is Newest.STOP and reading.blocker is not Blocker.PANEL
    reworded = banner_shows and gist(reading.evidence) != gist(stop.evidence)
    # The same words are read again only when our attempt has just brought them back: old words would slide forward.
    # Even then, a clock time that has rolled over to tomorrow is only a limit that is late to lift.
    rolled_over = abs((reset_at or 0) - (stop.reset_at or 0) - DAY) <= HOUR and not stop.day_guessed
    printed_anew = reworded or (bounced and (reset_at or 0) > step.now and not rolled_over)
    moved = reset_at is not None and (stop.reset_at is None or abs(reset_at - stop.reset_at) > _SAME_RESET)
    limit_still_stands = stop.kind is State.LIMITED and (not stop.attempts or (stop.reset_at or 0) > step.now)
    changed_kind = reading.state is not stop.kind and not limit_still_stands
    if changed_kind or (printed_anew and moved):
        _begin(step, replacing=stop)
        return
    if reworded and reading.state is stop.kind:
        stop.evidence = reading.evidence
    if bounced:
        stop.verifying = False
        step.do(Note("bounced", f"still stopped after {count(stop.attempts, 'attempt')}"))
    if banner_shows:
        stop.newest, stop.answer = Newest.STOP, gist(reading.answer)
    stop.saw_work = False
    _read_own_wait(step, stop)


def _without_banner(step: Step, stop: Stop) -> None:
    reading = step.reading
    stop.saw_work |= reading.state is State.WORKING and reading.blocker is not Blocker.BACKGROUND_AGENT
    if stop.newest is None:
        if reading.state is State.IDLE and step.settled():
            stop.newest, stop.answer = reading.newest, gist(reading.answer)
        return
    covered = reading.blocker in (Blocker.DIALOG, Blocker.PANEL, Blocker.LIMIT_MENU)
    ended_by_user = reading.newest in (Newest.NOTHING, Newest.INTERRUPTION) and reading.state is State.IDLE
    if _shows_new_work(step, stop):
        # Output that nobody was seen to work on, when nobody could have, belongs to another conversation.
        could_not_work = stop.relaunched or step.now < (stop.reset_at or 0)
        # Closing the menu lets in what waited behind it, such as a subagent's result.
        if could_not_work and not (stop.saw_work or stop.verifying or stop.escapes):
            _end(step, stop, "the conversation has moved on")
        else:
            _resumed(step, stop)
    elif reading.state is State.NEEDS_INPUT and reading.newest is Newest.STOP and not covered:
        if step.settled():
            _close(step, stop, "waiting cannot fix what stops it now")
    elif ended_by_user and reading.newest is not stop.newest:
        if step.settled():
            cleared = reading.newest is Newest.NOTHING
            _end(step, stop, "the conversation was cleared" if cleared else "the turn was interrupted")
    elif stop.verifying and reading.state is State.IDLE and step.reached(step.memory.steady_since + _VERIFY):
        stop.verifying, stop.hold = False, Hold.UNVERIFIED


def _shows_new_work(step: Step, stop: Stop) -> bool:
    """A spinner is not enough: an agent shows one while it bounces off the limit, or runs a command of its own."""
    reading = step.reading
    if reading.state is State.UNKNOWN or reading.retrying:
        return False
    if reading.newest is Newest.OUTPUT and reading.answer:
        differs, worked = gist(reading.answer) != stop.answer, stop.saw_work or stop.verifying
        if reading.state is not State.IDLE:
            return differs or (stop.verifying and step.settled())
        # A list of completions covers the banner, and leaves an old answer looking like the newest event.
        may_be_covered = reading.blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT, Blocker.PANEL)
        return ((differs and worked) if may_be_covered else (differs or worked)) and step.settled()
    if reading.permission:
        return stop.verifying
    own_turn = reading.newest is Newest.HIDDEN and _own_wait_is_up(step, stop)
    if reading.newest in (Newest.HIDDEN, Newest.OUTPUT) and stop.saw_work and (stop.verifying or own_turn):
        if reading.state is State.WORKING:
            return step.reached(step.memory.since + _UNSEEN_WORK)
        return reading.state is State.IDLE and step.settled()
    return False


def _own_wait_is_up(step: Step, stop: Stop) -> bool:
    return stop.own_wait is OwnWait.ARMED and step.now >= (stop.reset_at or 0)


def _cause(stop: Stop) -> str:
    return "the usage limit" if stop.kind is State.LIMITED else "an error"


def _resumed(step: Step, stop: Stop) -> None:
    memory = step.memory
    waited = step.now - stop.seen_at
    ours = stop.verifying or (memory.stroke and memory.stroke.resumes)
    if stop.kind is State.LIMITED and (ours or _own_wait_is_up(step, stop)):
        memory.limits_resumed_at = (*_in_the_day_before(step.now, memory.limits_resumed_at), step.now)
    if ours:
        how = "panesitter told it to continue"
    elif _own_wait_is_up(step, stop):
        how = "its own auto-continue did it"
    else:
        how = "it went on without a key from panesitter"
    memory.stop, memory.misfires = None, 0
    memory.resumed_from, memory.resumed_attempts = stop.kind, stop.attempts
    step.do(Resolve(stop.episode, "work went on"), Note("resumed", how, waited))
    if stop.kind is State.LIMITED or stop.attempts or stop.hold:
        detail = f"It stood still for {format_duration(waited)}; {how}."
        quote = stop.evidence if stop.kind is State.FAILED else ""
        step.do(Tell(Event.RESUMED, f"resumed after {_cause(stop)}", detail, quote, silent=step.attended()))


def _close(step: Step, stop: Stop, because: str) -> None:
    step.memory.stop, step.memory.misfires = None, 0
    step.do(Resolve(stop.episode, because), Note("ended", because, step.now - stop.seen_at))


def _end(step: Step, stop: Stop, because: str) -> None:
    """The work that the stop cut off will not go on."""
    _close(step, stop, because)
    turns.cut_short(step)
    step.do(Tell(Event.HELD, f"no longer waits after {_cause(stop)}", sentence(because), silent=True))
