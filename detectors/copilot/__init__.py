"""GitHub Copilot CLI."""

from collections.abc import Sequence

from detectors.agent import LayoutDetector
from detectors.base import Launch, Traces
from detectors.copilot import layout as copilot_layout
from detectors.copilot.rules import RULES
from detectors.layout import Layout
from detectors.patterns import lazy_regex
from detectors.process import CommandLine, renamed
from detectors.screen import Screen
from detectors.text import squeeze

__all__ = ["CopilotDetector"]

_COMMAND_LINE = CommandLine(
    path=r"copilot(?:\.exe|\.js|\.sh)?|@github/copilot/(?:npm-loader|index)\.js",
    headless_flags=r"-[pvh]|--(?:prompt|version|help|acp|server|headless|stdio|environment-host)",
    headless_commands=r"app|login|help|init|config|update|version|workflow|sessions|memories|plugin|mcp|skill"
    r"|instruction|lsp|sandbox|completion"
    r"|svc|env|job|task|run|deploy|pipeline|storage|secret|docs",  # AWS has a program of the same name
    options_with_value=r"-[inC]|--(?:interactive|name|model|agent|mode|add-dir|session-id|log-(?:dir|level))",
    switches=r"--(?:yolo|allow-all(?:-\w+)?|continue|autopilot|plan|banner|experimental|no-[\w-]+)",
)
_LINES_CHIP = lazy_regex(r"\[Paste #\d+ - (\d{1,9}) lines\]")
_FILE_CHIP = lazy_regex(r"\[Saved pasted content to workspace \((\d{1,9}\.\d) KB\) id=\d+\]")
_COMMAND_WITH_HINT = lazy_regex(r"(/[\w-]+) \[[^\]\n]+\]")


class CopilotDetector(LayoutDetector):
    name = "copilot"
    rules = RULES
    needs_two_escapes = True
    unfit_start = r"&|\$\s*\Z"  # one hands the session to GitHub, and the other opens a shell
    traces = Traces(other_paths=renamed("copilot"))
    launch = Launch(
        resume_by_id=("--resume",),
        resume_latest=("--continue",),
        skips_permissions=("--yolo", "--allow-all", "--allow-all-tools", "--allow-all-paths", "--allow-all-urls"),
        resume_aliases=("-r", "--connect"),
        new_with_id="--session-id",
    )
    compact_command = "/compact"
    dialog_pattern = (
        r"(^|│)│ +(❯ [0-9]+\. |↑/↓ )|^│.* [Ee]sc |^ ?(Copilot needs information|↑/↓ |enter accept|1-[0-9] to select)"
    )

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return _COMMAND_LINE.is_interactive(argv, executable)

    def lay_out(self, screen: Screen) -> Layout:
        return copilot_layout.lay_out(screen)

    def shows_only(self, layout: Layout, text: str) -> bool:
        typed = layout.box.typed if layout.box else ""
        if command := _COMMAND_WITH_HINT.fullmatch(typed):  # on some terminals the hint looks just like text
            return text.strip() in (command[1], typed)
        # A tall box scrolls, and nothing shows that it has.
        shows_end = typed.count("\n") >= 2 and bool(squeeze(typed)) and squeeze(text).endswith(squeeze(typed))
        return shows_end or super().shows_only(layout, text)

    def is_chip_for(self, typed: str, text: str) -> bool:
        if chip := _LINES_CHIP.fullmatch(typed):
            return int(chip[1]) == text.count("\n") + 1
        chip = _FILE_CHIP.fullmatch(typed)
        return chip is not None and abs(float(chip[1]) - len(text.encode(errors="replace")) / 1024) < 0.06
