"""The `[[jobs]]` tables."""

from watcher.edges.config.fields import Section, Text


class JobConfig(Section):
    name: Text
