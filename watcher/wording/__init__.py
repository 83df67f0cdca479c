"""Every sentence that alerts, the bot, `status` and the pages show. `say` turns a phrase into words."""

from watcher.wording.render import WordedError, say, text_of

__all__ = ["WordedError", "say", "text_of"]
