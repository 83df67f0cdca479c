"""The user's rules, laid over a detector. They can rename a stop or forbid typing, and never allow it."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from detectors.agent import LayoutDetector, with_reset
from detectors.base import Detector
from detectors.layout import Layout
from detectors.reading import Blocker, Escape, LimitKind, Newest, OwnWait, Reading, State
from detectors.rules import Region, Rule, check_pattern
from detectors.screen import Screen
from detectors.text import lines

TIMEOUT_SECONDS = 0.05
_PLUG_IN_ROWS = 8

_BLOCKERS = {
    State.NEEDS_INPUT: Blocker.DIALOG,
    State.WORKING: Blocker.BUSY,
    State.UNKNOWN: Blocker.UNREADABLE,
    State.GONE: Blocker.UNREADABLE,
}


class UserPattern:
    """A case-insensitive regex whose search gives up, with TimeoutError, rather than stall the watcher."""

    def __init__(self, pattern: str) -> None:
        import regex

        check_pattern(pattern)
        self._compiled = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)

    def span(self, text: str) -> tuple[int, int] | None:
        found = self._compiled.search(text, timeout=TIMEOUT_SECONDS)
        return found.span() if found else None


class WithUserRules(Detector):
    def __init__(self, detector: Detector, rules: Sequence[Rule], *, hold_on_timeout: bool = False) -> None:
        """`hold_on_timeout` is for an agent whose dialogs only these rules can see."""
        self.name, self.launch, self.dialog_pattern = detector.name, detector.launch, detector.dialog_pattern
        self.dates_other_days, self.traces = detector.dates_other_days, detector.traces
        self.compact_command, self.needs_two_escapes = detector.compact_command, detector.needs_two_escapes
        self.unfit_start, self.needs_ctrl_k = detector.unfit_start, detector.needs_ctrl_k
        self._detector, self._hold_on_timeout = detector, hold_on_timeout
        self._rules = tuple(rules)
        # Rules that forbid typing come first, so that no other rule can hide them.
        ordered = sorted(rules, key=lambda rule: (rule.state is not State.NEEDS_INPUT, rule.state not in _BLOCKERS))
        self._patterns = [(rule, _compile(rule)) for rule in ordered]

    def extended(self, rules: Sequence[Rule]) -> "WithUserRules":
        return WithUserRules(self._detector, [*self._rules, *rules], hold_on_timeout=self._hold_on_timeout)

    def recalling(self, earlier: frozenset[str]) -> "WithUserRules":
        other = copy.copy(self)
        other._detector = self._detector.recalling(earlier)
        return other

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return self._detector.runs_as(argv, executable)

    def holds_only(self, capture: str, text: str) -> bool:
        if not self._detector.holds_only(capture, text):
            return False
        screen = Screen(capture)
        layout = self._detector.lay_out(screen) if isinstance(self._detector, LayoutDetector) else None
        matches, slow = self._search(layout.region if layout else _plug_in_regions(screen, None))
        on_stop = layout is not None and layout.turn.newest is Newest.STOP
        return not (self._holds(slow) or any(_blocker_of(rule, on_stop=on_stop) for rule, _ in matches))

    def read(self, capture: str, now: datetime) -> Reading:
        screen = Screen(capture)
        if isinstance(self._detector, LayoutDetector):
            layout = self._detector.lay_out(screen)
            reading = self._detector.read_layout(layout, now)
            matches, slow = self._search(layout.region)
        else:
            reading = self._detector.read(capture, now)
            matches, slow = self._search(_plug_in_regions(screen, reading))
        if slow:
            problems = (f'rule "{rule.name}" timed out: simplify its pattern' for rule in slow)
            blocker = reading.blocker or (Blocker.UNREADABLE if self._holds(slow) else None)
            reading = replace(reading, problems=(*reading.problems, *problems), blocker=blocker)
        for rule, evidence in matches:
            if _may_overrule(rule, reading):
                return _overruled(reading, rule, evidence, now, dates_other_days=self.dates_other_days)
        return reading

    def _holds(self, slow: list[Rule]) -> bool:
        return self._hold_on_timeout and any(rule.state in _BLOCKERS for rule in slow)

    def _search(self, region: Callable[[Region], str]) -> tuple[list[tuple[Rule, str]], list[Rule]]:
        """The rules that match, each with its text from the matching line on; and the rules that timed out."""
        matches, slow = [], []
        for rule, pattern in self._patterns:
            text = region(rule.region or Region.MESSAGE)
            try:
                span = pattern.span(text) if text else None
            except TimeoutError:
                slow.append(rule)
                continue
            if span:
                first, last = text.rfind("\n", 0, span[0]) + 1, text.find("\n", span[1])
                keeps_rest = last < 0 or rule.state is State.LIMITED  # the reset may be on the next line
                matches.append((rule, " ".join((text[first:] if keeps_rest else text[first:last]).split())))
        return matches, slow


def _compile(rule: Rule) -> UserPattern:
    try:
        return UserPattern(rule.pattern)
    except ValueError as error:
        raise ValueError(f'rule "{rule.name}": {error}') from None


def _plug_in_regions(screen: Screen, reading: Reading | None) -> Callable[[Region], str]:
    """A plug-in does not say where its regions are, so each is the last few rows."""
    bottom = lines([row for row in screen.rows if row][-_PLUG_IN_ROWS:])
    message = reading.evidence if reading and reading.newest is Newest.STOP else bottom
    regions = {Region.MESSAGE: message, Region.SCREEN: Layout(screen).region(Region.SCREEN)}
    return lambda region: regions.get(region, bottom)


def _blocker_of(rule: Rule, *, on_stop: bool) -> Blocker | None:
    names_the_stop = rule.region is Region.MESSAGE or (on_stop and rule.region is Region.NEWEST)
    return None if rule.state is State.NEEDS_INPUT and names_the_stop else _BLOCKERS.get(rule.state)


def _may_overrule(rule: Rule, reading: Reading) -> bool:
    is_open = reading.blocker in (Blocker.DIALOG, Blocker.LIMIT_MENU, Blocker.PANEL)
    if is_open or reading.permission or reading.state is State.GONE:
        return False
    return rule.state is State.NEEDS_INPUT or reading.state is not State.WORKING


def _overruled(reading: Reading, rule: Rule, evidence: str, now: datetime, *, dates_other_days: bool) -> Reading:
    blocker = _blocker_of(rule, on_stop=reading.newest is Newest.STOP)
    if rule.state is reading.state and (reading.reset_at or rule.state is not State.LIMITED):
        return replace(reading, blocker=reading.blocker or blocker)
    is_stop = blocker is None and rule.state is not State.IDLE
    reading = replace(
        reading,
        state=rule.state,
        rule=rule.name,
        evidence="" if rule.state in (State.IDLE, State.WORKING) else evidence,
        blocker=blocker or reading.blocker,
        escape=Escape.UNSAFE,
        retrying=False,
        server_refused=False,
        reset_at=None,
        limit_kind=LimitKind.OTHER,
        own_wait=reading.own_wait if rule.state is State.LIMITED else OwnWait.NONE,
        newest=Newest.STOP if is_stop else reading.newest,
    )
    if rule.state is not State.LIMITED:
        return reading
    return with_reset(reading, now, evidence, dates_other_days=dates_other_days)
