"""The bot's own answers."""

from watcher.wording.table import Table

SENTENCES: Table = {}
