"""Text on its way to the page: no escapes, no controls and no secrets. The page never reads it as markup."""

from watcher.common.phrases import Phrase, scrubbed
from watcher.common.privacy import redact
from watcher.common.readings import without_controls
from watcher.wording import say


def cleaned(value: object) -> object:
    """The same data, with every phrase in it worded, and every string fit to send."""
    match value:
        case str() | Phrase():
            return redact(say(scrubbed(value, without_controls), clock=_marked))
        case dict():
            return {name: cleaned(item) for name, item in value.items()}
        case list() | tuple():
            return [cleaned(item) for item in value]
    return value


def _marked(moment: float, now: float) -> str:
    """The page writes it out, in the browser's zone. No one else's text can hold the mark, which is a control."""
    return f"\x1f{int(moment)}\x1f"
