"""Which agents a word means. It must match exactly, and where it fits several, none is preferred."""

from collections.abc import Container, Sequence

from detectors import State
from watcher.common.labels import THIS_MACHINE, host_name
from watcher.common.phrases import Text, phrase
from watcher.common.text import shorten
from watcher.store.statuses import AgentStatus
from watcher.wording import WordedError


class AmbiguousAgentError(WordedError):
    def __init__(self, text: Text, candidates: tuple[AgentStatus, ...]) -> None:
        super().__init__(text)
        self.candidates = candidates


def words_for(agent: AgentStatus) -> set[str]:
    """Those that the state alone can tell."""
    names = {agent.own_name, *agent.other_names, agent.session}
    if not agent.via:
        return names | places_of(agent)
    # A bare pane id stays this machine's, as a script's $TMUX_PANE is.
    return names | {f"{agent.via}/{word}" for word in names | places_of(agent)}


def on_this_machine(target: str) -> str | None:
    """What follows `local/`, or this machine's own name."""
    machine, _, rest = target.partition("/")
    return rest if machine in (THIS_MACHINE, host_name()) and rest else None


def address(agent: AgentStatus) -> str:
    """Fits no agent on another machine."""
    return agent.name if agent.via else f"{THIS_MACHINE}/{agent.name}"


def _fits(agent: AgentStatus, target: str) -> bool:
    return not words_for(agent).isdisjoint([target] if agent.via else [target, on_this_machine(target)])


def places_of(agent: AgentStatus) -> set[str]:
    return {agent.session, agent.pane, f"{agent.session}:{agent.pane}"}


def matching(everyone: Sequence[AgentStatus], target: str, in_place: Container[int] = ()) -> list[AgentStatus]:
    """`in_place` holds the ids of the agents that tmux has at that target now."""
    found = [each for each in everyone if each.id in in_place or _fits(each, target)]
    if not everyone:
        raise WordedError(phrase("refusal.unknown_name.none_watched", name=shorten(target, 60)))
    if not found:
        names = shorten(", ".join(each.title for each in everyone), 300)
        raise WordedError(phrase("refusal.unknown_name", name=shorten(target, 60), names=names))
    return found


def present(found: Sequence[AgentStatus]) -> list[AgentStatus]:
    """Agents that have gone count only when no other fits."""
    return [each for each in found if each.state is not State.GONE] or list(found)


def one(found: Sequence[AgentStatus], target: str) -> AgentStatus:
    meant = tuple(present(found))
    if len({each.via for each in meant}) > 1:
        names = shorten(", ".join(dict.fromkeys(map(address, meant))), 600)
        raise AmbiguousAgentError(phrase("host_refusal.ambiguous", name=target, names=names), meant)
    if len({each.socket for each in meant}) > 1:
        raise AmbiguousAgentError(phrase("refusal.ambiguous.servers", name=target), meant)
    if len(meant) > 1:
        names = shorten(", ".join(f"{each.name} ({each.session}:{each.pane})" for each in meant), 600)
        raise AmbiguousAgentError(phrase("refusal.ambiguous", name=target, names=names), meant)
    return meant[0]
