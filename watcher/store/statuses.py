"""Which agents there are, and how each stands."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from detectors import State
from watcher.common.labels import host_name, whereabouts, with_session
from watcher.common.phrases import Text, joined, phrase
from watcher.policy.actions import PromptStatus
from watcher.policy.asks import Ask
from watcher.policy.whys import tells_of_pause, tells_of_queue
from watcher.store import agents, prompts, requests, unwatched
from watcher.store.agents import Agent
from watcher.store.database import Database
from watcher.store.prompts import Prompt
from watcher.tmux.client import attach_command
from watcher.wording import WordedError

_URGENCY = [State.NEEDS_INPUT, State.UNKNOWN, State.FAILED, State.LIMITED, State.WORKING, State.IDLE, State.GONE]
_PAUSES = {Ask.PAUSE: True, Ask.UNPAUSE: False, Ask.RESUME: False}


@dataclass(frozen=True)
class AgentStatus:
    id: int
    name: str
    session: str
    pane: str
    socket: str
    agent: str
    cwd: str
    state: State
    since: float
    why: Text
    evidence: Text
    reset_at: float | None
    due_at: float | None
    paused: bool
    needs_user: bool
    stopped: bool
    """A limit or an error is waiting to be resumed."""
    held: bool
    """Its resume or its queue waits for the user's word, which `Ask.RESUME` gives."""
    incident: int | None
    """Names the dialog or hold that stands now, so that a late answer cannot meet a later one."""
    queued: int
    held_prompts: tuple[int, ...]
    """The ids of the queued prompts that wait for that word."""
    attach: str
    prompts_in_doubt: tuple[int, ...] = ()
    """Those of the held ones that may have been sent already."""
    branch: str = ""
    topic: str = ""
    host: str = ""
    other_names: tuple[str, ...] = ()
    """Names that fit it, and that it does not go by because they fit another agent too, or did."""
    can_restart: bool = False
    """It has left a project's folder, and `projects.restart` can bring it back."""
    reserved_prompts: tuple[int, ...] = ()
    """Those that wait for a reset, to leave the user their reserve of quota."""
    reserve_reason: Text = ""
    via: str = ""
    """The host whose link reaches it, and with which its `name` starts. Empty on this machine."""
    lost: bool = False
    """That link is down."""

    @property
    def shown_state(self) -> str:
        """What listings call its state."""
        return "lost" if self.lost and self.state is not State.GONE else self.state

    @property
    def own_name(self) -> str:
        """On its own machine."""
        return self.name.removeprefix(f"{self.via}/") if self.via else self.name

    def prompt_name(self, prompt_id: int) -> str | int:
        """What commands call one of its prompts. Each machine counts its own."""
        return f"{self.via}/{prompt_id}" if self.via else prompt_id

    @property
    def title(self) -> str:
        return with_session(self.name, self.session)

    @property
    def whereabouts(self) -> str:
        return whereabouts(self.cwd, self.branch, self.topic)

    def marked(self, prompt_id: int, text: str) -> Text:
        """A prompt's text as a listing shows it."""
        if prompt_id in self.prompts_in_doubt:
            return phrase("listing.prompt_in_doubt", text=text)
        if prompt_id in self.held_prompts:
            return phrase("listing.prompt_held", text=text)
        return phrase("reserve.prompt", text=text) if prompt_id in self.reserved_prompts else text

    def outlook(self, now: float) -> Text:
        """What happens next, in a line. Its reset is left to the caller."""
        notes = [self.why]
        if self.due_at and self.due_at > now and self.reset_at:
            notes.append(phrase("outlook.next_try_at", at=self.due_at))
        elif self.due_at and self.due_at > now:
            notes.append(phrase("outlook.next_try_in", wait=self.due_at - now))
        if self.paused and not tells_of_pause(self.why):
            notes.append(phrase("outlook.paused"))
        if self.queued and not tells_of_queue(self.why):
            with_held = phrase("outlook.queued_and_held", n=self.queued, held=len(self.held_prompts))
            notes.append(with_held if self.held_prompts else phrase("outlook.queued", n=self.queued))
            notes.append(self.reserve_reason)
        return joined("; ", *notes)


