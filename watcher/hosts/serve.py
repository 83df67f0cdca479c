"""The hub. It runs inside one watcher, and only if the config has `[[hosts]]`."""

import asyncio
from contextlib import suppress
from functools import partial
from sqlite3 import DatabaseError

from watcher.alerts.destinations import destinations_for
from watcher.alerts.outbox import Outbox
from watcher.common.phrases import phrase
from watcher.context import Context
from watcher.hosts import relay
from watcher.hosts.alerts import HostAlerts
from watcher.hosts.connection import Connection, NoAnswerError, NotSentError
from watcher.hosts.link import Link
from watcher.hosts.relay import Outcome, Relayed
from watcher.store import hosts, hubs, problems
from watcher.store.database import Journal


async def serve(context: Context) -> None:
    db, journal = context.db, Journal(context.db)
    outbox = Outbox(journal, hosts.OUTBOX, lambda: context.config, forwards=False)
    alerts, links = HostAlerts(journal, outbox), dict[str, Link]()

    def check_is_new(connection: Connection) -> None:
        linked = {each.connection.machine: name for name, each in links.items() if each.connection}
        connection.check_is_new(hubs.machine(db), linked)

    def forget_the_removed() -> None:
        for name, host in hosts.load(db).items():
            if all(name != each.name for each in context.config.hosts):
                alerts.resolve(host.alerted, phrase("host_outcome.removed"))
                journal.add(partial(hosts.forget, name=name))
        journal.flush()

    async def answer(request: Relayed) -> Outcome:
        link = links.get(request.host)
        if not (link and link.connection and link.host.linked):
            return Outcome("not_sent")
        try:
            return Outcome("answered", await link.connection.request(request.call, request.patience))
        except NotSentError:
            return Outcome("not_sent")
        except NoAnswerError:
            return Outcome("cut_off")

    try:
        problems.clear_all(db, hosts.OUTBOX)
        await outbox.open(destinations_for(context.config))
        forget_the_removed()
        known, hub = hosts.load(db), hubs.state_id(db)
        links |= {
            each.name: Link(each, known.get(each.name), journal, alerts, hub, check_is_new)
            for each in context.config.hosts
        }
        async with asyncio.TaskGroup() as tasks:
            for work in (relay.serve(db, answer), alerts.keep_up(), *(link.run() for link in links.values())):
                tasks.create_task(work)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None  # the watcher words one error, not a group
    finally:
        await outbox.close()
        with suppress(DatabaseError):
            forget_the_removed()
