"""From an agent's layout and its table of rules to a reading."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from detectors.base import Detector
from detectors.layout import Layout
from detectors.reading import Blocker, Escape, Newest, Reading, State
from detectors.resets import is_undated, read_limit_kind, read_reset
from detectors.rules import BuiltIn, Region, first_match
from detectors.screen import Screen
from detectors.stop_rules import is_server_refusal
from detectors.text import squeeze

_UNKNOWN_STOP = BuiltIn("unknown-stop", State.NEEDS_INPUT, "")
_UNKNOWN_DIALOG = BuiltIn("dialog", State.NEEDS_INPUT, "", Region.DIALOG)


def with_reset(reading: Reading, now: datetime, *texts: str, dates_other_days: bool = False) -> Reading:
    """Add the kind of limit that the first text names, and the first reset that any of them states."""
    kind = read_limit_kind(texts[0])
    for text in texts:
        if reset := read_reset(text, now, kind, dates_other_days=dates_other_days):
            return replace(
                reading, limit_kind=kind, reset_at=reset, reset_undated=is_undated(text) and not dates_other_days
            )
    return replace(reading, limit_kind=kind, reset_at=None)


class LayoutDetector(Detector):
    """A detector that splits the screen into regions, and reads each rule against its own."""

    rules: Sequence[BuiltIn] = ()

    @abstractmethod
    def lay_out(self, screen: Screen) -> Layout: ...

    def is_chip_for(self, typed: str, text: str) -> bool:
        """Whether `typed` is the one chip that the agent shows in place of this pasted text."""
        return False

    def paste_number(self, typed: str) -> int | None:
        return None

    def shows_only(self, layout: Layout, text: str) -> bool:
        typed = layout.box.typed if layout.box else ""
        return bool(typed) and (squeeze(typed) == squeeze(text) or self.is_chip_for(" ".join(typed.split()), text))

    def holds_only(self, capture: str, text: str) -> bool:
        layout = self.lay_out(Screen(capture))
        blocker = self._blocker(layout, working=bool(self._working_rule(layout)))
        return blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT) and self.shows_only(layout, text)

    def read(self, capture: str, now: datetime) -> Reading:
        return self.read_layout(self.lay_out(Screen(capture)), now)

    def read_layout(self, layout: Layout, now: datetime) -> Reading:
        working = None if layout.dialog else self._working_rule(layout)
        reading = Reading(
            State.IDLE,
            "input-box",
            blocker=self._blocker(layout, working=bool(working)),
            newest=layout.turn.newest,
            to_recall=layout.to_recall,
            scrolled=layout.scrolled,
            answer=layout.turn.answer,
            progress=layout.turn.progress,
            note=layout.note,
            own_queue=layout.own_queue,
            earlier_stop=layout.earlier_stop,
            planning=layout.planning,
            box_row=layout.box.row if layout.box else "",
            draft=layout.box.typed.removeprefix("…") if layout.box else "",
            paste_number=self.paste_number(layout.box.typed) if layout.box else None,
        )
        if layout.dialog:
            return self._read_dialog(reading, layout, now)
        if layout.box is None or layout.obstacle is Blocker.UNREADABLE:
            return replace(reading, state=State.UNKNOWN, rule="no-input-box")
        if working:
            escape = Escape.UNSAFE if layout.obstacle or self.needs_two_escapes else Escape.INTERRUPTS
            return replace(reading, state=State.WORKING, rule=working.name, escape=escape, retrying=working.retrying)
        if stopped := self._read_stop(reading, layout, now):
            return stopped
        if layout.background_agent:
            return replace(reading, state=State.WORKING, rule="background-agent")
        return reading

    def _working_rule(self, layout: Layout) -> BuiltIn | None:
        rules = (rule for rule in self.rules if rule.state is State.WORKING)
        by_shape = BuiltIn(layout.busy, State.WORKING, "") if layout.busy else None
        return first_match(rules, Region.STATUS, layout.status) or by_shape

    def _blocker(self, layout: Layout, *, working: bool) -> Blocker | None:
        if layout.dialog:
            return Blocker.DIALOG
        if layout.obstacle or layout.box is None:
            return layout.obstacle or Blocker.UNREADABLE
        if working:
            return Blocker.BUSY
        return Blocker.BACKGROUND_AGENT if layout.background_agent else layout.box.blocker

    def _read_stop(self, reading: Reading, layout: Layout, now: datetime) -> Reading | None:
        stop = layout.turn.stop
        stop_rules = [rule for rule in self.rules if rule.state is not State.WORKING]
        by_status = first_match(stop_rules, Region.STATUS, layout.status)
        rule = first_match(stop_rules, Region.MESSAGE, stop) or by_status or (_UNKNOWN_STOP if stop else None)
        if rule is None:
            return None
        status = by_status.matched_line(layout.status) if by_status else ""
        if by_status and by_status.state is State.LIMITED and rule.state is not State.LIMITED:
            rule = by_status  # the agent is waiting for a reset, whatever words it stopped with
        reading = replace(reading, state=rule.state, rule=rule.name, evidence=stop or status)
        if rule.state is not State.LIMITED:
            return replace(reading, server_refused=is_server_refusal(rule, stop))
        return self._limited(reading, layout, now, stop, status, layout.turn.notice)

    def _limited(self, reading: Reading, layout: Layout, now: datetime, *texts: str) -> Reading:
        reading = replace(reading, own_wait=layout.own_wait)
        return with_reset(reading, now, *texts, dates_other_days=self.dates_other_days)

    def _read_dialog(self, reading: Reading, layout: Layout, now: datetime) -> Reading:
        rule = first_match(self.rules, Region.DIALOG, layout.dialog) or _UNKNOWN_DIALOG
        blocker, escape = rule.blocker, rule.escape
        if layout.box is not None:
            escape = Escape.UNSAFE  # the box has the keys
        elif layout.obstacle is Blocker.UNREADABLE and escape is Escape.CLOSES:
            escape = Escape.UNSAFE  # nothing could be typed behind it
        reading = replace(reading, blocker=blocker, escape=escape, permission=rule.permission)

        if rule.state is State.LIMITED:
            evidence = layout.turn.stop or layout.question
            reading = replace(reading, state=rule.state, rule=rule.name, evidence=evidence, newest=Newest.STOP)
            return self._limited(reading, layout, now, evidence, layout.dialog)
        if rule.blocker is Blocker.PANEL:
            title = layout.question.partition("\n")[0]
            covered = replace(reading, state=rule.state, rule=rule.name, evidence=title, newest=Newest.HIDDEN)
            return self._read_stop(reading, layout, now) or covered
        if rule is _UNKNOWN_DIALOG:
            reading = replace(reading, newest=Newest.HIDDEN, answer="")  # it may cover the end of the conversation
        if rule.escape is Escape.DECLINES and reading.newest is Newest.PROMPT:
            reading = replace(reading, newest=Newest.OUTPUT)  # the dialog itself is the model's tool call
        return replace(reading, state=rule.state, rule=rule.name, evidence=layout.question)
