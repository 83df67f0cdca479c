"""One decision in the making."""

from dataclasses import dataclass, field

from detectors import Reading
from watcher.common.phrases import Phrase
from watcher.policy.actions import Action, MarkPrompt, PromptStatus
from watcher.policy.inputs import Inbox, Observation, Settings
from watcher.policy.memory import Keystroke, Memory

SETTLE = 1.5
"""A capture can catch a half-drawn frame, so a screen must last this long to end a stop or a turn."""
USER_PRESENT = 30
"""How long after their last key a person counts as working in a pane."""


@dataclass
class Step:
    before: Memory
    """As the last decision left it."""
    memory: Memory
    observation: Observation
    inbox: Inbox
    now: float
    settings: Settings
    actions: list[Action] = field(default_factory=list)
    wake_at: float | None = None
    """When the same observation would lead to another decision."""

    @property
    def reading(self) -> Reading:
        return self.observation.reading

    @property
    def keystroke(self) -> Keystroke | None:
        return self.memory.keys.keystroke

    @property
    def tasks(self) -> Phrase | None:
        return self.observation.tasks.summary if self.observation.tasks else None

    @property
    def requeued(self) -> list[int]:
        """Prompts that this decision puts back at the head of the queue. Only the next inbox shows them there."""
        return self.marked(PromptStatus.QUEUED) + self.marked(PromptStatus.UNSURE)

    def marked(self, status: PromptStatus) -> list[int]:
        return [each.prompt_id for each in self.actions if isinstance(each, MarkPrompt) and each.status is status]

    def do(self, *actions: Action) -> None:
        self.actions.extend(actions)

    def reached(self, moment: float) -> bool:
        """Whether a moment has come. If not, ask to be woken then."""
        if self.now < moment and (self.wake_at is None or moment < self.wake_at):
            self.wake_at = moment
        return self.now >= moment

    def settled(self) -> bool:
        return self.reached(self.memory.steady_since + SETTLE)

    def attended(self, within: float = USER_PRESENT) -> bool:
        pressed = self.observation.last_key_at
        return pressed is not None and pressed <= self.now and not self.reached(pressed + within)


def gist(text: str) -> str:
    """The end of a text, the same however it is wrapped."""
    return "".join(text.split())[-80:]
