"""The right to watch a server."""

import fcntl
import threading

from watcher.store.locks import ServerLock


def test_a_lock_that_lingers_after_its_watcher_is_waited_for(home):
    with (home / ".socket.panesitter-lock").open("w") as inherited:
        fcntl.flock(inherited, fcntl.LOCK_EX)
        threading.Timer(0.05, inherited.close).start()
        assert ServerLock(str(home / "socket")).take()