def list_agents(db: Database, socket: str | None = None, *, however_old: bool = False) -> list[AgentStatus]:
    """Those that need the user come first. `however_old` keeps those on a live server that is long unwatched."""
    stored = agents.load(db, socket)
    statuses = _statuses(db, stored, however_old=however_old)
    # One that another conversation has replaced, and that leaves no work behind, is of no interest.
    replaced = {each.id for each in stored if each.replaced_by and not however_old}
    statuses = [each for each in statuses if each.id not in replaced or each.stopped or each.queued]
    return by_urgency(statuses)


def by_urgency(statuses: Iterable[AgentStatus]) -> list[AgentStatus]:
    return sorted(
        statuses, key=lambda s: (not s.needs_user, _URGENCY.index(s.state), s.via, s.session, len(s.pane), s.pane)
    )


def _statuses(db: Database, records: list[Agent], *, however_old: bool) -> list[AgentStatus]:
    only, queued = records[0].id if len(records) == 1 else None, defaultdict(list)
    for prompt in prompts.waiting(db, only):
        queued[prompt.agent_id].append(prompt)
    asked = requests.waiting(db, only)
    watched = [agent for agent in records if agent.watched]
    shown = list(unwatched.still_worth_showing(db, watched, set(queued), however_old=however_old))
    branches = {cwd: agent.branch for cwd, agent in {agent.cwd: agent for agent in shown}.items()}
    return [
        _status(agent, queued[agent.id], [request.ask for request in asked.get(agent.id, ())], branches[agent.cwd])
        for agent in shown
    ]


def _status(agent: Agent, queued: list[Prompt], asked: list[Ask], branch: str) -> AgentStatus:
    memory = agent.memory
    # With no watcher running, a pause waits among the requests.
    paused = [memory.paused, *(_PAUSES[ask] for ask in asked if ask in _PAUSES)][-1]
    in_doubt = tuple(prompt.id for prompt in queued if prompt.status is PromptStatus.UNSURE)
    numbers = [prompt.id for prompt in queued]
    from_doubt_on = numbers[numbers.index(in_doubt[0]) :] if in_doubt else []
    held = tuple(number for number in numbers if number <= memory.turns.queue_held_through or number in from_doubt_on)
    reserve = memory.reserve if memory.reserve and memory.reserve.until > time.time() else None
    reserved = tuple(
        each.id for each in queued if reserve and each.status is PromptStatus.QUEUED and not each.uses_reserve
    )
    return AgentStatus(
        agent.id,
        agent.name,
        agent.session,
        agent.pane,
        agent.socket,
        agent.kind,
        agent.cwd,
        memory.state,
        memory.since,
        memory.why,
        agent.evidence,
        memory.stop.reset_at if memory.stop else None,
        memory.due_at,
        paused,
        memory.needs_user,
        memory.stop is not None,
        bool((memory.stop and memory.stop.hold) or held),
        memory.attention.incident if memory.attention else None,
        len(queued),
        held,
        attach_command(agent.socket, agent.target),
        in_doubt,
        branch,
        agent.naming.topic,
        host_name(),
        tuple(name for name in (agent.naming.given, agent.naming.former) if name not in ("", agent.name)),
        can_restart=agent.reopenable,
        reserved_prompts=reserved,
        reserve_reason=reserve.reason if reserve and reserved else "",
    )


def by_id(db: Database, agent_id: int) -> AgentStatus:
    record = agents.get(db, agent_id)
    for status in _statuses(db, [record] if record else [], however_old=True):
        return status
    raise WordedError(phrase("refusal.not_watched"))
