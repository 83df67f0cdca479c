"""What happened, and where the time went."""

from watcher.context import Context
from watcher.store import events
from watcher.store.events import Entry


def entries(context: Context, since: float, session: str | None = None) -> list[Entry]:
    """Stops, resumes and keystrokes, oldest first. A limit's kind is "limit", and it carries its reset."""
    return [entry for entry in events.since(context.db, since) if session in (None, entry.session)]
