"""One owner's messages, in their order, with the parts of a long text put together again."""

import asyncio
import time
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from notifiers.text import utf16_units
from watcher.common.times import MINUTE
from watcher.frontends.telegram.incoming import Incoming, IncomingText, split_command

FRESH_FOR = 2 * MINUTE
_MESSAGE_LIMIT = 4096
_TRIMMED = 16  # room for the white space that a client drops at a cut
_NEXT_PART_WITHIN = 3


@dataclass(frozen=True)
class CompleteInput:
    """A press or a whole text, with the messages that it came in."""

    incoming: Incoming
    parts: list[Incoming]


@dataclass(frozen=True)
class LateInput:
    """Texts and presses that came too late to act on."""

    parts: list[Incoming]


class MessageQueue:
    def __init__(self, commands: Collection[str]) -> None:
        self._commands = commands
        self._waiting: deque[Incoming] = deque()
        self._arrived = asyncio.Event()

    def add(self, incoming: Incoming) -> None:
        self._waiting.append(incoming)
        self._arrived.set()

    async def take(self) -> CompleteInput | LateInput:
        await self._wait(None)
        late = []
        while self._waiting and time.time() - self._waiting[0].at > FRESH_FOR:
            late.append(self._waiting.popleft())
        if late:
            # A long text is late as a whole: its tail alone would be another prompt.
            while isinstance(last := late[-1], IncomingText) and (part := await self._part_after(last)):
                late.append(part)
            return LateInput(late)
        first = self._waiting.popleft()
        if not isinstance(first, IncomingText) or first.refusal:
            return CompleteInput(first, [first])
        parts, text = [first], first.text
        while part := await self._part_after(parts[-1]):
            text += _separator(parts[-1].text, part.text) + part.text
            parts.append(part)
        return CompleteInput(replace(first, text=text), [*parts])

    def take_out_of_turn(self, commands: Collection[str]) -> CompleteInput | None:
        """The first of these commands that waits, and is neither late nor the start of a long text."""
        for each in self._waiting:
            if (
                isinstance(each, IncomingText)
                and split_command(each.text)[0].lower() in commands
                and not _may_go_on(each)
                and time.time() - each.at <= FRESH_FOR
            ):
                self._waiting.remove(each)
                return CompleteInput(each, [each])
        return None

    async def rest_until(self, task: asyncio.Task[None]) -> None:
        """Until it has ended, or something arrives."""
        self._arrived.clear()
        task.add_done_callback(lambda _: self._arrived.set())
        await self._arrived.wait()

    async def _part_after(self, last: IncomingText) -> IncomingText | None:
        if not _may_go_on(last):
            return None
        await self._wait(_NEXT_PART_WITHIN)
        following = self._waiting[0] if self._waiting else None
        if not isinstance(following, IncomingText) or not self._continues(last, following):
            return None
        self._waiting.popleft()
        return following

    def _continues(self, last: IncomingText, following: IncomingText) -> bool:
        return (
            not following.refusal
            and following.topic == last.topic
            and following.replied_to in (None, last.replied_to)
            and following.at - last.at <= _NEXT_PART_WITHIN + 1
            and _size(last.text) + _size(following.text) > _MESSAGE_LIMIT - 2 * _TRIMMED
            and split_command(following.text)[0].lower() not in self._commands
        )

    async def _wait(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self._waiting:
                    self._arrived.clear()
                    await self._arrived.wait()


def _may_go_on(message: IncomingText) -> bool:
    """Some clients cut at the limit, and some at a line or a word in the second half."""
    return _size(message.text) >= _MESSAGE_LIMIT // 2 - _TRIMMED


def _size(text: str) -> int:
    return utf16_units(text.encode(errors="replace").decode())


def _separator(before: str, after: str) -> str:
    """A part that is not full was cut at white space, which Telegram then dropped."""
    # One short of the limit, if the cut would have fallen inside an emoji.
    full = _size(before) >= _MESSAGE_LIMIT - (_size(after[0]) - 1)
    return "" if full or before[-1].isspace() or after[0].isspace() else "\n"
