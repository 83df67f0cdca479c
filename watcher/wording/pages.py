"""The dashboard."""

from watcher.wording.table import Table

SENTENCES: Table = {}
