"""One agent while the watcher runs. Only the methods here change it."""

from dataclasses import dataclass, replace

from detectors import State
from watcher.observe.facts import Facts
from watcher.policy.asks import Request
from watcher.store.agents import Agent
from watcher.store.prompts import Prompt
from watcher.tmux.receipts import Receipt


@dataclass(eq=False)
class Tracked:
    agent: Agent
    facts: Facts = Facts()  # noqa: RUF009 (it is frozen)
    wake_at: float | None = 0
    busy: bool = False
    """Keys are on their way, or it is being restarted."""
    guessed: bool = False
    """It was given its pane though another record fitted as well."""

    # For its next decision.
    prompts: tuple[Prompt, ...] = ()
    requests: tuple[Request, ...] = ()
    receipt: Receipt | None = None
    receipt_read: bool = False
    after_gap: bool = True

    decided_state: State | None = None
    """In this run of the watcher."""
    dry_run_told: bool = False
    """A dry run has said what it would type in that state."""

    def due(self, now: float) -> bool:
        return not self.busy and self.wake_at is not None and self.wake_at <= now

    def wake(self) -> None:
        """It stays due until it has been decided on."""
        self.wake_at = 0

    def become(self, agent: Agent) -> None:
        """For the roster, which stores it."""
        self.agent = agent

    def placed(self, *, by_guess: bool) -> None:
        self.guessed = by_guess
        self.wake()

    def see(self, facts: Facts) -> None:
        if facts.is_news_after(self.facts):
            self.wake()
        self.facts = facts

    def clock_jumped(self) -> None:
        """The agent slept too, so it has not stalled."""
        if screen := self.facts.screen:
            self.facts = replace(self.facts, screen=replace(screen, progress_at=None))
        self.wake()

    def receive(self, prompts: tuple[Prompt, ...], new_requests: tuple[Request, ...]) -> None:
        if prompts != self.prompts or new_requests:
            self.prompts, self.requests = prompts, self.requests + new_requests
            self.wake()

    def decided(self, wake_at: float | None) -> None:
        self.wake_at, self.requests, self.receipt, self.receipt_read, self.after_gap = wake_at, (), None, False, False
        if self.agent.memory.state is not self.decided_state:
            self.decided_state, self.dry_run_told = self.agent.memory.state, False

    def set_busy(self, busy: bool) -> None:
        self.busy = busy
        if not busy:
            self.wake()

    def moved(self, receipt: Receipt | None, *, dry_run: bool = False) -> None:
        """With no receipt, tmux stopped answering in the middle of the move."""
        self.receipt = receipt
        self.dry_run_told |= dry_run
        self.wake()

    def read_from_tmux(self, receipt: Receipt | None) -> None:
        """What the pane remembers of a move that was cut off. None if the pane has gone."""
        self.receipt, self.receipt_read, self.after_gap = receipt, True, True
