"""Gemini CLI's wordings. Within a region, the first rule that matches decides."""

from detectors.reading import Blocker, Escape, State
from detectors.rules import BuiltIn, Region
from detectors.stop_rules import STOP_RULES

RULES = (
    BuiltIn("start-up-dialog", State.NEEDS_INPUT, r"\ADo you trust|How would you like to authenticate", Region.DIALOG),
    BuiltIn(
        "permission",
        State.NEEDS_INPUT,
        r"Allow execution of|Apply this change\?|^Do you want to proceed\?|^(?:● )?(?:\d\. )?(?:Yes, )?allow once",
        Region.DIALOG,
        escape=Escape.DECLINES,
        permission=True,
    ),
    # Escape cancels the request and leaves this menu up.
    BuiltIn("quota-menu", State.LIMITED, r"\AUsage limit reached", Region.DIALOG, blocker=Blocker.LIMIT_MENU),
    BuiltIn(
        "retry-countdown",
        State.WORKING,
        r"Retrying (?:in|after) \d|Cooling down|\(Attempt \d",
        Region.STATUS,
        retrying=True,
    ),
    BuiltIn("cancel-hint", State.WORKING, r"\(esc to can|^[⠀-⣿] ", Region.STATUS),
    BuiltIn("quiet-command", State.WORKING, r"^! Shell awaiting", Region.STATUS),
    BuiltIn("daily-quota", State.LIMITED, r"exhausted your (?:daily quota|capacity|quota)|daily .{0,40}quota|per.?day"),
    BuiltIn("minute-quota", State.FAILED, r"retry (?:in|after) [\d.]{1,12}m?s\b"),  # whatever it says of billing
    *STOP_RULES,
)
