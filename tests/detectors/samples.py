"""The labelled screens, and frames to put other text in."""

import json
import textwrap
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from detectors.claude import ClaudeDetector
from detectors.codex import CodexDetector
from detectors.copilot import CopilotDetector
from detectors.gemini import GeminiDetector
from detectors.opencode import OpenCodeDetector

FOLDER = Path(__file__).parent.parent / "screens"
DETECTORS = {
    each.name: each
    for each in (ClaudeDetector(), CodexDetector(), GeminiDetector(), CopilotDetector(), OpenCodeDetector())
}
NOW = datetime(2026, 12, 31, 11, 0, tzinfo=UTC)
LIMIT = "You've hit your 5-hour limit · resets 3pm (UTC)"
RED, GREY, PLAIN = "\x1b[38;5;211m", "\x1b[38;5;246m", "\x1b[39m"


def _records(name):
    return [json.loads(line) for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


LABELS = {label["file"].removesuffix(".ansi"): label for label in _records("labels.jsonl")}
WORDINGS = _records("wordings.jsonl")


@cache
def capture(name):
    return ((FOLDER if name in LABELS else FOLDER / "more") / f"{name}.ansi").read_text(encoding="utf-8")


def detector_of(name):
    return DETECTORS[name.partition("_")[0]]


def moment_of(record):
    return datetime.fromisoformat(record["now"]).astimezone(ZoneInfo(record["tz"]))


def reset_of(record):
    return record["reset_at"] and datetime.fromisoformat(record["reset_at"])


@cache
def read(name, edit=str):
    return detector_of(name).read(edit(capture(name)), moment_of(LABELS[name]) if name in LABELS else NOW)


def read_claude(screen):
    return DETECTORS["claude"].read(screen, NOW)


def claude_error(text, width=80):
    first, *rest = textwrap.wrap(text, width - 5, break_on_hyphens=False)
    return "\n".join([f"{GREY}  ⎿ \xa0{RED}{first}{PLAIN}", *(f"     {RED}{row}{PLAIN}" for row in rest)])


def claude_screen(transcript, box="", footer="? for shortcuts", width=80):
    rule = f"{GREY}{'─' * width}{PLAIN}"
    return f"{transcript}\n\n{rule}\n❯\xa0{box}\n{rule}\n{textwrap.indent(footer, '  ')}\n"


def claude_stopped(text, width=80, **parts):
    return claude_screen(f"❯ fix it\n{claude_error(text, width)}", width=width, **parts)


def claude_dialog(text, transcript="❯ fix it"):
    return f"{transcript}\n\n{GREY}{'─' * 80}{PLAIN}\n{text}\n"


def codex_screen(transcript, width=80):
    rule = f"{GREY}{'─' * width}{PLAIN}"
    box = "› \x1b[2mAsk Codex to do anything\x1b[0m"
    return f"› fix it\n\n{transcript}\n\n{rule}\n{box}\n{rule}\n  ? for shortcuts\n"


def gemini_screen(transcript, status=""):
    box = " >   Type your message or @path/to/file"
    return f" > fix it\n\n{transcript}\n\n{status}\n{'─' * 80}\n Shift+Tab to accept edits\n\n{box}\n\n ~/app\n"


def gemini_dialog(text):
    rows = "\n".join(f"│ {row.removeprefix('│').strip():76} │" for row in text.split("\n"))
    return f" > fix it\n\n╭{'─' * 78}╮\n{rows}\n╰{'─' * 78}╯\n"


def copilot_screen(timeline, width=80):
    rule = "─" * width
    return f" ❯ fix it\n\n{timeline}\n\n ~/app\n{rule}\n❯\n{rule}\n Interactive · Manual Approval\n"


def copilot_stopped(text, width=80):
    """Wrapped to the whole width, and then drawn under the scroll bar."""
    first, *rest = textwrap.wrap(text, width - 3, break_on_hyphens=False)
    rows = [f" ✗ {first}", *(f"   {row}" for row in rest), ""]
    drawn = (f"{row[:3]:3}\x1b[1m{row[3 : width - 2]:{width - 5}}\x1b[0m ┃" for row in rows)
    return copilot_screen("\n".join(drawn), width).replace("┃\n\n", "┃\n")


def framed(wording):
    """A bare wording, in the place where its agent draws that sort of text."""
    text, state = wording["text"], wording["state"]
    if wording["agent"] == "codex":
        if state == "needs_input":
            return "› fix it\n\n" + "\n".join(row if row[:1] in "›│" else f"  {row}" for row in text.split("\n"))
        mark = {"failed": "■ ", "working": "◦ ", "idle": "⚠ "}[state]
        return codex_screen(text if text[0] in "⚠│" else mark + text)
    if wording["agent"] == "gemini":
        if state == "working":
            return gemini_screen("", status=text)
        if state == "idle":
            return gemini_screen(f"╭──╮\n{text}\n╰──╯")
        return gemini_dialog(text if "●" in text else f"{text}\n\n● 1. Keep trying\n2. Stop")
    if state == "needs_input" or "What do you want to do?" in text:
        head, _, menu = text.rpartition("What do")
        if banner := [row for row in head.split("\n") if "hit your" in row]:
            return claude_dialog(f"  What do{menu}", f"❯ fix it\n{claude_error(banner[0])}")
        return claude_dialog(text)
    if state == "working":
        return claude_screen(f"❯ fix it\n{text}" if "⎿" in text else f"❯ fix it\n\n✻ {text}", footer="")
    if text[0] in "⏺●":
        coloured = text.replace("⎿  ", f"⎿  {RED}") if "⎿" in text else RED + text
        return claude_screen(f"❯ fix it\n\n{coloured}{PLAIN}")
    return claude_screen("❯ fix it\n\n● Done.", footer=text)
