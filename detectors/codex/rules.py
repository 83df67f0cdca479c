"""Codex's wordings. Within a region, the first rule that matches decides."""

from detectors.reading import Blocker, Escape, State
from detectors.rules import BuiltIn, Region
from detectors.stop_rules import STOP_RULES

RETRY_COUNTDOWN = r"Reconnecting(?:\.\.\.|…)|retrying \d+/\d+ in"

RULES = (
    BuiltIn("start-up-dialog", State.NEEDS_INPUT, r"Trust this folder\?|Do you trust the|Try new model", Region.DIALOG),
    BuiltIn(
        "permission",
        State.NEEDS_INPUT,
        r"Would you like to (?:run|make|grant|allow)|Allow command\?|1\. Yes, proceed|tell Codex what to do",
        Region.DIALOG,
        escape=Escape.DECLINES,
        permission=True,
    ),
    BuiltIn(
        "read-only-panel",
        State.NEEDS_INPUT,
        r"(?s)\A>_ Session status(?!.*^› ).*esc close\Z",
        Region.DIALOG,
        blocker=Blocker.PANEL,
        escape=Escape.CLOSES,
    ),
    BuiltIn("command-center", State.NEEDS_INPUT, r"\AAgent command center", Region.DIALOG, blocker=Blocker.PANEL),
    BuiltIn("retry-countdown", State.WORKING, RETRY_COUNTDOWN, Region.STATUS, retrying=True),
    BuiltIn("interrupt-hint", State.WORKING, r"esc to inter|tab to queue", Region.STATUS),
    *STOP_RULES,
)
