"""The source that reads an agent's records."""

from dataclasses import dataclass
from pathlib import Path

from detectors import Newest
from detectors.records import Activity, Exchange
from watcher.observe.processes import AgentProcess
from watcher.observe.records import accounts, claude, codex, transcripts
from watcher.observe.records.conversation import Conversation
from watcher.observe.records.files import stamp
from watcher.policy.quota import Account


@dataclass(frozen=True)
class Wanted:
    """How far a look at the records goes."""

    search: bool = False
    """Look for files that are not known yet, which costs more than reading them."""
    follow_work: bool = False
    """Read the transcript even while the agent is busy."""
    capture: str = ""
    newest: Newest = Newest.HIDDEN
    """What that screen ends in."""


class RecordSource:
    def read(self, agent: AgentProcess, earlier: Conversation | None, wanted: Wanted) -> Conversation | None:
        """`earlier` is what the last look found for the same process."""
        if agent.detector.name == "claude":
            file = earlier.file if earlier else claude.locate(agent) if wanted.search else None
            return claude.read(file, earlier, follow_work=wanted.follow_work, search=wanted.search) if file else None
        if agent.detector.name == "codex":
            known = codex.locate(agent, earlier, wanted.capture, wanted.newest) if wanted.search else earlier
            return known and codex.read(known, agent)
        return None

    def allow_submit(self, agent: AgentProcess, known: Conversation | None) -> bool:
        """Read afresh: it is still that conversation, and neither busy nor waiting. Silent records forbid nothing."""
        now = self.read(agent, known, Wanted(follow_work=True))
        return not (now and known) or (now.id == known.id and (not now.status or now.status.activity is Activity.IDLE))

    def have_changed(self, known: Conversation, *, just_read: bool, heard: bool) -> bool:
        """A transcript follows its session file by a moment, and is not worth asking after once that has passed.

        A session file that is `heard` tells of its own changes, but for one between its reading and its watch.
        """
        if known.file and (just_read or not heard) and stamp(known.file) != known.stamps[0]:
            return True
        return (just_read or not known.is_at_rest) and stamp(known.transcript) != known.stamps[1]

    def prompts_since(self, kind: str, transcript: str, moment: float) -> tuple[tuple[str, ...], bool]:
        return transcripts.prompts_since(kind, Path(transcript), moment)

    def exchanges_since(self, kind: str, transcript: str, moment: float) -> list[Exchange]:
        return transcripts.exchanges_since(kind, Path(transcript), moment)

    def account_of(self, agent: AgentProcess, known: Conversation | None) -> Account | None:
        return accounts.account_of(agent, known)

    def exists(self, file: str) -> bool:
        return stamp(Path(file)) is not None
