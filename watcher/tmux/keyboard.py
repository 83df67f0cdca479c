"""The only code that writes to a pane. It has three moves: submit, take back and escape.

Each write follows a fresh snapshot of the pane, and tmux makes it only if the pane still matches. Keys go as pastes,
which `synchronize-panes` does not copy to other panes.
"""

import asyncio
import re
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
_JOIN_ROWS = "\x7f\x15"  # in Gemini, only Backspace takes a line end
_CLEAR_AHEAD = "\x0b"  # ctrl+k
# Some agents take this paste for the key that picks an option. With the space that `as_pasted` adds, it is text.
_LONE_DIGIT = re.compile(r"[\r\n]*\d[\r\n]*")
_ENTER_DELAY = 0.3  # sooner than this, agents take Enter as part of the paste
_TIMEOUT = 3
_POLL_INTERVAL = 0.1
_CHIP_POLL_INTERVAL = 0.02
_MAX_GAP = 1.5  # between snapshots; too short for a person to clear the box and paste something else
_CLEAR_TIMEOUT = 0.7
_MAX_CLEARS = 15
_GUARD_LIFETIME = 2
_NO_PIN = guard.Pin()
_NOT_SUBMITTED = (Blocker.DRAFT, Blocker.MAYBE_DRAFT, Blocker.UNREADABLE)


@dataclass(frozen=True)
class Target:
    server: str
    pane_id: str
    pane_pid: int
    detector: Detector
    agent_in_front: Callable[[], bool]
    history: int = 0
    """Lines of history that the reading needs."""
    records_allow_submit: Callable[[], bool] = lambda: True
    """Claude Code writes down that it waits for a person up to half a second before it draws the dialog."""


