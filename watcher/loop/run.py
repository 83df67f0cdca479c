"""One watcher's whole life: its lock, its state, its signals."""

import asyncio
import signal
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import structlog

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.logs import reopen_log_file
from watcher.common.phrases import phrase
from watcher.config.live import LiveConfig
from watcher.loop.background import BackgroundTask
from watcher.loop.machine import real_machine
from watcher.loop.watcher import Watcher
from watcher.policy.actions import Alert, Event
from watcher.store import deliveries, watchers
from watcher.store.database import DamagedStateError, Database, is_damage
from watcher.store.locks import ServerLock
from watcher.store.opening import open_database, set_aside
from watcher.wording import in_english

log = structlog.get_logger(__name__)

_STOPPED = "stopped; the agents keep running"


async def run_watcher(
    socket: str, live_config: LiveConfig, background_tasks: Sequence[BackgroundTask] = (), *, dry_run: bool = False
) -> None:
    """Until SIGINT, SIGTERM or SIGHUP. A dry run has a state of its own, in memory, and may run beside a real one."""
    machine = real_machine(socket)
    if dry_run:
        with closing(open_database(None)) as db:
            await _until_signal(Watcher(machine, db, live_config, background_tasks, dry_run=True)).run()
        log.info(_STOPPED)
        return
    lock, state = ServerLock(socket), paths.state_file()
    news: Alert | None = None
    rescued: Database | None = None
    first, stopped = True, False
    while not stopped:
        if not lock.take():
            raise UserError(f"a watcher runs on {socket} already; stop it with Ctrl-C or `panesitter service stop`")
        try:
            with closing(open_database(state, check=True)) as db:
                if rescued:
                    news, rescued = _put_back(rescued, db, socket), None
                if news:
                    deliveries.drop_off(db, news)
                opened, start_sessions, first, news = paths.identity(state), first, False, None
                watcher = _until_signal(Watcher(machine, db, live_config, background_tasks))
                may_go_on = partial(_nothing_deleted, lock, opened)
                stopped = await watcher.run(start_sessions=start_sessions, may_go_on=may_go_on)
                if paths.identity(state) != opened and not stopped:
                    db.backup(rescued := sqlite3.connect(":memory:"))
        except (sqlite3.DatabaseError, DamagedStateError) as error:
            if not is_damage(error):
                raise UserError(f"cannot use {state}: {error}") from None
            aside = set_aside(state)
            log.error("the state file is damaged, and has been set aside", reason=str(error), kept_as=str(aside))
            news = _damage_alert(aside)
    log.info(_STOPPED)


def _nothing_deleted(lock: ServerLock, opened: object) -> bool:
    """A lock alone, as when /tmp is cleaned, is simply taken again."""
    return paths.identity(paths.state_file()) == opened and (lock.intact() or lock.take())


def _put_back(rescued: Database, db: Database, socket: str) -> Alert:
    """A deleted file lives on while it is open, so nothing in it need be lost."""
    reopen_log_file()
    with closing(rescued):
        # Another server's watcher may have got here first, or the user may have brought in a backup.
        if socket in watchers.heartbeats(db):
            detail = phrase("state_lost.replaced")
        else:
            rescued.backup(db)
            detail = phrase("state_lost.put_back")
    headline = phrase("state_lost")
    log.error(in_english(headline), detail=in_english(detail))
    return Alert(Event.WATCHER, headline, detail, at=time.time())


def _until_signal(watcher: Watcher) -> Watcher:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up stays ignored.
        if number is not signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, watcher.stop)
    return watcher


def _damage_alert(aside: Path) -> Alert:
    detail = phrase("state_damaged.detail", file=str(aside))
    return Alert(Event.WATCHER, phrase("state_damaged"), detail, at=time.time())
