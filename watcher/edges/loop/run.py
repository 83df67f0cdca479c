"""One watcher's whole life: its lock, its state, its signals."""

import asyncio
import signal
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import structlog

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.edges.alerts.alert import Alert
from watcher.edges.config.setup import Setup
from watcher.edges.loop.companions import Companion
from watcher.edges.loop.watcher import Watcher
from watcher.edges.store import parcels
from watcher.edges.store.database import DamagedStateError, is_damage, open_database, set_aside
from watcher.edges.store.locks import try_lock
from watcher.edges.tmux.client import Tmux
from watcher.policy.actions import Event

log = structlog.get_logger(__name__)


async def run_watcher(
    socket: str, setup: Setup, companions: Sequence[Companion] = (), *, dry_run: bool = False
) -> None:
    """Until SIGINT, SIGTERM or SIGHUP. A dry run has a state of its own, in memory, and may run beside a real one."""
    tmux = Tmux(socket)
    lock = None if dry_run else try_lock(f"watcher {socket}")
    if not (lock or dry_run):
        raise UserError(f"a watcher runs on {socket} already; stop it with Ctrl-C or `panesitter service stop`")
    state = None if dry_run else paths.state_file()
    aside: Path | None = None
    start_sessions = True
    while True:
        try:
            with closing(open_database(state, check=True)) as db:
                if aside:
                    parcels.drop_off(db, _damage_alert(aside))
                watcher = Watcher(tmux, db, setup, companions, dry_run=dry_run)
                _stop_on_signals(watcher)
                start_now, start_sessions = start_sessions, False
                await watcher.run(start_sessions=start_now)
        except (sqlite3.DatabaseError, DamagedStateError) as error:
            if not (state and is_damage(error)):
                raise
            aside = set_aside(state)
            log.error("the state file is damaged, and has been set aside", reason=str(error), kept_as=str(aside))
        else:
            log.info("stopped; the agents keep running")
            return


def _stop_on_signals(watcher: Watcher) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up stays ignored.
        if number is not signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, watcher.stop)


def _damage_alert(aside: Path) -> Alert:
    detail = f"It is kept as {aside}. Stops are read from the screens again; queued prompts and pauses are not."
    return Alert(Event.WATCHER, time.time(), "found its state file damaged, and set it aside", detail)
