"""Codex's rollouts. Nothing names a pane in them, so one is believed only if no other fits."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from detectors import Newest
from detectors.codex.records import Thread, is_shown, read_thread
from detectors.records import Activity, RecordedTurn, Status
from watcher.observe.process_stats import UNREADABLE
from watcher.observe.processes import AgentProcess
from watcher.observe.records import transcripts
from watcher.observe.records.codex_home import MOST_FILES, ROLLOUT, home_of, rollouts
from watcher.observe.records.conversation import NO_ID, Conversation
from watcher.observe.records.files import Stamp, head, stamp
from watcher.observe.records.session_files import variables_of

_LONGEST_FIRST_LINE = 256 * 1024
_MOST_IN_A_FOLDER = 30


def locate(agent: AgentProcess, earlier: Conversation | None, capture: str, newest: Newest) -> Conversation | None:
    """The conversation on this screen, as far as it can be told from `earlier` and from all others."""
    without_id = Conversation(f"{NO_ID}{agent.identity}", None)
    # A new one has no rollout until its first prompt. One that is being reopened is blank for a moment too.
    if newest is Newest.NOTHING and (earlier or agent.conversation_since is not None):
        return replace(without_id, unused=True)
    with suppress(*UNREADABLE):
        fitting = {
            thread.id: Conversation(thread.id, None, transcript=file, began=thread.began)
            for file, thread in _candidates(agent)
            if (turn := _ending(file, stamp(file))) and is_shown(turn, capture)
        }
        if fitting and not (earlier and earlier.id in fitting):
            several = replace(without_id, began=0) if earlier else None  # but not the one that it was
            return next(iter(fitting.values())) if len(fitting) == 1 else several
    return earlier


def read(known: Conversation, agent: AgentProcess) -> Conversation:
    stamps = None, stamp(known.transcript)
    if known.transcript is None or (known.turn_read and stamps == known.stamps):
        return known
    turn, status = _ending(known.transcript, stamps[1]), None
    with suppress(*UNREADABLE):
        if turn and turn.is_over:
            status = Status(Activity.IDLE, turn.last.at)
        elif turn and turn.last.at > agent.process.create_time():  # an older one that never ended was cut off
            status = Status(Activity.BUSY, turn.last.at, may_be_asking=bool(turn.pending))
    return replace(known, status=status, turn=turn, stamps=stamps, turn_read=True)


def _candidates(agent: AgentProcess) -> Iterator[tuple[Path, Thread]]:
    """Those that the process has open. By default a shared daemon has them all: then the newest of its folder."""
    family, cwd = (agent.process, *agent.process.children()), agent.cwd()
    own = {file for each in family for opened in each.open_files() if (file := Path(opened.path)).match(ROLLOUT)}
    threads = ((file, _thread(file, stamp(file))) for file in own or rollouts(home_of(variables_of(agent.process))))
    return islice(((file, each) for file, each in threads if each and (own or each.cwd == cwd)), _MOST_IN_A_FOLDER)


@lru_cache(maxsize=2 * MOST_FILES)
def _thread(file: Path, version: Stamp) -> Thread | None:
    return read_thread(head(file, _LONGEST_FIRST_LINE).partition(b"\n")[0])


@lru_cache(maxsize=4 * _MOST_IN_A_FOLDER)
def _ending(file: Path, version: Stamp) -> RecordedTurn | None:
    return transcripts.ending("codex", file)[0]
