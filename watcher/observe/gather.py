"""Asks each source about some panes, and does no work again for what has not changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from detectors import Newest, State
from watcher.common.readings import read_screen, recalling
from watcher.common.times import Clock
from watcher.config.live import LiveConfig
from watcher.observe import departures
from watcher.observe.facts import Facts, ScreenFacts, SincePaste
from watcher.observe.processes import AgentProcess
from watcher.observe.records.conversation import Conversation
from watcher.observe.records.source import Wanted
from watcher.observe.sources import Sources
from watcher.policy.memory import SEEN_WITHIN
from watcher.store.agents import Agent
from watcher.tmux.panes import Capture, Listing, Pane, printed_by

# The newest event has scrolled off, or only its tail shows and reads as a stop that waiting cannot fix.
_MAY_BE_CUT_OFF = {(State.IDLE, Newest.HIDDEN), (State.NEEDS_INPUT, Newest.STOP)}


@dataclass(frozen=True)
class Subject:
    """A pane to look at, and what is known of it already."""

    pane: Pane
    agent: Agent | None = None
    earlier: Facts = Facts()  # noqa: RUF009 (it is frozen)
    afresh: bool = False
    """Read it even if it has not changed, or holds no agent."""


@dataclass(frozen=True)
class _Occupant:
    process: AgentProcess | None
    in_front: bool = False
    just_found: bool = False
    presumed: bool = False
    """It was at work in front, and is taken to be so still if its screen shows it getting on."""


class Gatherer:
    """For one look: it keeps the process table of its moment."""

    def __init__(self, sources: Sources, live_config: LiveConfig, listing: Listing, clock: Clock) -> None:
        self._sources = sources
        self._live_config = live_config
        self._listing = listing
        self._clock = clock
        self.table = sources.processes()

    async def gather(self, subjects: Sequence[Subject]) -> list[tuple[Subject, Facts]]:
        """Panes that are of no interest, or that have just gone, are left out."""
        found = [(subject, self._occupant(subject)) for subject in subjects]
        found = [
            (subject, occupant) for subject, occupant in found if occupant.process or subject.agent or subject.afresh
        ]
        if any(_has_just_died(subject) for subject, _ in found):
            await self._sources.panes.collect_exit_statuses()
        captures = await self._sources.panes.capture([subject.pane.id for subject, _ in found])
        return [
            (subject, await self._facts(subject, occupant, captures[subject.pane.id]))
            for subject, occupant in found
            if subject.pane.id in captures
        ]

    def without_pane(self, agent: Agent) -> Facts:
        departure = departures.with_pane(agent, self.table, self._sources.records)
        return Facts(self._clock(), since_paste=self._since_paste(agent, same_process=False), departure=departure)

    def _occupant(self, subject: Subject, *, presume: bool = True) -> _Occupant:
        pane, earlier, detectors = subject.pane, subject.earlier, self._live_config.registry.detectors
        if pane.dead:
            return _Occupant(None)
        known = earlier.process and earlier.process.read_by(detectors)
        if known and earlier.pane and earlier.pane.pid == pane.pid:
            # Tracing the way to an agent is the dearest part of a look, and the keyboard does it for itself.
            if presume and not subject.afresh and _is_working(earlier.screen) and known.alive():
                return _Occupant(known, in_front=True, presumed=True)
            if known.in_front(self.table):
                return _Occupant(known, in_front=True)
        if process := self.table.find_agent(pane.pid, detectors.values()):
            return _Occupant(process, process.in_front(self.table), just_found=True)
        return _Occupant(known)

    async def _facts(self, subject: Subject, occupant: _Occupant, capture: Capture) -> Facts:
        pane, agent, earlier, process = subject.pane, subject.agent, subject.earlier, occupant.process
        if pane.dead and capture.has_history:  # tmux's own notice scrolls off the first line, often all that was said
            capture = (await self._sources.panes.capture([pane.id], 1)).get(pane.id, capture)
        typing = agent is not None and agent.memory.keys.keystroke is not None
        facts = Facts(
            self._clock(),
            pane,
            capture.text,
            self._listing.last_keys.get(pane.id),
            typing and self._sources.panes.has_unread_input(pane.tty),
            process,
            _folder_of(process, agent) if process and occupant.just_found else earlier.cwd,
            since_paste=self._since_paste(agent, same_process=occupant.in_front and not occupant.just_found),
        )
        if process is None or not occupant.in_front:
            departure = departures.from_pane(agent, pane, capture, process, self.table, self._sources.records)
            return replace(facts, departure=departure, process=process if departures.is_suspended(departure) else None)
        screen = await self._screen(subject, process, capture, just_found=occupant.just_found)
        if occupant.presumed and (screen is earlier.screen or not _is_working(screen)):
            return await self._facts(subject, self._occupant(subject, presume=False), capture)
        known = None if occupant.just_found else earlier.conversation
        return replace(facts, screen=screen, conversation=self._conversation(subject, process, known, screen, capture))

    def _conversation(
        self, subject: Subject, process: AgentProcess, known: Conversation | None, screen: ScreenFacts, capture: Capture
    ) -> Conversation | None:
        earlier, state = subject.earlier.screen, screen.reading.state
        # A screen that cannot be read shows no change of scene.
        may_have_moved = screen is not earlier and state is State.UNKNOWN and known is None
        wanted = Wanted(
            search=subject.afresh or may_have_moved or _scene(screen) != _scene(earlier),
            follow_work=state is not State.WORKING or bool(process.host) or _needs_transcript(subject),
            capture=capture.text,
            newest=screen.reading.newest,
        )
        found = self._sources.records.read(process, known, wanted)
        # `claude --resume` has an id that will never be used while it lists the conversations to choose from.
        choosing = found and known is None and found.is_blank and not (found.status or screen.reading.box_row)
        return None if choosing else found

    def _since_paste(self, agent: Agent | None, *, same_process: bool) -> SincePaste | None:
        if not (agent and agent.transcript):
            return None
        typed, turn = agent.memory.keys.keystroke, agent.memory.turns.current
        if typed:
            pasted_at = typed.pasted_at if typed.conversation_id == agent.conversation_id else 0
        else:
            pasted_at = turn.pasted_at if turn and not same_process else 0
        if not pasted_at:
            return None
        return SincePaste(pasted_at, *self._sources.records.prompts_since(agent.kind, agent.transcript, pasted_at))

    async def _screen(
        self, subject: Subject, process: AgentProcess, capture: Capture, *, just_found: bool
    ) -> ScreenFacts:
        pane, earlier, now = subject.pane, subject.earlier, self._clock()
        last = earlier.screen
        followed = not just_found and last and earlier.pane and earlier.pane.obstacle is pane.obstacle
        if last and followed and capture.text == earlier.capture:
            if not subject.afresh:
                return last
            printed = min(last.printed_by, now)
        else:
            # A banner is no newer than the pane's last output, which may be hours old when we first see it.
            printed = printed_by(pane, None if followed else capture, now)
        recalled = last.recalled if last and not just_found else frozenset()
        detector = recalling(process.detector, recalled)
        reading, history = read_screen(detector, capture.text, printed), 0
        lines = self._live_config.config.watch.capture_lines
        if (reading.state, reading.newest) in _MAY_BE_CUT_OFF and capture.has_history and lines:
            longer = (await self._sources.panes.capture([pane.id], lines)).get(pane.id, capture)
            reading, history = read_screen(detector, longer.text, printed), lines
        still_since = last.progress_at if last and last.reading.progress == reading.progress else None
        progress_at = (still_since or now) if reading.state is State.WORKING else None
        recalled = recalled if reading.to_recall is None else reading.to_recall
        return ScreenFacts(reading, history, printed, progress_at, recalled)


def _has_just_died(subject: Subject) -> bool:
    departure = subject.earlier.departure
    return subject.pane.dead and (departure is None or departure.crashed_run != subject.pane.pid)


def _is_working(screen: ScreenFacts | None) -> bool:
    return screen is not None and screen.reading.state is State.WORKING


def _scene(screen: ScreenFacts | None) -> tuple[State, Newest] | None:
    return (screen.reading.state, screen.reading.newest) if screen else None


def _needs_transcript(subject: Subject) -> bool:
    """While it works: to see a resume take effect, and to learn a new turn's prompt before that is far back."""
    if subject.agent is None:
        return False
    memory, turn = subject.agent.memory, subject.agent.memory.turns.current
    return bool(memory.stop or (turn and not turn.prompt and subject.earlier.at < turn.since + SEEN_WITHIN))


def _folder_of(process: AgentProcess, agent: Agent | None) -> str:
    """One that has died since it was found has none, and must not make the next seem to be of another project."""
    return process.cwd() or (agent.cwd if agent and not process.alive() else "")
