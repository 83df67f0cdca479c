"""An event loop that skips its waits, for code that touches no real socket, process or thread."""

import asyncio
import selectors


class _SkippingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and none for a time"
        self.now += timeout
        return []


class _VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._skipping = _SkippingSelector()
        super().__init__(self._skipping)

    def time(self):
        return self._skipping.now


def runner():
    """To run several coroutines on one clock, which starts at 0."""
    return asyncio.Runner(loop_factory=_VirtualLoop)


def run(coroutine):
    with runner() as running:
        return running.run(coroutine)
