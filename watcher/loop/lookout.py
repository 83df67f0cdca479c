"""One sweep: list the panes, find the agents in those that changed, and read their screens."""

import time
from dataclasses import replace
from pathlib import Path

import structlog

from detectors import Newest, Reading, State
from watcher.common.readings import last_lines, read_screen
from watcher.config.live import LiveConfig
from watcher.loop.roster import Roster, Tracked
from watcher.observe.conversations import find_conversation
from watcher.observe.processes import AgentProcess, ProcessTable
from watcher.policy.inputs import Departure
from watcher.store.agents import Agent
from watcher.tmux import panes
from watcher.tmux.client import NoServerError, Tmux, TmuxError
from watcher.tmux.panes import Capture, Listing, Pane

log = structlog.get_logger(__name__)

# Some changes, such as a stopped process or a reset terminal, move nothing that a listing shows.
_FULL_LOOK_EVERY = 120
_BATCH = 50
# The newest event has scrolled off, or only its tail shows and reads as a stop that waiting cannot fix.
_MAY_BE_CUT_OFF = {(State.IDLE, Newest.HIDDEN), (State.NEEDS_INPUT, Newest.STOP)}
# A shell exits with 126 or 127 for a program that it cannot run or find.
_ENDINGS: dict[int | None, str] = {
    None: "was killed by a signal",
    **dict.fromkeys((126, 127), "could not be started; see `panesitter doctor`"),
}


