"""Claude Code."""

from collections.abc import Sequence
from datetime import datetime

from detectors.agent import LayoutDetector, with_reset
from detectors.base import Launch, Traces
from detectors.claude import layout as claude_layout
from detectors.claude.rules import RULES
from detectors.layout import Layout
from detectors.patterns import lazy_regex
from detectors.process import CommandLine, renamed
from detectors.reading import Newest, Reading, State
from detectors.rules import Region, first_match
from detectors.screen import Screen, plain_text
from detectors.stop_rules import is_server_refusal
from detectors.text import squeeze, unwrap

__all__ = ["ClaudeDetector", "read_stop"]

_COMMAND_LINE = CommandLine(
    path=r"claude(?:\.exe|\.js|\.py|\.sh)?|claude/versions/[^/]+|claude-code/cli(?:-wrapper)?\.[cm]?js",
    headless_flags=r"-c?pc?|--print|-v|--version|-h|--help|--chrome-native-host|--claude-in-chrome-mcp|--ripgrep",
    headless_commands=r"mcp|agents|auth|config|daemon|doctor|install|plugins?|setup-token|update|upgrade",
    options_with_value=r"-n|--(?:name|model|agents?|effort|settings|session-id|permission-mode|plugin-dir|debug-file"
    r"|fallback-model|setting-sources|(?:append-)?system-prompt(?:-file)?)",
    switches=r"--(?:verbose|bare|(?:no-)?chrome|ide|strict-mcp-config|(?:allow-)?dangerously-skip-permissions)",
)
_CHIP = lazy_regex(r"\[Pasted text #(?P<number>\d{1,9})(?: \+(?P<lines>\d{1,9}) lines?)?\]")
_CHIP_LENGTH = 800  # UTF-16 units; a shorter paste of one line is shown in full
_COMPLETION = lazy_regex(r"  (❯ |  )?(/[\w:-]+)(?: \([\w, -]+\))?  +\S")


class ClaudeDetector(LayoutDetector):
    name = "claude"
    rules = RULES
    traces = Traces(
        other_paths=rf"{renamed('claude')}|claude[-_](?:local[-_])?launcher\.[cm]?js",
        session_file=True,
        scripts_wrap=True,
    )
    launch = Launch(
        resume_by_id=("--resume",),
        resume_latest=("--continue",),
        skips_permissions=(
            "--dangerously-skip-permissions",
            "--permission-mode=bypassPermissions",
            "bypassPermissions",
        ),
        resume_aliases=("-r", "-c"),
        new_with_id="--session-id",
        persona_file="--append-system-prompt-file",
        persona_rivals=("--append-system-prompt",),  # 2.1.240 refuses the two together
    )
    compact_command = "/compact"
    dialog_pattern = (
        r"^ Do you want to|^ ❯ |^  Send or clear your|^▔▔▔|^╌╌╌|^ ? ?↑/↓ to navigate"
        r"|^ ? ? ?[Ee]nter to (confirm|select) ·|^  ❯ [0-9]\. Allow"
    )

    def __init__(self, rested: frozenset[str] = frozenset()) -> None:
        self._rested = rested

    def recalling(self, earlier: frozenset[str]) -> "ClaudeDetector":
        return ClaudeDetector(earlier)

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return _COMMAND_LINE.is_interactive(argv, executable)

    def lay_out(self, screen: Screen) -> Layout:
        return claude_layout.lay_out(screen, self._rested)

    def is_chip_for(self, typed: str, text: str) -> bool:
        chip, newlines = _CHIP.fullmatch(typed), text.count("\n")
        is_long = len(text.encode("utf-16-le", "replace")) // 2 >= _CHIP_LENGTH
        return chip is not None and int(chip["lines"] or 0) == newlines and (is_long or newlines > 0)

    def paste_number(self, typed: str) -> int | None:
        chip = _CHIP.fullmatch(" ".join(typed.split()))
        return int(chip["number"]) if chip else None

    def shows_only(self, layout: Layout, text: str) -> bool:
        shown = super().shows_only(layout, text) or _shows_the_end(layout, text)
        return shown and _completion(layout, text) in ("", text.strip())


def _shows_the_end(layout: Layout, text: str) -> bool:
    """A box that has grown to its full height scrolls, and then only the end of its text can be checked."""
    typed = layout.box.typed.removeprefix("…") if layout.box else ""
    tallest = max(layout.screen.height // 2 - 5, 3)
    return typed.count("\n") + 1 >= tallest and squeeze(text).endswith(squeeze(typed))


def _completion(layout: Layout, text: str) -> str:
    """The command that Enter would pick from an open completion list: the marked one, else the first."""
    if not text.startswith("/") or layout.box is None:
        return ""
    rows = layout.screen.rows
    box = len(rows) - 1 - rows[::-1].index(layout.box.row)
    start = box
    while start > 0 and rows[start - 1]:
        start -= 1
    entries = [entry for row in rows[start:] if (entry := _COMPLETION.match(row))]
    marked = [entry for entry in entries if entry[1] == "❯ "]
    return (marked or entries)[0][2] if entries else ""


def read_stop(text: str, now: datetime) -> Reading | None:
    """Classify the output of a failed `claude -p`. None if it is no limit or error that we know.

    The wordings are loose, so pass only text that is known to be an error, and never an answer.
    """
    message = unwrap(plain_text(text).splitlines(), width=len(text) + 1)
    rule = first_match(RULES, Region.MESSAGE, message)
    if rule is None:
        return None
    reading = Reading(
        rule.state, rule.name, message, newest=Newest.STOP, server_refused=is_server_refusal(rule, message)
    )
    return with_reset(reading, now, message) if rule.state is State.LIMITED else reading
