"""OpenCode does not show that its view is scrolled up, so the end of an old turn looks like the end of the newest.

The ends that have been on screen are therefore recalled. One that work has followed since is an old one.
"""

from dataclasses import replace

from detectors.layout import LastTurn, Layout
from detectors.reading import Newest

_ENDS = (Newest.OUTPUT, Newest.STOP, Newest.INTERRUPTION, Newest.PROMPT)


def with_recall(layout: Layout, recalled: frozenset[str]) -> Layout:
    """An entry is an end's fingerprint. One that no work has followed has the footer too, after a space."""
    if layout.busy or layout.dialog:
        return replace(layout, to_recall=frozenset(map(_end, recalled)))
    if layout.box is None or layout.obstacle or layout.turn.newest not in _ENDS:
        return layout
    # The footer counts the newest turn's tokens, so it shows work that was too quick to see, and a change of session.
    end, footer = layout.turn.progress, f" {layout.status}"
    latest = {entry for entry in recalled if entry.endswith(footer)}
    older = frozenset(map(_end, recalled - latest))
    # A new prompt would have set it to work.
    if latest and end + footer not in latest and (end in older or layout.turn.newest is Newest.PROMPT):
        return replace(layout, turn=LastTurn(progress=end), scrolled=True)
    return replace(layout, to_recall=older | latest | {end + footer})


def _end(entry: str) -> str:
    return entry.partition(" ")[0]
