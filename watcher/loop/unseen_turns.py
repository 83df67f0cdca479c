"""Adds to the history the turns that only the transcript shows: between two looks, or straight before the next turn."""

from collections.abc import Sequence
from dataclasses import replace

from detectors import State
from detectors.records import Exchange
from watcher.common.labels import first_line
from watcher.common.phrases import Phrase
from watcher.observe.records.source import RecordSource
from watcher.policy import endings
from watcher.policy.actions import Action, Note
from watcher.policy.inputs import Recorded
from watcher.policy.memory import SEEN_WITHIN, Memory, Turn
from watcher.store import events
from watcher.store.agents import Agent


def catch_up(
    records: RecordSource,
    agent: Agent,
    before: Memory,
    recorded: Recorded | None,
    actions: Sequence[Action],
    now: float,
) -> tuple[Agent, Sequence[Action]]:
    """The agent and the actions of a decision, with those turns. What came before its first decision is left out."""
    memory = agent.memory
    if not agent.turns_noted_through:
        return replace(agent, turns_noted_through=now), actions
    seen = next((each for each in actions if isinstance(each, Note) and each.kind == events.FINISHED), None)
    answered = recorded and recorded.answer and recorded.at > agent.turns_noted_through
    # A turn that was under way when the agent left is given up only a little later. It may have ended unseen.
    just_left = memory.state is State.GONE and (before.state is not State.GONE or before.turns.current)
    if not (seen or ((answered or just_left) and not (memory.turns.current or memory.keys.keystroke))):
        return agent, actions
    found = records.exchanges_since(agent.kind, agent.transcript, agent.turns_noted_through) if agent.transcript else []
    others = [each for each in actions if each is not seen]
    # The transcript can lag behind the screen, and the screen's turn must not be noted again then.
    through = max(now if seen else 0, recorded.at if recorded else 0, *(each.at for each in found))
    return replace(agent, turns_noted_through=max(through, agent.turns_noted_through)), [*_notes(found, seen), *others]


def _notes(found: list[Exchange], seen: Note | None) -> list[Note]:
    if seen:
        assert seen.at is not None and seen.seconds is not None and isinstance(seen.detail, Phrase)
        since = seen.at - seen.seconds
        within = [each for each in found if each.at >= since - SEEN_WITHIN]
        if not within:
            return [*_notes(found, None), seen]
        if len(within) == 1:  # by the transcript, it began with its last `continue`
            own, prompt = found[-1], str(seen.detail.params["prompt"])
            found = [*found[:-1], replace(own, prompt=prompt or own.prompt, since=min(since, own.since))]
    return [
        endings.note(Turn(each.since, prompt=first_line(each.prompt)), each.answer, each.at - each.since)
        for each in found
    ]
