"""The only code that writes to a pane. It has three moves: submit, take back and escape.

Each write rests on a fresh look, and tmux makes it only if the pane is still as it was at that look. Keys go as pastes,
which `synchronize-panes` does not copy to other panes.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from detectors import Blocker, Detector, Escape, Reading
from watcher.edges.screens import read_screen, shows_only
from watcher.edges.tmux import guard
from watcher.edges.tmux.client import Tmux, TmuxError
from watcher.policy.actions import Press
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.policy.prompts import as_pasted

_ENTER, _ESCAPE = "\r", "\x1b"
_CLEAR_ROWS = "\x15" * 8  # ctrl+u, which unlike Backspace clears in vim mode too
_JOIN = "\x7f\x15"  # in Gemini, only Backspace takes a line end
_BEFORE_ENTER = 0.3  # sooner than this, agents take Enter as part of the paste
_PATIENCE = 3
_GLANCE = 0.1
_ROUND = 0.7
_MOST_ROUNDS = 15
_GUARD_LASTS = 2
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


class Keyboard:
    def __init__(self, tmux: Tmux, target: Target) -> None:
        self._tmux = tmux
        self._target = target
        self._dialog = guard.first_row_matching(target.detector.dialog_pattern)

    async def press(self, press: Press) -> Outcome:
        moves = {Move.SUBMIT: self._submit, Move.TAKE_BACK: self._take_back, Move.ESCAPE: self._escape}
        try:
            return await moves[press.move](press)
        except TmuxError:
            return Outcome.UNSURE

    async def _submit(self, press: Press) -> Outcome:
        text = as_pasted(press.text)
        look = await self._look(press.seen.box_row)
        if not (look and look.reading.can_type and not look.dialog_drawn and _same_scene(look.reading, press.seen)):
            return Outcome.REFUSED
        if not await self._write(look, text, bracketed=True):
            return Outcome.REFUSED
        await asyncio.sleep(_BEFORE_ENTER)
        look = await self._look_at_our_text(text)
        if not (look and await self._write(look, _ENTER)):
            return Outcome.STRANDED
        # There is no second Enter, whatever follows.
        taken = await self._wait_for(lambda look: look.reading.blocker not in _NOT_TAKEN)
        return Outcome.DONE if taken else Outcome.UNSURE

    async def _take_back(self, press: Press) -> Outcome:
        """Row by row, with a fresh look each time: agents take a long run of keys for a paste, and drop it."""
        text = as_pasted(press.text)
        look = await self._look_at_our_text(text)
        if not (look and await self._write(look, _CLEAR_ROWS)):
            return Outcome.REFUSED
        for _ in range(_MOST_ROUNDS):
            changed = await self._wait_for(partial(_draft_differs, look.reading.draft), _ROUND)
            look = await self._look(changed.reading.box_row if changed else look.reading.box_row)
            if look and look.reading.can_type:
                return Outcome.DONE
            if not (look and _holds_part_of(look, text) and await self._write(look, _CLEAR_ROWS if changed else _JOIN)):
                break
        return Outcome.UNSURE

    async def _escape(self, press: Press) -> Outcome:
        interrupting = press.seen.escape is Escape.INTERRUPTS
        look = await self._look("", cursor=not interrupting)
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

    async def _look_at_our_text(self, text: str) -> _Look | None:
        """A look at a box that holds just `text`, with that box's row pinned; None if there is no such look to have."""
        detector = self._target.detector
        first = await self._wait_for(lambda look: shows_only(detector, look.capture, text))
        look = first and await self._look(first.reading.box_row)
        if first and look and look.reading.box_row == first.reading.box_row and not look.dialog_drawn:
            return look if shows_only(detector, look.capture, text) else None
        return None

    async def _wait_for(self, wanted: Callable[[_Look], bool], patience: float = _PATIENCE) -> _Look | None:
        deadline = time.monotonic() + patience
        while (look := await self._look("")) and not wanted(look):
            if time.monotonic() > deadline:
                return None
            await asyncio.sleep(_GLANCE)
        return look

    async def _look(self, box_row: str, *, cursor: bool = True) -> _Look | None:
        """None unless this is still the same pane, taking input, with the same agent in front."""
        target = self._target
        formats = [guard.IDENTITY, self._dialog, guard.first_row_matching(guard.row_pattern(box_row))]
        formats += [guard.CURSOR] if cursor else []
        result = await self._tmux.run(
            ["capture-pane", "-p", "-e", "-S", f"-{target.history}", "-t", target.pane_id],
            ["display-message", "-p", "-t", target.pane_id, " ".join(formats).replace("%", "%%")],
        )
        capture, _, values = result.output.removesuffix("\n").rpartition("\n")
        seen = values.split(" ")
        if result.error or seen[0] != guard.writable_identity(target.server, target.pane_id, target.pane_pid):
            return None
        if len(seen) != len(formats) or not all(value.replace("/", "").isdecimal() for value in seen[1:]):
            return None
        if not target.agent_in_front():
            return None
        reading = read_screen(target.detector, capture + "\n", time.time())
        return _Look(capture + "\n", reading, dict(zip(formats, seen, strict=True)), seen[1] != "0")

    async def _write(self, look: _Look, data: str, *, bracketed: bool = False) -> bool:
        pane, buffer = self._target.pane_id, f"panesitter-{secrets.token_hex(6)}"
        deadline = int(time.time()) + _GUARD_LASTS
        condition = guard.condition("/".join(look.probes), "/".join(look.probes.values()), deadline)
        # Pasting into a dead pane crashes tmux before 3.6, so the paste is only ever inside the guard.
        paste = f"paste-buffer -d -r {'-p' if bracketed else ''} -b {buffer} -t {pane} ; display-message -p sent"
        output = await self._tmux.output(
            ["load-buffer", "-b", buffer, "-"],
            ["if-shell", "-F", "-t", pane, condition, paste, f"delete-buffer -b {buffer}"],
            stdin=data,
        )
        return output.strip() == "sent"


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