@dataclass(frozen=True)
class _Snapshot:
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
        self._last_snapshot_at = self._longest_gap = 0.0

    async def press(self, press: Press) -> Outcome | None:
        """None if tmux stopped answering in the middle. The pane's receipt then tells how far the move got."""
        moves = {Move.SUBMIT: self._submit, Move.TAKE_BACK: self._take_back, Move.ESCAPE: self._escape}
        self._move_id, self._may_have_written, self.paste_number = press.move_id, False, None
        try:
            return await moves[press.move](press)
        except TmuxError:
            return None if self._may_have_written else Outcome.REFUSED

    async def _submit(self, press: Press) -> Outcome:
        text, unfit_start = as_pasted(press.text), self._target.detector.unfit_start
        if unfit_start and re.match(unfit_start, press.text):
            return Outcome.REFUSED
        snapshot = await self._pinned(await self._snapshot())
        if not (
            snapshot
            and snapshot.reading.can_type
            and not snapshot.dialog_drawn
            and _same_screen(snapshot.reading, press.seen)
            and self._target.records_allow_submit()
        ):
            return Outcome.REFUSED
        self._echoes_before = times_echoed(snapshot.capture, snapshot.reading, text)
        self._longest_gap = 0
        if not await self._write(snapshot, text, Wrote.TEXT):
            return Outcome.REFUSED
        enter_at = monotonic() + _ENTER_DELAY
        if may_fold(text):
            await self._record_chip(text, enter_at)
        await asyncio.sleep(enter_at - monotonic())
        snapshot = await self._wait_for_text(text)
        ready = snapshot and await self._is_our_paste(snapshot, text) and self._target.records_allow_submit()
        if not (snapshot and ready and await self._write(snapshot, _ENTER)):
            return Outcome.STRANDED
        # There is no second Enter, whatever follows.
        submitted = await self._wait_for(lambda snapshot: snapshot.reading.blocker not in _NOT_SUBMITTED)
        return Outcome.DONE if submitted else Outcome.UNSURE

    async def _record_chip(self, text: str, deadline: float) -> None:
        """Record the number of the chip that our paste becomes, even in copy mode. Only that proves it ours later."""
        while monotonic() < deadline and (snapshot := await self._snapshot(writable=False)):
            if self._shows_only(text, snapshot):
                await self._is_our_paste(snapshot, text)
                return
            await asyncio.sleep(_CHIP_POLL_INTERVAL)

    async def _is_our_paste(self, snapshot: _Snapshot, text: str) -> bool:
        """Not if the user has submitted ours already. Also records the number of a new chip.

        A chip hides its text, so a new one is ours only if the snapshots since the paste have had no long gap.
        """
        if times_echoed(snapshot.capture, snapshot.reading, text) > self._echoes_before:
            return False
        if self.paste_number is not None or self._longest_gap > _MAX_GAP:
            return is_provably_ours(snapshot.reading, text, self.paste_number)
        if snapshot.reading.paste_number is not None:
            self.paste_number = snapshot.reading.paste_number
            await self._tmux.run(self._receipt(Wrote.TEXT))
        return True

    async def _take_back(self, press: Press) -> Outcome:
        """A few rows at a time, with a snapshot between: agents mistake a long run of keys for a paste, and drop it."""
        text = as_pasted(press.text)
        snapshot = await self._wait_for_text(text)
        ours = snapshot and is_provably_ours(snapshot.reading, text, press.paste_number)
        if not (snapshot and ours and await self._write(snapshot, _CLEAR_ROWS)):
            return Outcome.REFUSED
        if await self._clear_rest(text, snapshot.reading.draft):
            return Outcome.DONE
        # No more keys go, but a slow agent may still be acting on the last ones.
        emptied = await self._wait_for(lambda snapshot: snapshot.reading.can_type, _CLEAR_TIMEOUT)
        return Outcome.DONE if emptied else Outcome.UNSURE

    async def _clear_rest(self, text: str, draft_at_last_keys: str) -> bool:
        """Whether the box was seen empty. It outlasts a redraw, since text that stays would pass for the user's draft.

        A keystroke can look like a redraw. So after one, it goes on only if each row was in the box before.
        """
        if_stuck = _CLEAR_AHEAD if self._target.detector.needs_ctrl_k else _JOIN_ROWS
        known, redrawn = draft_at_last_keys, False
        for _ in range(_MAX_CLEARS):
            await asyncio.sleep(_POLL_INTERVAL)  # Codex draws a frame between one key and the next
            changed = await self._wait_for(partial(_draft_differs, draft_at_last_keys), _CLEAR_TIMEOUT)
            first = changed or await self._snapshot()
            pinned = await self._pinned(first)
            if pinned and pinned.reading.can_type:
                return True
            if not (snapshot := pinned or first) or snapshot.dialog_drawn:
                break
            if snapshot.reading.blocker is Blocker.UNREADABLE:
                redrawn = True
                continue
            draft = snapshot.reading.draft
            if not _holds_part_of(snapshot, text) or (redrawn and not _rows(draft) <= _rows(known)):
                break
            known, redrawn = draft, True
            if pinned and await self._write(pinned, _CLEAR_ROWS if changed else if_stuck):
                draft_at_last_keys, redrawn = draft, False
        return False

    async def _escape(self, press: Press) -> Outcome:
        interrupting = press.seen.escape is Escape.INTERRUPTS
        if interrupting and self._target.detector.needs_two_escapes:
            return Outcome.REFUSED
        snapshot = await (self._snapshot(cursor=False) if interrupting else self._pinned(await self._snapshot()))
        if not snapshot or snapshot.reading.escape is Escape.UNSAFE or snapshot.reading.escape is not press.seen.escape:
            return Outcome.REFUSED
        if not (interrupting or _same_screen(snapshot.reading, press.seen)) or not await self._write(snapshot, _ESCAPE):
            return Outcome.REFUSED
        before = snapshot.reading
        closed = await self._wait_for(
            lambda snapshot: (
                snapshot.reading.escape is not before.escape
                or not (interrupting or _same_screen(snapshot.reading, before))
            )
        )
        return Outcome.DONE if closed else Outcome.UNSURE

    def _shows_only(self, text: str, snapshot: _Snapshot) -> bool:
        return shows_only(self._target.detector, snapshot.capture, text)

    async def _wait_for_text(self, text: str) -> _Snapshot | None:
        """Wait for the box to hold just `text`, and pin its row. None if it does not, or if a dialog shows."""
        snapshot = await self._pinned(await self._wait_for(partial(self._shows_only, text)))
        return snapshot if snapshot and not snapshot.dialog_drawn and self._shows_only(text, snapshot) else None

    async def _wait_for(self, wanted: Callable[[_Snapshot], bool], timeout: float = _TIMEOUT) -> _Snapshot | None:
        deadline = monotonic() + timeout
        while (snapshot := await self._snapshot()) and not wanted(snapshot):
            if monotonic() > deadline:
                return None
            await asyncio.sleep(_POLL_INTERVAL)
        return snapshot

    async def _pinned(self, first: _Snapshot | None) -> _Snapshot | None:
        """A second snapshot, whose guard also tests the box's row, or with no box the last row. None if it changed."""
        if first is None:
            return None
        pin = _pin_for(first)
        snapshot = await self._snapshot(pin)
        if snapshot is None or _pin_for(snapshot) != pin:
            return None
        if all(snapshot.probes[anchor] == "0" for anchor in pin.anchors):
            log.warning("tmux cannot find the row to guard, so nothing is sent", pane=self._target.pane_id)
            return None
        return snapshot

    async def _snapshot(
        self, pin: guard.Pin = _NO_PIN, *, cursor: bool = True, writable: bool = True
    ) -> _Snapshot | None:
        """None unless this is still the same pane with the same agent in front. If `writable`, it must take input."""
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
        self._last_snapshot_at, self._longest_gap = now, max(self._longest_gap, now - self._last_snapshot_at)
        if not guard.is_pane(seen[0], target.server, target.pane_id, target.pane_pid, writable=writable):
            return None
        if not all(value.replace("/", "").isdecimal() for value in seen[1:]) or not target.agent_in_front():
            return None
        if usable != "1":
            log.warning(
                "tmux cannot use this detector's dialog_pattern, so nothing is sent", agent=target.detector.name
            )
            return None
        reading = read_screen(target.detector, capture + "\n", time.time())
        return _Snapshot(capture + "\n", reading, dict(zip(formats, seen, strict=True)), seen[1] != "0", version)

    async def _write(self, snapshot: _Snapshot, data: str, wrote: Wrote = Wrote.KEY) -> bool:
        if _LONE_DIGIT.fullmatch(data):
            return False
        pane, buffer = self._target.pane_id, f"panesitter-{secrets.token_hex(6)}"
        deadline = int(time.time()) + _GUARD_LIFETIME
        condition = guard.condition("/".join(snapshot.probes), "/".join(snapshot.probes.values()), deadline)
        flags = "-dr" + "p" * (wrote is Wrote.TEXT) + "S" * versions.escapes_pastes(snapshot.version)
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


def _pin_for(snapshot: _Snapshot) -> guard.Pin:
    rows, box_row = ["", "", *Screen(snapshot.capture).rows], snapshot.reading.box_row.rstrip(" ")
    row = box_row or rows[-1]
    above = next((rows[index - 1] for index in reversed(range(1, len(rows))) if rows[index] == row), "")
    return guard.pin(row, above)


def _draft_differs(draft: str, snapshot: _Snapshot) -> bool:
    return snapshot.reading.draft != draft or snapshot.reading.can_type


def _holds_part_of(snapshot: _Snapshot, text: str) -> bool:
    draft = "".join(snapshot.reading.draft.split())
    only_a_draft = snapshot.reading.blocker in (Blocker.DRAFT, Blocker.MAYBE_DRAFT) and not snapshot.dialog_drawn
    return only_a_draft and bool(draft) and draft in "".join(text.split())


def _rows(draft: str) -> set[str]:
    return {row.strip() for row in draft.splitlines()} - {""}


def _same_screen(fresh: Reading, seen: Reading) -> bool:
    same_words = fresh.evidence.split() == seen.evidence.split()
    return (
        fresh.state is seen.state and same_words and fresh.own_wait is seen.own_wait and fresh.box_row == seen.box_row
    )
