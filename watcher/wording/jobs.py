"""Jobs and their runs."""

from watcher.wording.table import Table

SENTENCES: Table = {}
