"""Text on its way to the screen. It becomes `Content` here, so that no widget ever reads it as markup."""

from textual.content import Content
from textual.widgets import Static

from watcher.common.phrases import Text, phrase, scrubbed
from watcher.common.privacy import redact
from watcher.common.readings import without_controls
from watcher.wording import say
from watcher.wording.times import format_duration

QUIET, GOOD, WARNING, BAD, ACCENT = "$quiet", "$text-success", "$text-warning", "$text-error", "$text-primary"
DOT = Content.styled(" · ", QUIET)


def words(text: Text | None, style: str = "") -> Content:
    """Worded, with no escapes, no controls and none of our secrets."""
    return Content.styled(redact(say(scrubbed(text or "", without_controls))).expandtabs(4), style)


def line(text: Text | None, style: str = "") -> Content:
    return Content.styled(" ".join(words(text).plain.split()), style)


def lines(*parts: Content | None, between: str = "\n") -> Content:
    """Empty ones are left out."""
    return Content(between).join(part for part in parts if part)


def dotted(*parts: Content | None) -> Content:
    return DOT.join([part for part in parts if part])


def cell(content: Content, width: int) -> Content:
    """Exactly so many columns wide, in Chinese too."""
    cut = content.truncate(max(width, 1), ellipsis=True)
    return cut + " " * (width - cut.cell_length)


def columns(*cells: tuple[Content, int]) -> Content:
    return Content("  ").join([cell(*each) for each in cells])


def countdown(moment: float, now: float) -> Text:
    return phrase("page.time.in", duration=format_duration(moment - now)) if moment > now else phrase("page.time.now")


def same(one: Content, other: Content) -> bool:
    return (one.plain, one.spans) == (other.plain, other.spans)


class Label(Static):
    """Repaints only on a change, and takes no room while it is empty."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(markup=False, id=id, classes=classes)
        self.shown = Content()
        self.display = False

    def show(self, content: Content | None) -> None:
        if not same(content := content or Content(), self.shown):
            self.shown, self.display = content, bool(content)
            self.update(content)
