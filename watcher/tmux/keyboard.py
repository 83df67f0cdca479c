"""The only code that writes to a pane. It has three moves: submit, take back and escape.

Each write rests on a fresh look, and tmux makes it only if the pane is still as it was at that look. Keys go as pastes,
which `synchronize-panes` does not copy to other panes.
"""

import asyncio
import secrets
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import structlog

from detectors import Blocker, Detector, Escape, Reading
from detectors.screen import Screen
from watcher.common.readings import read_screen, shows_only
from watcher.common.tasks import monotonic
from watcher.policy.actions import Press
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.policy.prompts import as_pasted, is_provably_ours, may_fold, times_echoed
from watcher.tmux import guard, receipts, versions
from watcher.tmux.client import Tmux, TmuxError
from watcher.tmux.receipts import Wrote

log = structlog.get_logger(__name__)

_ENTER, _ESCAPE = "\r", "\x1b"
_CLEAR_ROWS = "\x15" * 8  # ctrl+u, which unlike Backspace clears in vim mode too
_JOIN = "\x7f\x15"  # in Gemini, only Backspace takes a line end
_BEFORE_ENTER = 0.3  # sooner than this, agents take Enter as part of the paste
_PATIENCE = 3
_GLANCE = 0.1
_QUICK_GLANCE = 0.02
_BLINK = 1.5  # too short for a person to clear the box and paste something else
_ROUND = 0.7
_MOST_ROUNDS = 15
_GUARD_LASTS = 2
_NO_PIN = guard.Pin()
_NOT_TAKEN = (Blocker.DRAFT, Blocker.MAYBE_DRAFT, Blocker.UNREADABLE)


@dataclass(frozen=True)
class Target:
    server: str
    pane_id: str
    pane_pid: int
    detector: Detector
    agent_in_front: Callable[[], bool]
    history: int = 0
    """Lines of history that the reading needs."""


@dataclass(frozen=True)
class _Look:
    """A screen, and what the guard's formats read in the same instant."""

    capture: str
    reading: Reading
    probes: dict[str, str]
    dialog_drawn: bool
    version: str


