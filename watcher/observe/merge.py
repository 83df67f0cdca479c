"""Makes one observation of the facts. Pure. Where two sources have a say, the first in this table wins.

| Question               | In order                                                                       |
|------------------------|--------------------------------------------------------------------------------|
| What is its state?     | The process table, if no agent is in front; the screen                         |
| What forbids typing?   | An unwritable state; unread input; a dry run; the pane's mode; the screen      |
| What allows it?        | The screen alone                                                               |
| Which conversation?    | The agent's records; what was stored for the same process                      |
"""

from collections.abc import Collection
from dataclasses import replace

from detectors import Reading, State
from watcher.common.readings import last_lines, shows_only
from watcher.observe.facts import Facts
from watcher.policy.inputs import Departure, Observation, Obstacle
from watcher.policy.prompts import as_pasted
from watcher.store.agents import Agent

_OBSTACLES = (
    Obstacle.STATE_UNWRITABLE,
    Obstacle.INPUT_UNREAD,
    Obstacle.DRY_RUN,
    Obstacle.COPY_MODE,
    Obstacle.INPUT_OFF,
)


def merge(facts: Facts, agent: Agent | None = None, own_obstacles: Collection[Obstacle] = ()) -> Observation:
    """`agent` is the record from before these facts. `own_obstacles` lie in the watcher, not in the pane."""
    pane, process, screen = facts.pane, facts.process, facts.screen
    obstacles = {*own_obstacles, pane and pane.obstacle, facts.input_unread and Obstacle.INPUT_UNREAD}
    typed = agent.memory.keys.keystroke if agent else None
    new_process = bool(agent and process and process.identity != agent.process)
    moved = bool(agent and process and agent.process and (agent.kind, agent.cwd) != (process.detector.name, facts.cwd))
    seen = Observation(
        screen.reading if screen else _gone(facts),
        next((each for each in _OBSTACLES if each in obstacles), None),
        facts.departure or Departure(),
        new_process,
        other_project=new_process and moved,
        last_key_at=facts.last_key_at,
        input_unread=facts.input_unread,
        conversation_since=process.conversation_since if process else None,
    )
    if not (screen and process):
        return seen
    return replace(
        seen,
        capture=facts.capture,
        last_output_at=screen.printed_by,
        last_progress_at=screen.progress_at,
        holds_our_text=typed is not None and shows_only(process.detector, facts.capture, as_pasted(typed.text)),
    )


def _gone(facts: Facts) -> Reading:
    return Reading(State.GONE, "process", last_lines(facts.capture) if facts.pane and facts.pane.dead else "")


def identified(agent: Agent, facts: Facts) -> Agent:
    """The record, with the process and the conversation that the facts show."""
    if facts.process and facts.process.identity != agent.process:
        kind, process = facts.process.detector.name, facts.process.identity
        agent = replace(agent, kind=kind, cwd=facts.cwd, process=process, conversation_file="")
    if found := facts.conversation:
        agent = replace(agent, conversation_id=found.id, conversation_file=str(found.file))
    return agent
