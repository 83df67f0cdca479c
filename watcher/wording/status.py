"""Listings of agents, as `status` and the bot show them."""

from watcher.wording.table import Table

SENTENCES: Table = {}
