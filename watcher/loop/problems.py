"""The watcher's own problems. Each is logged, shown by `status`, and alerted once."""

import math
from collections.abc import Container, Iterable
from functools import partial

import structlog

from watcher.alerts.outbox import Outbox
from watcher.common.phrases import Phrase, Text, phrase, scrubbed
from watcher.common.privacy import redact
from watcher.common.tasks import monotonic
from watcher.loop.tracked import Tracked
from watcher.policy.actions import Alert, Event
from watcher.store import problems as stored
from watcher.store.database import Journal
from watcher.wording import in_english

log = structlog.get_logger(__name__)

_CAUSE = "watcher/"
_RULE = "config rule "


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
        self._journal.add(partial(stored.clear_all, socket=self._socket))
        self._outbox.resolve_all(_CAUSE, phrase("outcome.restarted"))

    def raise_(self, name: str, headline: Phrase, detail: Text, *, alert_after: float = 0) -> None:
        detail = scrubbed(detail, redact)
        if name not in self._since:
            self._since[name] = monotonic()
            log.error(in_english(headline), detail=in_english(detail))
            self._store(name, phrase("problem", headline=headline, detail=detail))
        if name not in self._told and monotonic() - self._since[name] >= alert_after:
            self._told.add(name)
            self._outbox.post(Alert(Event.WATCHER, headline, detail, cause=_CAUSE + name))

    def clear(self, name: str) -> None:
        if self._since.pop(name, None) is not None:
            log.info("the problem has passed", problem=name)
            self._told.discard(name)
            self._store(name, "")
            self._outbox.resolve(_CAUSE + name, phrase("passed"))

    def clear_all(self, prefix: str, but: Container[str] = ()) -> None:
        for name in [name for name in self._since if name.startswith(prefix) and name not in but]:
            self.clear(name)

    def _store(self, name: str, text: Text) -> None:
        self._journal.add(partial(stored.report, socket=self._socket, name=name, text=text))


class RuleFaults:
    """A fault in a rule stands while some pane's reading has it. One that comes and goes is alerted only once."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._told: set[str] = set()

    def start_afresh(self) -> None:
        self._told.clear()

    def report(self, agents: Iterable[Tracked]) -> None:
        screens = (tracked.facts.screen for tracked in agents)
        # Named by its start, so that a fault whose text varies is still one fault.
        standing = {f"{_RULE}{text[:40]}": text for screen in screens if screen for text in screen.reading.problems}
        self._problems.clear_all(_RULE, but=standing)
        for name, text in standing.items():
            self._problems.raise_(name, phrase("problem.rule"), text, alert_after=math.inf if name in self._told else 0)
        self._told.update(standing)
