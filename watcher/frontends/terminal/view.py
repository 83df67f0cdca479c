"""What the tabs have in common, and what they may ask of the app around them."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Protocol

from textual.containers import VerticalScroll
from textual.widget import Widget

from watcher.common.phrases import Text, phrase
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.overview import Overview
from watcher.frontends.terminal.rows import Rows
from watcher.frontends.terminal.text import Label
from watcher.operations.agents import AgentStatus
from watcher.operations.calls import Client

_FAR = 10**9


class Shell(Protocol):
    client: Client
    overview: Overview

    def tell(self, text: Text, style: str = "") -> None:
        """Above the keys, until the next key."""

    def attempt(self, work: Callable[[], Awaitable[object]], only: str = "") -> None:
        """In the background; a refusal is told. It cancels earlier work that has the same `only`."""

    def draw(self) -> None: ...

    def reload(self, *, config: bool = False) -> None:
        """Read the state again now."""

    def jump(self, agent: AgentStatus) -> None: ...

    def run_init(self) -> None: ...


class View(Widget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell

    @property
    def typing(self) -> bool:
        """Keys are text, but for those in `keys`."""
        return False

    def lost_by_closing(self) -> Text | None:
        """A sentence, if closing the UI would cut work off."""
        return None

    async def load(self) -> None:
        """About once a second while it shows, and never twice at once."""

    def draw(self) -> None:
        """From what is loaded. It repaints only what has changed."""

    def keys(self) -> Sequence[Key]:
        return ()


class Sheet(VerticalScroll, can_focus=False):
    """Text that scrolls."""

    def __init__(self, id: str | None = None) -> None:
        self.text = Label()
        super().__init__(self.text, id=id)

    def keys(self) -> list[Key]:
        return [
            Key("pageup", partial(self.scroll_page_up, animate=False), phrase("terminal.key.scroll"), in_bar=False),
            Key("pagedown", partial(self.scroll_page_down, animate=False)),
        ]


def moves(rows: Rows[Any]) -> list[Key]:
    return [
        Key("up k", partial(rows.move, -1), phrase("terminal.key.choose"), in_bar=False),
        Key("down j", partial(rows.move, 1)),
        Key("home", partial(rows.move, -_FAR)),
        Key("end", partial(rows.move, _FAR)),
    ]
