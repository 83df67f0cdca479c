"""The shape of a table of sentences."""

Entry = str | tuple[str, str]
Table = dict[str, Entry]
