"""The interface that every agent's detector implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from detectors.reading import Reading


@dataclass(frozen=True)
class Launch:
    """What the watcher knows about an agent's command line."""

    resume_by_id: tuple[str, ...] = ()
    """Arguments that reopen a conversation; its id follows them."""
    resume_latest: tuple[str, ...] = ()
    """Arguments that reopen the folder's latest conversation."""
    skips_permissions: tuple[str, ...] = ()
    """Flags that `doctor` warns of."""
    resume_aliases: tuple[str, ...] = ()
    """Other words that reopen a conversation."""
    new_with_id: str = ""
    """The option that gives a new conversation its id, and cannot stand beside `resume_by_id`."""
    persona_file: str = ""
    """The option that adds a file's text to the system prompt."""
    persona_rivals: tuple[str, ...] = ()
    """Options that cannot stand beside it."""

    @property
    def resume_words(self) -> set[str]:
        """The words that begin the arguments which the watcher itself would add."""
        return {*self.resume_by_id[:1], *self.resume_latest[:1]}

    def reopens(self, arguments: Sequence[str]) -> bool:
        """`arguments` are the agent's own, without those of a shell or a wrapper."""
        words = {*self.resume_words, *self.resume_aliases}
        return any(argument.partition("=")[0] in words for argument in arguments)


@dataclass(frozen=True)
class Traces:
    """What gives an agent away when `runs_as` does not know it. Its arguments must still pass `runs_as`."""

    other_paths: str = ""
    """A regex for the end of a path that a packager or a launcher runs it under."""
    open_file: str = ""
    """A regex for the end of the path of a file that only its own process holds open."""
    session_file: bool = False
    """It describes its process in Claude Code's `sessions` folder."""
    scripts_wrap: bool = False
    """A script under its name may be a mere wrapper, with the agent on a terminal behind it."""


class Detector(ABC):
    """Screen in, reading out: no clock, no I/O. A capture is the output of `tmux capture-pane -p -e`."""

    name: str
    launch: Launch = Launch()
    traces: Traces = Traces()
    dialog_pattern: str = ""
    """A POSIX extended regex for a row that only a live dialog draws. tmux tests it in the same step as each write."""
    compact_command: str = ""
    """The command that makes room in a full context. Its notice must read as output with no answer."""
    dates_other_days: bool = False
    """The agent prints a date with every reset that is not today's."""
    needs_two_escapes: bool = False
    """One Escape only arms a second, which stops the turn. So none is sent at work, and the user is told why."""
    needs_ctrl_k: bool = False
    """Ctrl-U can leave the cursor before the text, where only Ctrl-K clears it."""
    unfit_start: str = ""
    """A regex for the start of text that this agent, unlike others, would not take as meant. It is never pasted."""

    @abstractmethod
    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        """Whether a process is this agent's interactive program."""

    @abstractmethod
    def read(self, capture: str, now: datetime) -> Reading:
        """Read a screen, which may have history above it. `now` is in the machine's zone."""

    def recalling(self, earlier: frozenset[str]) -> "Detector":
        """One for later screens of the same process, which knows a reading's `to_recall`."""
        return self

    @abstractmethod
    def holds_only(self, capture: str, text: str) -> bool:
        """Whether Enter would submit `text` and do nothing else.

        That is: the agent's own box holds just `text` (or its one paste chip), nothing is open but the completion
        list of a slash command that `text` names exactly, and neither the agent nor a background agent is working.
        """
