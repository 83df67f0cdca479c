"""What a key does, and the bars that name keys and tabs and take a click for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content

from watcher.common.phrases import Text
from watcher.frontends.terminal.text import ACCENT, Label, words

_CAPS = {"question_mark": "?", "escape": "Esc", "enter": "Enter", "tab": "Tab", "up": "↑↓", "pageup": "PgUp/Dn"}
Choice = tuple[Content, Callable[[], object]]


@dataclass(frozen=True)
class Key:
    names: str
    """Textual's, with spaces between. The first is the one that is shown."""
    act: Callable[[], object]
    label: Text = ""
    in_bar: bool = True
    """Otherwise only the list of all keys has it."""
    once: bool = False
    """Held or doubled, it acts once."""

    @property
    def cap(self) -> str:
        name = self.names.split()[0]
        return _CAPS.get(name) or (f"^{name[5:].upper()}" if name.startswith("ctrl+") else name)

    @property
    def choice(self) -> Choice:
        return Content.styled(self.cap, f"bold {ACCENT}") + " " + words(self.label), self.act


class Bar(Label):
    """Choices side by side, on further lines if need be. The second click of a double click does nothing."""

    def __init__(self, id: str | None = None, gap: int = 2) -> None:
        super().__init__(id)
        self._gap = gap
        self._choices: Sequence[Choice] = ()
        self._places: list[tuple[int, range, Callable[[], object]]] = []

    def offer(self, choices: Sequence[Choice]) -> None:
        self._choices, self._places = choices, []
        width, shown, x, y = self.size.width or self.app.size.width, Content(), 0, 0
        for content, act in choices:
            if x and x + self._gap + content.cell_length > width:
                shown, x, y = shown + "\n", 0, y + 1
            elif x:
                shown, x = shown + " " * self._gap, x + self._gap
            self._places.append((y, range(x, x + content.cell_length), act))
            shown, x = shown + content, x + content.cell_length
        self.show(shown)

    def on_resize(self) -> None:
        self.offer(self._choices)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 1 and (at := event.get_content_offset(self)) is not None:
            for y, span, act in self._places:
                if at.y == y and at.x in span:
                    self.app.call_next(act)


def tab(label: Text, act: Callable[[], object], *, shown: bool) -> Choice:
    return words(label).pad(1, 1).stylize(f"bold reverse {ACCENT}" if shown else "$quiet"), act
