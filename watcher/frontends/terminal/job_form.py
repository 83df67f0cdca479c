"""The form that adds or edits a job. Settings that it has no field for stay as they are."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input

from watcher.common.phrases import Text, phrase
from watcher.common.readings import without_controls
from watcher.frontends.terminal.keys import Key
from watcher.frontends.terminal.prompt_box import TextBox
from watcher.frontends.terminal.text import ACCENT, Label, line, words

_FIELDS = ("name", "when", "prompt", "cwd", "session", "model")


class JobForm(VerticalScroll, can_focus=False):
    def __init__(self, save: Callable[[], None], close: Callable[[], None]) -> None:
        super().__init__()
        self._save, self._close = save, close
        self.editing = ""
        """The job's name. Empty for a new one."""
        self._before: dict[str, str] = {}
        self._title = Label("title")
        self._labels = {name: Label(classes="field") for name in _FIELDS}
        self._boxes = {
            name: TextBox(id=name) if name == "prompt" else Input(id=name, compact=True, select_on_focus=False)
            for name in _FIELDS
        }
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._title
        for name in _FIELDS:
            yield from (self._labels[name], self._boxes[name])

    def open(self, editing: str, settings: Mapping[str, object]) -> None:
        self.editing, self.display = editing, True
        for name, box in self._boxes.items():
            text = without_controls(str(settings.get(name, "")))
            if isinstance(box, Input):
                box.value, box.cursor_position = text, len(text)
            else:
                box.load_text(text)
        self._before = self._values() if editing else dict.fromkeys(_FIELDS, "")
        self._boxes["name"].disabled = bool(editing)
        self.screen.set_focus(self._boxes["when" if editing else "name"])

    def _values(self) -> dict[str, str]:
        return {name: (box.value if isinstance(box, Input) else box.text).strip() for name, box in self._boxes.items()}

    @property
    def changes(self) -> dict[str, str]:
        """A field that was emptied has an empty value."""
        return {name: value for name, value in self._values().items() if value != self._before[name]}

    def draw(self) -> None:
        title = phrase("terminal.job.edit", name=self.editing) if self.editing else phrase("terminal.job.new")
        self._title.show(line(title, f"bold {ACCENT}"))
        hints: dict[str, Text] = {
            "when": phrase("terminal.hint.when", example="every weekday at 9am"),
            "prompt": phrase("terminal.hint.prompt_elsewhere") if self.editing and not self._before["prompt"] else "",
            "cwd": phrase("terminal.hint.cwd"),
            "session": phrase("terminal.hint.session"),
            "model": phrase("terminal.hint.model", example="haiku"),
        }
        for name, box in self._boxes.items():
            self._labels[name].show(words(phrase(f"terminal.field.{name}")))
            box.placeholder = line(hints.get(name)).plain

    def on_show(self) -> None:
        """A click on another tab has taken the focus away."""
        if self.screen.focused is None:
            self._step(1)

    def on_resize(self) -> None:
        if self.display and (box := self.screen.focused):
            box.scroll_visible(animate=False)

    def keys(self) -> list[Key]:
        in_prompt = self.screen.focused is self._boxes["prompt"]
        return [
            Key("ctrl+s", self._save, phrase("terminal.key.save"), once=True),
            Key("tab" if in_prompt else "tab enter down", lambda: self._step(1), phrase("terminal.key.next_field")),
            Key("shift+tab" if in_prompt else "shift+tab up", lambda: self._step(-1)),
            Key("escape ctrl+c", self._close, phrase("terminal.key.cancel")),
        ]

    def _step(self, by: int) -> None:
        boxes = [box for box in self._boxes.values() if not box.disabled]
        at = next((index for index, box in enumerate(boxes) if box is self.screen.focused), -by)
        self.screen.set_focus(boxes[(at + by) % len(boxes)])
