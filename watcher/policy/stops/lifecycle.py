"""Begins a stop, follows it from screen to screen, and ends it."""

from detectors import Blocker, Newest, OwnWait, State
from watcher.common.phrases import joined, phrase
from watcher.common.times import DAY, HOUR, MINUTE
from watcher.policy import keystrokes, turns
from watcher.policy.actions import Alert, Choice, Event, Note, Resolve
from watcher.policy.memory import Memory
from watcher.policy.step import Step, gist
from watcher.policy.stops import resuming, signs
from watcher.policy.stops.phases import Hold, Stop
from watcher.policy.stops.signs import Sign

_CAME_STRAIGHT_BACK = 10 * MINUTE


def follow(step: Step) -> None:
    memory, state = step.memory, step.reading.state
    if memory.stop and step.observation.other_project:
        _end(step, memory.stop, Sign.OTHER_AGENT)
    stop, stopped = memory.stop, state in (State.LIMITED, State.FAILED)
    if stop is None:
        # A frame that is half drawn would be alerted as a screen that cannot be read.
        if stopped and (step.reading.blocker is not Blocker.UNREADABLE or step.settled()):
            _begin(step)
        return
    if stop.hold is Hold.CAPPED and not _capped(step, stop):
        stop.release()  # the setting has changed
    if stopped:
        _follow_banner(step, stop)
    elif state is not State.GONE:
        _follow_conversation(step, stop)


def owe_a_resume(memory: Memory, now: float) -> None:
    """A turn that a crash cut off is resumed like one that an error did."""
    if memory.stop is None:
        memory.stop = Stop(State.FAILED, memory.new_incident(), now, phrase("cut_off"))


def _follow_banner(step: Step, stop: Stop) -> None:
    reading, sign = step.reading, signs.while_stopped(step, stop)
    if sign is Sign.NEWER_STOP:
        step.do(Resolve(stop.incident, phrase(f"ended.{sign}")))
        _begin(step, replacing=stop)
        return
    if sign is Sign.BOUNCED:
        stop.had_no_effect()
        step.do(Note("bounced", phrase("history.bounced", n=stop.attempts)))
    stop.see_banner(reading.evidence if signs.reworded(reading, stop) and reading.state is stop.kind else stop.evidence)
    if signs.banner_shows(reading):
        stop.see_conversation(Newest.STOP, gist(reading.answer))
        stop.see_cause(server_refused=reading.server_refused)
    # The transcript is written a moment after the screen is drawn.
    if (recorded := step.observation.recorded) and recorded.gave_reset and not stop.attempts:
        stop.see_exact_reset(signs.reset_on(reading), reading.limit_kind)
    _follow_own_wait(step, stop)


def _follow_own_wait(step: Step, stop: Stop) -> None:
    reading = step.reading
    out_of_view = reading.newest is Newest.HIDDEN or reading.blocker is Blocker.PANEL
    if reading.own_wait is not OwnWait.NONE or not out_of_view:
        stop.see_own_wait(reading.own_wait, typing=step.keystroke is not None)


def _follow_conversation(step: Step, stop: Stop) -> None:
    reading = step.reading
    if reading.state is State.WORKING and reading.blocker is not Blocker.BACKGROUND_AGENT:
        stop.see_work()
    if stop.newest is None:
        if reading.state is State.IDLE and step.settled():
            stop.see_conversation(reading.newest, gist(reading.answer))
        return
    match sign := signs.once_banner_has_gone(step, stop):
        case Sign.NO_WORK:
            stop.had_no_effect()
            stop.hold_for(Hold.UNVERIFIED)
        case Sign.NEW_WORK:
            _resumed(step, stop)
        case Sign.NEEDS_USER | Sign.MOVED_ON | Sign.CLEARED | Sign.INTERRUPTED:
            _end(step, stop, sign)


def _begin(step: Step, replacing: Stop | None = None) -> None:
    reading, reset_at = step.reading, signs.reset_on(step.reading)
    first_look = not replacing and step.before.state in (State.UNKNOWN, State.GONE)
    unseen = first_look or (not replacing and step.inbox.after_gap)
    day_guessed = unseen and reset_at is not None and reading.reset_undated
    if reset_at and day_guessed:
        reset_at = _on_the_nearer_day(step, reset_at)
    stop = step.memory.stop = Stop(
        reading.state,
        step.memory.new_incident(),
        step.now,
        reading.evidence,
        reset_at,
        reading.limit_kind,
        day_guessed,
        attempts=_attempts_used(step, reset_at, replacing),
        server_refused=reading.server_refused,
        answer=gist(reading.answer),
    )
    last_output_at = step.observation.last_output_at or step.now
    if (first_look or step.now - last_output_at > DAY) and step.now - (reset_at or last_output_at) > DAY:
        stop.hold_for(Hold.ABANDONED)
    elif stop.kind is State.LIMITED and _capped(step, stop):
        stop.hold_for(Hold.CAPPED)
    _follow_own_wait(step, stop)
    if stop.kind is State.FAILED:
        step.do(Note("error", stop.evidence))
        return
    step.do(Note("limit", stop.evidence, reset_at=reset_at))
    came_straight_back = stop.attempts and not replacing
    if stop.hold is Hold.CAPPED or not (stop.hold is Hold.ABANDONED or came_straight_back):
        step.do(_limit_alert(step, stop))


