"""A list whose choice follows the item and not the row. Only the rows in sight are drawn."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from watcher.frontends.terminal.text import ACCENT, cell, same

T = TypeVar("T")


class Rows(ScrollView, Generic[T], can_focus=False):
    COMPONENT_CLASSES = {"rows--chosen"}  # noqa: RUF012

    def __init__(
        self,
        key: Callable[[T], Hashable],
        draw: Callable[[T, int], Sequence[Content]],
        on_choice: Callable[[], None],
        id: str | None = None,
    ) -> None:
        """`draw` is given an item and a width, and returns `lines_each` lines."""
        super().__init__(id=id)
        self._key_of, self._draw, self._on_choice = key, draw, on_choice
        self.items: Sequence[T] = ()
        self.lines_each = 1
        self._index = 0
        self._drawn: dict[int, Sequence[Content]] = {}

    @property
    def chosen(self) -> T | None:
        return self.items[self._index] if self.items else None

    def show(self, items: Sequence[T]) -> None:
        was, keys = self.chosen, [self._key_of(item) for item in items]
        key = None if was is None else self._key_of(was)
        index = keys.index(key) if key in keys else max(min(self._index, len(items) - 1), 0)
        moved, self.items, self._index = index != self._index, items, index
        if self.virtual_size != (size := Size(0, len(items) * self.lines_each)):
            self.virtual_size = size
            self._drawn.clear()
            self.refresh(layout=True)
        if moved:
            self.call_after_refresh(self._bring_into_sight)
        if key != (keys[index] if keys else None):
            self._on_choice()
        self.redraw()

    def redraw(self) -> None:
        """Repaints the rows that now read differently."""
        top = self.scroll_offset.y
        for index, drawn in list(self._drawn.items()):
            first = index * self.lines_each
            in_sight = index < len(self.items) and top - self.lines_each < first < top + self.size.height
            if not (in_sight and all(map(same, drawn, self._lines(index)))):
                del self._drawn[index]
                self.refresh_lines(first, self.lines_each)

    def choose(self, index: int) -> None:
        if self.items and (index := max(min(index, len(self.items) - 1), 0)) != self._index:
            self._index = index
            self._bring_into_sight()
            self._on_choice()
            self.redraw()

    def move(self, by: int) -> None:
        self.choose(self._index + by)

    def _bring_into_sight(self) -> None:
        row = Region(0, self._index * self.lines_each, 1, self.lines_each)
        self.scroll_to_region(row, animate=False, immediate=True)

    def _lines(self, index: int) -> Sequence[Content]:
        width, mark = self.scrollable_content_region.width, "▌" if index == self._index else " "
        return [
            Content.styled(mark, ACCENT) + cell(each, width - 1) for each in self._draw(self.items[index], width - 2)
        ]

    def render_line(self, y: int) -> Strip:
        index, part = divmod(y + self.scroll_offset.y, self.lines_each)
        if index >= len(self.items):
            return Strip.blank(self.size.width, self.rich_style)
        if index not in self._drawn:
            self._drawn[index] = self._lines(index)
        style = self.get_visual_style("rows--chosen") if index == self._index else self.visual_style
        content = self._drawn[index][part]
        return Visual.to_strips(self, content, content.cell_length, 1, style, apply_selection=False)[0]

    def on_resize(self) -> None:
        self._drawn.clear()
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := (offset.y + self.scroll_offset.y) // self.lines_each) < len(self.items):
            self.choose(index)
