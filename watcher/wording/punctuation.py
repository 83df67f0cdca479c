"""How clauses are joined and ended."""

from watcher.wording.table import Table

SEPARATORS = {", ": "between.items", "; ": "between.clauses", ". ": "between.sentences", ": ": "between.label"}
FULL_STOP = "between.end"

SENTENCES: Table = {code: mark for mark, code in (*SEPARATORS.items(), (".", FULL_STOP))}
