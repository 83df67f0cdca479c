"""Gemini CLI."""

from collections.abc import Sequence

from detectors.agent import LayoutDetector
from detectors.base import Launch, Traces
from detectors.gemini import layout as gemini_layout
from detectors.gemini.rules import RULES
from detectors.layout import Layout
from detectors.patterns import lazy_regex
from detectors.process import CommandLine, renamed
from detectors.screen import Screen

__all__ = ["GeminiDetector"]

_COMMAND_LINE = CommandLine(
    path=r"gemini(?:\.exe|\.js|\.py|\.sh)?|gemini-cli/dist/index\.js",
    headless_flags=r"-p|--prompt|-v|--version|-h|--help|--(?:experimental-)?acp|-l|--list-(?:extensions|sessions)",
    headless_commands=r"mcp|extensions?|skills?|hooks?",
    options_with_value=r"-[mi]|--(?:model|prompt-interactive|approval-mode)",
    switches=r"-[dsy]|--(?:debug|sandbox|yolo|skip-trust|screen-reader)",
)
_CHIP = lazy_regex(r"\[Pasted Text: (\d{1,9}) (lines|chars)(?: #\d+)?\]")


class GeminiDetector(LayoutDetector):
    name = "gemini"
    rules = RULES
    traces = Traces(other_paths=renamed("gemini"))
    launch = Launch(
        resume_by_id=("--resume",),
        resume_latest=("--resume", "latest"),
        skips_permissions=("--yolo", "-y", "--approval-mode=yolo", "yolo"),
        resume_aliases=("-r",),
        new_with_id="--session-id",
    )
    compact_command = "/compress"
    dialog_pattern = r"^ ?│ +● +([0-9]+\. |Yes|No)"

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return _COMMAND_LINE.is_interactive(argv, executable)

    def lay_out(self, screen: Screen) -> Layout:
        return gemini_layout.lay_out(screen)

    def is_chip_for(self, typed: str, text: str) -> bool:
        if not (chip := _CHIP.fullmatch(typed)):
            return False
        if chip[2] == "lines":
            return int(chip[1]) == text.count("\n") + 1
        units = len(text.encode("utf-16-le", "replace")) // 2
        return int(chip[1]) in (units, units + (not text.endswith(" ")))