def _on_the_nearer_day(step: Step, reset_at: float) -> float:
    """A redraw makes an old banner look new, and its bare time of day look like tomorrow's.

    If we guess too early, one `continue` bounces and brings a fresh banner. If too late, a day is lost.
    """
    day_before = reset_at - DAY
    possible = (step.observation.conversation_since or 0) < day_before
    return day_before if possible and step.now - day_before < reset_at - step.now else reset_at


def _attempts_used(step: Step, reset_at: float | None, replacing: Stop | None) -> int:
    """A stop that returns after a little work must run out of attempts too. A new window starts afresh."""
    if replacing:
        return 0 if replacing.probing or (reset_at or 0) > step.now + HOUR else replacing.attempts
    resumes = step.memory.resumes
    came_back = step.reading.state is resumes.kind and step.now - (resumes.at or 0) < _CAME_STRAIGHT_BACK
    return resumes.attempts if came_back and (reset_at or 0) <= step.now else 0


def _capped(step: Step, stop: Stop) -> bool:
    cap, resume_at = step.settings.max_per_day, max(stop.seen_at, stop.reset_at or 0)
    return cap is not None and len(step.memory.resumes.limits_in_the_day_before(resume_at)) >= cap


def _limit_alert(step: Step, stop: Stop) -> Alert:
    held = resuming.held_because(step.memory, stop) or resuming.never_because(step)
    lines = [step.reading.note, step.tasks, held and phrase("limit.not_resumed", reason=held)]
    if in_turn := resuming.waits_in_its_turn(step):
        lines = [step.reading.note, step.tasks, resuming.own_wait_warning(step)]
    elif stop.reset_at is None:
        lines.append(phrase("limit.no_reset") if held else phrase("limit.probing"))
    elif stop.own_wait is OwnWait.ARMED:
        lines.append(resuming.own_wait_warning(step) if held else phrase("limit.own_wait_first"))
    return Alert(
        Event.LIMIT,
        phrase("limit"),
        joined("\n", *lines),
        stop.evidence,
        incident=stop.incident,
        choices=(Choice.SCREEN,) if in_turn else resuming.CHOICES,
        reset_at=stop.reset_at,
        due_at=None if held or in_turn else resuming.due_at(step, stop),
        silent=step.attended(),
    )


def _resumed(step: Step, stop: Stop) -> None:
    waited = step.now - stop.seen_at
    by_us = stop.verifying or (step.keystroke is not None and step.keystroke.resumes)
    by_itself = signs.own_wait_is_up(step, stop)
    how = phrase("resumed.by_us") if by_us else phrase("resumed.by_itself") if by_itself else phrase("resumed.by_hand")
    step.memory.resumes.worked(stop, step.now, automatic=by_us or by_itself)
    _drop(step, stop, Sign.NEW_WORK)
    step.do(Note("resumed", how, waited))
    if stop.kind is State.LIMITED or stop.attempts or stop.hold:
        headline, detail = phrase(f"resumed_after.{stop.kind}"), phrase("resumed.detail", waited=waited, how=how)
        quote = stop.evidence if stop.kind is State.FAILED else ""
        step.do(Alert(Event.RESUMED, headline, detail, quote, silent=step.attended()))


def _end(step: Step, stop: Stop, sign: Sign) -> None:
    because = phrase(f"ended.{sign}")
    _drop(step, stop, sign)
    step.do(Note("ended", because, step.now - stop.seen_at))
    if sign is not Sign.NEEDS_USER:  # which has an alert of its own, and leaves the turn to be finished
        turns.cut_short(step)
        detail = phrase("sentence", clause=because)
        step.do(Alert(Event.HELD, phrase(f"ended_after.{stop.kind}"), detail, silent=True))


def _drop(step: Step, stop: Stop, sign: Sign) -> None:
    step.memory.stop = None
    if sign is not Sign.NEEDS_USER:
        step.memory.resumes.left_behind(step.now)
    keystrokes.forget_failures(step)
    step.do(Resolve(stop.incident, phrase(f"ended.{sign}")))
