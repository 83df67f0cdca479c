"""OpenCode's wordings. Within a region, the first rule that matches decides."""

from detectors.reading import Blocker, Escape, State
from detectors.rules import BuiltIn, Region
from detectors.stop_rules import STOP_RULES

RULES = (
    # Escape only goes back to the first step.
    BuiltIn("permission-step", State.NEEDS_INPUT, r"\A△ ?(?:Always|Reject)", Region.DIALOG, permission=True),
    BuiltIn(
        "permission",
        State.NEEDS_INPUT,
        r"\A△ ?Permission|^Allow once\b",
        Region.DIALOG,
        escape=Escape.DECLINES,
        permission=True,
    ),
    BuiltIn("question", State.NEEDS_INPUT, r"^(?:⇆ tab|⇆ enter|(?:⇆ )?↑↓ )", Region.DIALOG, escape=Escape.DECLINES),
    BuiltIn("panel", State.NEEDS_INPUT, r"\A.* esc\Z", Region.DIALOG, blocker=Blocker.PANEL),
    BuiltIn("subagent-view", State.IDLE, r"\A.*Parent.*Prev", Region.DIALOG, blocker=Blocker.PANEL),
    BuiltIn("interrupt-hint", State.WORKING, r"\A(?:[■⬝]{8}|\[⋯\])\s*esc\b", Region.STATUS),
    BuiltIn(
        "retry-countdown",
        State.WORKING,
        r"\A[■⬝]+ ?[^■⬝\s]|retrying (?:in|att)|attempt #",
        Region.STATUS,
        retrying=True,
    ),
    *STOP_RULES,
    # It shows an error without its status, so the advice may be all there is to go by.
    BuiltIn("try-again", State.FAILED, r"try again later|(?:re)?try your request|\Aterminated|\Afailed to fetch"),
)
