"""The queue of prompts, which go one to a turn."""

from detectors import State
from watcher.common.phrases import Phrase, phrase
from watcher.policy import keystrokes, reserve, turns
from watcher.policy.actions import PromptStatus
from watcher.policy.inputs import QueuedPrompt
from watcher.policy.step import Step
from watcher.policy.stops.phases import Stop
from watcher.policy.whys import PAUSED


def length(step: Step) -> int:
    """A prompt is still waiting while it is typed, stranded in the box, or on its way back to the queue."""
    typed = step.keystroke.prompt_id if step.keystroke else None
    put_back = step.marked(PromptStatus.QUEUED)
    return len({typed, *put_back, *(prompt.id for prompt in step.inbox.prompts)} - {None})


def in_doubt(step: Step) -> QueuedPrompt | None:
    return next((prompt for prompt in step.inbox.prompts if prompt.in_doubt), None)


def waits_for_user(step: Step) -> bool:
    return bool(step.inbox.prompts) and not turns.next_prompt(step)


def held_because(step: Step) -> Phrase | None:
    if not length(step):
        return None
    if prompt := in_doubt(step):
        return phrase("reason.in_doubt", prompt=prompt.id)
    if waits_for_user(step):
        return turns.held_because(step.memory.turns)
    return keystrokes.failing_because(step) or (PAUSED if step.memory.paused else step.observation.blocker)


def takes_owners_text(stop: Stop | None, text: str, *, doubt: bool) -> bool:
    """Whether text that its sender is waiting on skips the wait, given a free box.

    A prompt would only bounce off a limit, so it waits for the resume, unless none is coming without the user's word.
    Only a command passes a prompt in `doubt`.
    """
    return text.startswith("/") or (not doubt and (stop is None or stop.kind is State.FAILED or stop.hold is not None))


def act(step: Step) -> None:
    if prompt := _ready(step):
        keystrokes.submit(step, prompt.text, phrase("typed_for.prompt", source=prompt.source), prompt)


def _ready(step: Step) -> QueuedPrompt | None:
    memory, state = step.memory, step.reading.state
    if not step.inbox.prompts or state in (State.WORKING, State.UNKNOWN):
        return None
    if state is State.IDLE and not memory.stop:
        if memory.turns.current or not step.settled():
            return None
        if not memory.paused and (prompt := reserve.next_prompt(step)):
            return prompt
    for prompt in step.inbox.prompts:
        rushed = step.now < prompt.rush_until and not prompt.in_doubt
        if rushed and takes_owners_text(memory.stop, prompt.text, doubt=bool(in_doubt(step))) and step.settled():
            return prompt
    return None
