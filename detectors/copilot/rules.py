"""Copilot CLI's wordings. Within a region, the first rule that matches decides."""

from detectors.reading import Blocker, Escape, State
from detectors.rules import BuiltIn, Region
from detectors.stop_rules import STOP_RULES

RETRY_NOTICE = r"(?:Request failed|Response was interrupted).{0,80}Retrying"

RULES = (
    BuiltIn(
        "start-up-dialog",
        State.NEEDS_INPUT,
        r"\AConfirm folder trust|^Do you trust the|remember this folder",
        Region.DIALOG,
    ),
    BuiltIn(
        "auto-model-menu",
        State.LIMITED,
        r"\ASwitch to auto mode\?\s+You.ve been rate limited",
        Region.DIALOG,
        blocker=Blocker.LIMIT_MENU,
        escape=Escape.CLOSES,
    ),
    BuiltIn("question", State.NEEDS_INPUT, r"\ACopilot needs information", Region.DIALOG, escape=Escape.DECLINES),
    BuiltIn(
        "plan-approval",
        State.NEEDS_INPUT,
        r"\APlan Ready for Review",
        Region.DIALOG,
        escape=Escape.DECLINES,
        permission=True,
    ),
    BuiltIn(
        "permission",
        State.NEEDS_INPUT,
        r"^Do you want to (?:run|re-run|create|edit|modify|delete|read|allow|approve|use|perform|ignore)\b"
        r"|No, and tell Copilot",
        Region.DIALOG,
        escape=Escape.DECLINES,
        permission=True,
    ),
    BuiltIn(
        "panel", State.NEEDS_INPUT, r"(?:esc (?:close|exit)|tab switch tabs)\Z", Region.DIALOG, blocker=Blocker.PANEL
    ),
    BuiltIn("retry-notice", State.WORKING, RETRY_NOTICE, Region.STATUS, retrying=True),
    BuiltIn(
        "interrupt-hint",
        State.WORKING,
        r"esc (?:esc|again to) (?:interrupt|cancel|edit prompt)|\(esc to cancel",
        Region.STATUS,
    ),
    BuiltIn(
        "credits",
        State.NEEDS_INPUT,
        r"spending limit for this session|additional usage limit",
    ),
    BuiltIn("no-licence", State.NEEDS_INPUT, r"not (?:licensed|authorized) to use|multiple GitHub Copilot licenses"),
    BuiltIn(
        "rate-limit",
        State.LIMITED,
        r"limit to reset|(?:session|weekly) rate limit|rate limit that restricts"
        r"|\A(?!Failed to get).*?limit.{0,300}again in (?:…|\.\.\.)"  # it retries only after a short wait
        r"|included AI credits|Copilot Free chat requests",
    ),
    *STOP_RULES,
    BuiltIn("gave-up", State.FAILED, r"\AFailed to get respon|\ACould not connect"),
)
