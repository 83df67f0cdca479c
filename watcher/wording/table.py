"""The shape of a table of sentences."""

Table = dict[str, str | tuple[str, str]]
