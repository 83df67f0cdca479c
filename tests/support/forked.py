"""Runs `panesitter` in a process of its own, forked from one that has done the slow imports already."""

import multiprocessing
import os
import sys
import time

from watcher.__main__ import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.support.preloaded"])
# Python reads these only as it starts.
_NEED_A_NEW_INTERPRETER = ("PYTHONPATH", "LC_ALL")


def _run(arguments, environment, folder, stdin, stdout, stderr):
    for number, path in enumerate((stdin, stdout, stderr)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    os.chdir(folder)
    if any(environment.get(name) != os.environ.get(name) for name in _NEED_A_NEW_INTERPRETER):
        os.execve(sys.executable, [sys.executable, "-m", "watcher", *arguments], environment)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv, sys.stdin = ["panesitter", *arguments], os.fdopen(0)
    main()


class Forked:
    """The part of Popen that the tests use. The three streams are paths of files that exist."""

    def __init__(self, arguments, environment, folder, stdin, stdout, stderr):
        streams = map(str, (stdin, stdout, stderr))
        self._process = _FORKS.Process(target=_run, args=([*map(str, arguments)], environment, folder, *streams))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=60):
        self._process.join(timeout)
        assert self.poll() is not None, f"it still runs after {timeout}s"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)
