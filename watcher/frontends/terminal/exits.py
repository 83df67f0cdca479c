"""Every way out of the UI: quitting, jumping to a pane, running `init`, and a signal."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from watcher.common.phrases import Text, joined, phrase
from watcher.frontends.terminal.agents_tab import JUMP
from watcher.frontends.terminal.leaving import REST, Departure
from watcher.frontends.terminal.text import QUIET, WARNING
from watcher.frontends.terminal.view import Shell, View
from watcher.operations.agents import AgentStatus
from watcher.wording import WordedError

QUIT = "q ctrl+c ctrl+q"


@dataclass(frozen=True)
class Ending:
    """The keyboard is at rest. If there is something to do with the terminal, the UI opens again after it."""

    init: bool = False
    attach: tuple[str, ...] = ()


class Exits:
    def __init__(
        self,
        shell: Shell,
        views: Mapping[str, View],
        save: Callable[[], Awaitable[None]],
        close: Callable[[Ending | None], None],
    ) -> None:
        self._shell, self._views, self._save, self._close = shell, views, save, close
        self.departure: Departure | None = None
        """While there is one, all input is for it to swallow."""
        self._refused: Sequence[str] = ()
        """The keys of a departure that has just been refused. Pressed next, they insist."""
        self._clicks = deque([0.0, 0.0], maxlen=2)
        self._closed = False

    def note_click(self) -> None:
        self._clicks.append(time.monotonic())

    def forget_refusal(self) -> None:
        self._refused = ()

    def quit(self) -> None:
        self._leave(QUIT.split(), phrase("terminal.closing"), partial(self._end, Ending()))

    def run_init(self) -> None:
        self._leave(["i"], "", partial(self._end, Ending(init=True)))

    def jump(self, agent: AgentStatus) -> None:
        async def go() -> None:
            from watcher.operations import jumping

            if in_popup:
                self._check_nothing_is_lost()
            done = await asyncio.to_thread(jumping.jump, agent)
            self._shell.tell(done.said)
            if done.attach or (done.moved and in_popup):
                await self._end(Ending(attach=done.attach))

        in_popup = "TMUX" in os.environ and ("PANESITTER_CLIENT" in os.environ or "TMUX_PANE" not in os.environ)
        self._leave([JUMP], phrase("terminal.jumping", name=agent.name), go)

    async def end_on_signal(self) -> None:
        await self._try_to_save()
        self._close(None)

    def _leave(self, keys: Sequence[str], waiting: Text, then: Callable[[], Awaitable[None]]) -> None:
        """Nothing moves or closes while a key is held, or while more keys follow."""

        async def depart() -> None:
            try:
                await departure.rest()
                if departure.called_off:
                    self._shell.tell(phrase("terminal.stayed"), WARNING)
                else:
                    await then()
            finally:
                self.departure = departure if self._closed else None

        if not self.departure:
            departure = self.departure = Departure(keys, insists=keys == self._refused)
            # A click acts a moment after it is taken, so the second of two may have come already.
            departure.called_off = time.monotonic() - self._clicks[0] < REST
            self._shell.tell(waiting, QUIET)
            self._shell.attempt(depart)

    def _check_nothing_is_lost(self) -> None:
        assert self.departure
        losses = [loss for view in self._views.values() if (loss := view.lost_by_closing())]
        if losses and not self.departure.insists:
            self._refused = self.departure.keys
            raise WordedError(joined(" ", *losses, phrase("terminal.leave_anyway", key=self._refused[0])))

    async def _end(self, ending: Ending) -> None:
        self._check_nothing_is_lost()
        await self._try_to_save()
        assert self.departure
        await self.departure.rest()
        self._closed = True
        self._close(ending)

    async def _try_to_save(self) -> None:
        with suppress(Exception):  # a state that cannot be written must not trap the user here
            await self._save()