class Keyboard:
    def __init__(self, tmux: Tmux, target: Target) -> None:
        self.paste_number: int | None = None
        """The number of the chip that our last paste was seen to become."""
        self._tmux = tmux
        self._target = target
        self._move_id = ""
        self._may_have_written = False
        self._echoes_before = 0
        self._looked_at = self._longest_gap = 0.0

    async def press(self, press: Press) -> Outcome | None:
        """None if tmux stopped answering in the middle. The pane's receipt then tells how far the move got."""
        moves = {Move.SUBMIT: self._submit, Move.TAKE_BACK: self._take_back, Move.ESCAPE: self._escape}
        self._move_id, self._may_have_written, self.paste_number = press.move_id, False, None
        try:
            return await moves[press.move](press)
        except TmuxError:
            return None if self._may_have_written else Outcome.REFUSED

    async def _submit(self, press: Press) -> Outcome:
        text = as_pasted(press.text)
        look = await self._pinned(await self._look())
        if not (look and look.reading.can_type and not look.dialog_drawn and _same_scene(look.reading, press.seen)):
            return Outcome.REFUSED
        self._echoes_before = times_echoed(look.capture, look.reading, text)
        self._longest_gap = 0
        if not await self._write(look, text, Wrote.TEXT):
            return Outcome.REFUSED
        enter_at = monotonic() + _BEFORE_ENTER
        if may_fold(text):
            await self._witness_chip(text, enter_at)
        await asyncio.sleep(enter_at - monotonic())
        look = await self._look_at_our_text(text)
        if not (look and await self._is_our_paste(look, text) and await self._write(look, _ENTER)):
            return Outcome.STRANDED
        # There is no second Enter, whatever follows.
        taken = await self._wait_for(lambda look: look.reading.blocker not in _NOT_TAKEN)
        return Outcome.DONE if taken else Outcome.UNSURE

    async def _witness_chip(self, text: str, deadline: float) -> None:
        """At once, and even in copy mode: only the number that a chip first showed can prove later that it is ours."""
        while monotonic() < deadline and (look := await self._look(to_write=False)):
            if self._shows_only(text, look):
                await self._is_our_paste(look, text)
                return
            await asyncio.sleep(_QUICK_GLANCE)

    async def _is_our_paste(self, look: _Look, text: str) -> bool:
        """A chip hides its text, so a new one is ours only if we have had our eyes on the box since the paste."""
        if times_echoed(look.capture, look.reading, text) > self._echoes_before:
            return False
        if self.paste_number is not None or self._longest_gap > _BLINK:
            return is_provably_ours(look.reading, text, self.paste_number)
        if look.reading.paste_number is not None:
            self.paste_number = look.reading.paste_number
            await self._tmux.run(self._receipt(Wrote.TEXT))
        return True

    async def _take_back(self, press: Press) -> Outcome:
        """Row by row, with a fresh look each time: agents take a long run of keys for a paste, and drop it."""
        text = as_pasted(press.text)
        look = await self._look_at_our_text(text)
        ours = look and is_provably_ours(look.reading, text, press.paste_number)
        if not (look and ours and await self._write(look, _CLEAR_ROWS)):
            return Outcome.REFUSED
        for _ in range(_MOST_ROUNDS):
            changed = await self._wait_for(partial(_draft_differs, look.reading.draft), _ROUND)
            look = await self._pinned(changed or await self._look())
            if look and look.reading.can_type:
                return Outcome.DONE
            if not (look and _holds_part_of(look, text) and await self._write(look, _CLEAR_ROWS if changed else _JOIN)):
                break
        return Outcome.UNSURE

    async def _escape(self, press: Press) -> Outcome:
        interrupting = press.seen.escape is Escape.INTERRUPTS
        look = await (self._look(cursor=False) if interrupting else self._pinned(await self._look()))
        if not look or look.reading.escape is Escape.UNSAFE or look.reading.escape is not press.seen.escape:
            return Outcome.REFUSED
        if not (interrupting or _same_scene(look.reading, press.seen)) or not await self._write(look, _ESCAPE):
            return Outcome.REFUSED
        before = look.reading
        closed = await self._wait_for(
            lambda look: (
                look.reading.escape is not before.escape or not (interrupting or _same_scene(look.reading, before))
            )
        )
        return Outcome.DONE if closed else Outcome.UNSURE

    def _shows_only(self, text: str, look: _Look) -> bool:
        return shows_only(self._target.detector, look.capture, text)

    async def _look_at_our_text(self, text: str) -> _Look | None:
        """A pinned look at a box that holds just `text`; None if there is no such look to have."""
        look = await self._pinned(await self._wait_for(partial(self._shows_only, text)))
        return look if look and not look.dialog_drawn and self._shows_only(text, look) else None

    async def _wait_for(self, wanted: Callable[[_Look], bool], patience: float = _PATIENCE) -> _Look | None:
        deadline = monotonic() + patience
        while (look := await self._look()) and not wanted(look):
            if monotonic() > deadline:
                return None
            await asyncio.sleep(_GLANCE)
        return look

    async def _pinned(self, first: _Look | None) -> _Look | None:
        """Another look, whose guard also tests the box's row. With no box, it tests the last row."""
        if first is None:
            return None
        pin = _pin_for(first)
        look = await self._look(pin)
        if look is None or _pin_for(look) != pin:
            return None
        if all(look.probes[anchor] == "0" for anchor in pin.anchors):
            log.warning("tmux cannot find the row to guard, so nothing is sent", pane=self._target.pane_id)
            return None
        return look

    async def _look(self, pin: guard.Pin = _NO_PIN, *, cursor: bool = True, to_write: bool = True) -> _Look | None:
        """None unless this is still the same pane with the same agent in front, and, `to_write`, it takes input."""
        target, pattern = self._target, self._target.detector.dialog_pattern
        formats = [guard.IDENTITY, guard.first_row_matching(pattern), receipts.FENCE, *pin.anchors, *pin.others]
        formats += [guard.CURSOR] if cursor else []
        asked = " ".join([*formats, guard.is_usable(pattern), "#{version}"])
        result = await self._tmux.run(
            ["capture-pane", "-p", "-e", "-S", f"-{target.history}", "-t", target.pane_id],
            ["display-message", "-p", "-t", target.pane_id, asked.replace("%", "%%")],
        )
        capture, _, values = result.output.removesuffix("\n").rpartition("\n")
        if result.error or values.count(" ") != len(formats) + 1:
            return None
        *seen, usable, version = values.split(" ")
        now = monotonic()
        self._looked_at, self._longest_gap = now, max(self._longest_gap, now - self._looked_at)
        if not guard.is_pane(seen[0], target.server, target.pane_id, target.pane_pid, writable=to_write):
            return None
        if not all(value.replace("/", "").isdecimal() for value in seen[1:]) or not target.agent_in_front():
            return None
        if usable != "1":
            log.warning(
                "tmux cannot use this detector's dialog_pattern, so nothing is sent", agent=target.detector.name
            )
            return None
        reading = read_screen(target.detector, capture + "\n", time.time())
        return _Look(capture + "\n", reading, dict(zip(formats, seen, strict=True)), seen[1] != "0", version)

    async def _write(self, look: _Look, data: str, wrote: Wrote = Wrote.KEY) -> bool:
        pane, buffer = self._target.pane_id, f"panesitter-{secrets.token_hex(6)}"
        deadline = int(time.time()) + _GUARD_LASTS
        condition = guard.condition("/".join(look.probes), "/".join(look.probes.values()), deadline)
        flags = "-dr" + "p" * (wrote is Wrote.TEXT) + "S" * versions.escapes_pastes(look.version)
        # Pasting into a dead pane crashes tmux before 3.6, so the paste is only ever inside the guard.
        paste = f"paste-buffer {flags} -b {buffer} -t {pane} ; {shlex.join(self._receipt(wrote))}"
        self._may_have_written = True
        output = await self._tmux.output(
            ["load-buffer", "-b", buffer, "-"],
            [
                "if-shell",
                "-F",
                "-t",
                pane,
                condition,
                f"{paste} ; display-message -p sent",
                f"delete-buffer -b {buffer}",
            ],
            stdin=data,
        )
        return output.strip() == "sent"

    def _receipt(self, wrote: Wrote) -> list[str]:
        return receipts.record(self._target.pane_id, self._move_id, wrote, self.paste_number)


def _pin_for(look: _Look) -> guard.Pin:
    rows, box_row = ["", "", *Screen(look.capture).rows], look.reading.box_row.rstrip(" ")
    row = box_row or rows[-1]
    above = next((rows[index - 1] for index in reversed(range(1, len(rows))) if rows[index] == row), "")
    return guard.pin(row, above)


def _draft_differs(draft: str, look: _Look) -> bool:
    return look.reading.draft != draft or look.reading.can_type


def _holds_part_of(look: _Look, text: str) -> bool:
    draft = "".join(look.reading.draft.split())
    only_a_draft = look.reading.blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT) and not look.dialog_drawn
    return only_a_draft and bool(draft) and draft in "".join(text.split())


def _same_scene(fresh: Reading, seen: Reading) -> bool:
    same_words = fresh.evidence.split() == seen.evidence.split()
    return (
        fresh.state is seen.state and same_words and fresh.own_wait is seen.own_wait and fresh.box_row == seen.box_row
    )
