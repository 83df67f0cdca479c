"""Every sentence that alerts, the bot, `status` and the pages show. `say` turns a phrase into words."""

from typing import TYPE_CHECKING

__all__ = ["WordedError", "in_english", "say", "text_of"]

if TYPE_CHECKING:
    from watcher.wording.render import WordedError, in_english, say, text_of
else:

    def __getattr__(name: str) -> object:
        """The tables are loaded when first needed, so that `status --short` can import its own words cheaply."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from watcher.wording import render

        return getattr(render, name)
