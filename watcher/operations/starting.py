"""Starting a watcher for a user who has no terminal to spare for it, and how to stop one."""

import subprocess
import sys
import threading
import time
from pathlib import Path

from watcher.common.phrases import Text, phrase
from watcher.config.live import LiveConfig
from watcher.context import open_context
from watcher.operations import service
from watcher.store import watchers
from watcher.wording import WordedError


def start_watcher() -> Text:
    """The service, if it is installed. Otherwise a process that outlives this one. Returns once it has looked."""
    if (manager := service.service_manager()).file.exists():
        service.start(manager)
        return phrase("terminal.watcher.service_started")
    LiveConfig().check()
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "watcher", "watch"],
        cwd=Path.home(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    # Until it is waited for, a watcher that has died would still seem to run.
    threading.Thread(target=process.wait, daemon=True).start()
    deadline = time.monotonic() + service.PATIENCE
    with open_context() as context:
        while process.poll() is None and time.monotonic() < deadline:
            if any(beat.pid == process.pid for beat in watchers.heartbeats(context.db).values()):
                return phrase("terminal.watcher.started", pid=process.pid)
            time.sleep(0.1)
    process.terminate()
    raise WordedError(phrase("terminal.watcher.failed"))


def how_to_stop() -> Text:
    """Empty while no watcher runs."""
    with open_context() as context:
        pids = [beat.pid for beat in watchers.heartbeats(context.db).values() if beat.running]
    if not pids:
        return ""
    manager = service.service_manager()
    is_service = manager.file.exists() and manager.state().pid in pids
    command = "panesitter service stop" if is_service else f"kill {' '.join(map(str, pids))}"
    return phrase("terminal.watcher.how_to_stop", command=command)
