"""The watcher's own troubles. Each is logged, shown by `status`, and alerted once."""

import time
from collections.abc import Container
from functools import partial

import structlog

from watcher.alerts.alert import Alert
from watcher.alerts.outbox import Outbox
from watcher.common.privacy import redact
from watcher.policy.actions import Event
from watcher.store import watchers
from watcher.store.database import Journal

log = structlog.get_logger(__name__)

_CAUSE = "watcher/"


class Problems:
    def __init__(self, journal: Journal, outbox: Outbox, socket: str) -> None:
        self._journal = journal
        self._outbox = outbox
        self._socket = socket
        self._since: dict[str, float] = {}
        self._told: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._since

    def start_afresh(self) -> None:
        """Whatever still stands from the last run will be raised again."""
        self._journal.add(partial(watchers.clear_problems, socket=self._socket))
        self._outbox.resolve_all(_CAUSE, "the watcher has restarted since")

    def raise_(self, name: str, headline: str, detail: str, *, alert_after: float = 0) -> None:
        detail = redact(detail)
        if name not in self._since:
            self._since[name] = time.monotonic()
            log.error(headline, detail=detail)
            self._store(name, f"The watcher {headline}: {detail}")
        if name not in self._told and time.monotonic() - self._since[name] >= alert_after:
            self._told.add(name)
            self._outbox.post(Alert(Event.WATCHER, time.time(), headline, detail, cause=_CAUSE + name))

    def clear(self, name: str) -> None:
        if self._since.pop(name, None) is not None:
            log.info("the trouble has passed", trouble=name)
            self._told.discard(name)
            self._store(name, "")
            self._outbox.resolve(_CAUSE + name, "this has passed")

    def clear_all(self, prefix: str, but: Container[str] = ()) -> None:
        for name in [name for name in self._since if name.startswith(prefix) and name not in but]:
            self.clear(name)

    def _store(self, name: str, text: str) -> None:
        self._journal.add(partial(watchers.set_problem, socket=self._socket, name=name, text=text))