class Lookout:
    def __init__(self, tmux: Tmux, roster: Roster, live_config: LiveConfig) -> None:
        self.listing = Listing("", {}, {})
        self._tmux = tmux
        self._roster = roster
        self._live_config = live_config
        self._text: str | None = None
        self._stale: dict[str, None] = {}
        """Panes to look at even if their line in the listing stays the same, the longest waiting first."""
        self._unseen: set[str] | None = None
        """What is left of the first listing."""
        self._full_look_at = time.monotonic()

    @property
    def has_seen_all(self) -> bool:
        return self._unseen is not None and not self._unseen

    def look_at_everything(self) -> None:
        self._text, self.listing = None, replace(self.listing, panes={})
        self._full_look_at = time.monotonic()

    async def sweep(self, budget: float) -> list[Tracked]:
        """The agents that have something new to decide on. Panes not reached in `budget` seconds go first next time."""
        if time.monotonic() - self._full_look_at > _FULL_LOOK_EVERY:
            self.look_at_everything()
        started, deadline = time.time(), time.monotonic() + budget
        # Noted before the look, which is too early for keys that land while it is under way.
        busy = {tracked for tracked in self._roster if tracked.busy}
        due = {tracked for tracked in self._roster if tracked.due(started)}
        await self._list()
        server, listed = self.listing.server, self.listing.panes
        urgent = dict.fromkeys(tracked.agent.pane for tracked in due if tracked.agent.server == server)
        waiting = [pane_id for pane_id in urgent | self._stale if pane_id in listed]
        table, reached = ProcessTable(), 0
        news: list[Tracked] = []
        while reached < len(waiting) and (not reached or time.monotonic() < deadline):
            found = [self._identify(listed[pane_id], table, busy) for pane_id in waiting[reached : reached + _BATCH]]
            looked_at = [tracked for tracked in found if tracked]
            captures = await self._capture(looked_at)
            news += [tracked for tracked in looked_at if await self._read(tracked, captures, tracked in due)]
            reached += _BATCH
        for tracked in due:
            if tracked.agent.server != server or tracked.agent.pane not in listed:
                self._depart(tracked, None, None)
                news.append(tracked)
        left = waiting[reached:]
        starting = not self.has_seen_all
        self._unseen = set(left) if self._unseen is None else self._unseen.intersection(left)
        # An agent's name depends on the others in its session, so they must all have been found.
        if self.has_seen_all and (starting or any(tracked.new_process or tracked.pane is None for tracked in news)):
            self._roster.rename()
        # Activity is counted in whole seconds, so more output may follow unnoticed within the same one.
        recent = [each for each in waiting[:reached] if 0 <= listed[each].activity - int(started) <= 10]
        self._stale = dict.fromkeys(left + recent)
        return news

    async def _list(self) -> None:
        try:
            text = await panes.list_text(self._tmux)
        except NoServerError as error:
            # A temporary-file cleaner can take the socket from under a running server.
            if self._server_lives():
                raise TmuxError(f"the server runs, but {error}") from None
            text = ""
        if text == self._text:
            return
        before, self._text = self.listing, text
        self.listing = panes.parse_listing(text, self._named_sessions())
        earlier = before.panes if before.server == self.listing.server else {}
        self._stale.update((pane.id, None) for pane in self.listing.panes.values() if earlier.get(pane.id) != pane)
        if earlier.keys() - self.listing.panes.keys() or not earlier:
            for tracked in self._roster:
                if tracked.agent.server != self.listing.server or tracked.agent.pane not in self.listing.panes:
                    tracked.wake_at = 0

    def _server_lives(self) -> bool:
        agents_live = any(tracked.process and tracked.process.alive() for tracked in self._roster)
        return agents_live and ProcessTable.exists(int(self.listing.server.partition("/")[0] or 0))

    def _named_sessions(self) -> set[str]:
        return {session.name for session in self._live_config.config.sessions}

    def _identify(self, pane: Pane, table: ProcessTable, busy: set[Tracked]) -> Tracked | None:
        tracked = self._roster.in_pane(self.listing.server, pane.id)
        if tracked in busy or (tracked is None and (named := self._named_sessions()) and pane.session not in named):
            return None
        known = tracked.process if tracked and tracked.pane and tracked.pane.pid == pane.pid else None
        in_front = not pane.dead and known is not None and known.in_front(table)
        detectors = self._live_config.registry.detectors.values()
        if not (pane.dead or in_front) and (process := table.find_agent(pane.pid, detectors)):
            tracked, in_front = self._welcome(pane, process, tracked), process.in_front(table)
        if tracked:
            tracked.in_front = in_front
            if tracked.pane is None or tracked.pane.obstacle != pane.obstacle:
                tracked.capture = ""
            tracked.pane = pane
            if tracked.agent.session != pane.session:
                self._roster.update(tracked, replace(tracked.agent, session=pane.session))
                self._roster.rename()
        return tracked

    def _welcome(self, pane: Pane, process: AgentProcess, tracked: Tracked | None) -> Tracked:
        server, kind, cwd = self.listing.server, process.detector.name, process.cwd()
        if tracked is None:
            live = {(server, pane_id) for pane_id in self.listing.panes}
            newcomer = Agent(self._roster.socket, server, pane.id, pane.session, kind, cwd)
            tracked = self._roster.admit(newcomer, self._roster.predecessor(pane.session, kind, cwd, live))
        if tracked.process is None or tracked.agent.process != process.identity:
            log.info("watching", session=pane.session, pane=pane.id, agent=kind)
        if tracked.agent.process != process.identity:
            tracked.new_process = True
            tracked.other_project |= bool(tracked.agent.process) and (tracked.agent.kind, tracked.agent.cwd) != (
                kind,
                cwd,
            )
            self._roster.update(tracked, replace(tracked.agent, kind=kind, cwd=cwd, conversation_file=""))
        tracked.process, tracked.capture = process, ""
        return tracked

    async def _capture(self, looked_at: list[Tracked]) -> dict[str, Capture]:
        if any(each.pane and each.pane.dead and each.departure.crashed_run != each.pane.pid for each in looked_at):
            await panes.collect_exit_statuses(self._tmux)
        return await panes.capture(self._tmux, [tracked.agent.pane for tracked in looked_at])

    async def _read(self, tracked: Tracked, captures: dict[str, Capture], due: bool) -> bool:
        pane, process, capture = tracked.pane, tracked.process, captures.get(tracked.agent.pane)
        if pane is None or capture is None:
            return False
        if process is None or not tracked.in_front:
            return self._depart(tracked, pane, capture) or due
        if capture.text == tracked.capture and not due:
            return False
        # A banner is no newer than the pane's last output, which may be hours old when we first see it.
        if capture.text != tracked.capture:
            tracked.printed_by = panes.printed_by(pane, None if tracked.capture else capture)
        printed_by = tracked.printed_by = min(tracked.printed_by, time.time())
        reading, history = read_screen(process.detector, capture.text, printed_by), 0
        lines = self._live_config.config.watch.capture_lines
        if (reading.state, reading.newest) in _MAY_BE_CUT_OFF and capture.has_history and lines:
            longer = (await panes.capture(self._tmux, [pane.id], lines)).get(pane.id, capture)
            reading, history = read_screen(process.detector, longer.text, printed_by), lines
        if reading.state is not State.WORKING:
            tracked.progress_at = None
        elif tracked.progress_at is None or reading.progress != tracked.reading.progress:
            tracked.progress_at = time.time()
        if reading.state is not tracked.reading.state or reading.newest is not tracked.reading.newest or due:
            self._note_conversation(tracked, process)
        tracked.capture, tracked.history, tracked.reading = capture.text, history, reading
        tracked.tty = capture.tty
        # It stays due until it has been decided on, should this sweep fail.
        tracked.departure, tracked.wake_at = Departure(), 0
        return True

    def _note_conversation(self, tracked: Tracked, process: AgentProcess) -> None:
        if found := find_conversation(process):
            self._roster.update(
                tracked, replace(tracked.agent, conversation_id=found.id, conversation_file=str(found.file))
            )

    def _depart(self, tracked: Tracked, pane: Pane | None, capture: Capture | None) -> bool:
        """Note how an agent left. Returns whether that is news."""
        departure = _departure(tracked, pane, capture)
        evidence = last_lines(capture.text) if capture and pane and pane.dead else ""
        news = departure != tracked.departure or tracked.reading.state is not State.GONE
        tracked.pane, tracked.capture, tracked.departure, tracked.progress_at = pane, "", departure, None
        tracked.reading = Reading(State.GONE, "process", evidence)
        tracked.process = tracked.process if departure.suspended else None
        return news


def _departure(tracked: Tracked, pane: Pane | None, capture: Capture | None) -> Departure:
    agent = tracked.agent
    if pane and pane.dead and capture:
        if capture.exit_status == 0:
            return Departure("was quit")
        how = _ENDINGS.get(capture.exit_status, f"crashed with exit status {capture.exit_status}")
        return Departure(how, pane.pid, restartable=agent.started_by_us)
    pid = int(agent.process.partition("/")[0] or 0)
    if pane and agent.started_by_us and (not pid or agent.memory.restarting):
        return Departure("has not come up", starting=True)
    alive = tracked.process.alive() if tracked.process else False
    if pane and alive:
        return Departure("is suspended, or a shell is in front of it", suspended=True)
    # An agent that we started leaves a dead pane when it crashes, and its exit status is the better witness.
    witness = "" if pane and agent.started_by_us else agent.conversation_file
    if witness and not ProcessTable.exists(pid) and Path(witness).exists():
        return Departure("crashed or was killed", pid)
    return Departure("left its pane" if pane else "is gone with its pane")
