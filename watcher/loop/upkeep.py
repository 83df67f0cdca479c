"""Keeps the state small and readable."""

import sqlite3
from contextlib import suppress
from functools import partial

import structlog

from watcher.alerts.outbox import Outbox
from watcher.common.phrases import phrase
from watcher.loop.roster import Roster
from watcher.policy.actions import Alert, Event
from watcher.store import agents, deliveries, events, hosts, hubs, prompts, records, requests, starts, unwatched, usage
from watcher.store.database import Database, Journal
from watcher.store.events import RETENTION

log = structlog.get_logger(__name__)

PRUNED = (events, deliveries, prompts, requests, usage, starts, hosts, hubs)
_RECORDS = {"agents": agents.Agent, "deliveries": deliveries.Delivery, "drop_box": Alert}


def forget_the_old(roster: Roster, journal: Journal, outbox: Outbox, now: float) -> None:
    for agent in roster.forget_the_long_gone(now):
        outbox.resolve_all(agent.cause(), phrase("outcome.forgotten"))
    journal.add(partial(unwatched.forget, own_socket=roster.socket, before=now - RETENTION))
    for table in PRUNED:
        journal.add(partial(table.prune, before=now - RETENTION), replaces=table)


def set_aside_unreadable(db: Database, outbox: Outbox, now: float) -> None:
    """Every reader skips such records. This tells the user, once."""
    found = 0
    with suppress(sqlite3.OperationalError):  # the disk is full, so it is left to the next start
        for table, kind in _RECORDS.items():
            for row in records.set_aside_unreadable(db, table, kind, now):
                found += 1
                log.error("a stored record cannot be read, and is kept in the table `unreadable`", table=table, row=row)
                if kind is agents.Agent:
                    agents.forget(db, row)
                    outbox.resolve_all(agents.cause(row), phrase("outcome.unreadable"))
    if found:
        outbox.post(Alert(Event.WATCHER, phrase("record_damaged", n=found), phrase("record_damaged.detail")))
