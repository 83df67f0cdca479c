"""Whether a tmux server has done anything at all, without asking it: an idle one makes no context switch."""

import asyncio
from contextlib import suppress
from functools import lru_cache

import psutil

_FALLS_ASLEEP_WITHIN = (0.002, 0.01)


@lru_cache(maxsize=1)
def _process(pid: int) -> psutil.Process:
    return psutil.Process(pid)


class ServerActivity:
    """Where the count cannot be read or does not move, the server always counts as having stirred."""

    def __init__(self) -> None:
        self._pid = 0
        self._before_our_call: int | None = None
        self._at_rest: int | None = None

    def has_stirred(self) -> bool:
        return self._at_rest is None or self._switches() != self._at_rest

    def about_to_call(self) -> None:
        self._before_our_call, self._at_rest = self._switches(), None

    async def found_nothing(self, pid: int) -> None:
        """Our call woke the server too, so the count to compare with is the one after it has gone back to sleep."""
        same_server, self._pid = pid == self._pid, pid
        for wait in _FALLS_ASLEEP_WITHIN if same_server and self._before_our_call is not None else ():
            await asyncio.sleep(wait)
            with suppress(psutil.Error):
                if _process(pid).status() == psutil.STATUS_SLEEPING:
                    switches = self._switches()
                    self._at_rest = switches if switches != self._before_our_call else None
                    return

    def _switches(self) -> int | None:
        with suppress(psutil.Error, NotImplementedError):
            return sum(_process(self._pid).num_ctx_switches()) if self._pid else None
        return None
