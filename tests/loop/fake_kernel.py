"""The wakers of a made-up machine. With `wakers` unset they are missing, as on macOS."""

import asyncio


class FakeKernel:
    """Also stands for the tmux server's activity."""

    def __init__(self, host):
        self.wakers = True
        self.unwatchable = set()
        self.passive_watches = True
        self._host, self._at_rest = host, None
        self._watches = []

    def file_watch(self, wake=True):
        self._watches.append(watch := FakeFileWatch(self, wake))
        return watch

    def change(self, path):
        self._at_rest = None
        for watch in self._watches:
            watch.change(path)

    def has_stirred(self):
        return not self.wakers or self._server() != self._at_rest

    def about_to_call(self):
        self._at_rest = None

    async def found_nothing(self, pid):
        self._at_rest = self._server()

    def _server(self):
        return self._host.server, self._host.fault, [agent.pane for agent in self._host.agents.values()]


class FakeFileWatch:
    def __init__(self, kernel, wake):
        self._kernel, self._wake = kernel, wake
        self._callbacks, self._fired, self._loop = {}, [], None

    def on_change(self, path, callback):
        self._loop = asyncio.get_running_loop()
        available = self._kernel.wakers and (self._wake or self._kernel.passive_watches)
        if watchable := available and path not in self._kernel.unwatchable:
            self._callbacks[path] = callback
        return watchable

    on_new_or_gone = on_change

    def change(self, path):
        if path in self._callbacks:
            self._fired.append(self._callbacks.pop(path))
            if self._wake:
                self._loop.call_soon(self.collect)

    def collect(self):
        while self._fired:
            self._fired.pop(0)()

    def close(self):
        self._callbacks, self._fired = {}, []
