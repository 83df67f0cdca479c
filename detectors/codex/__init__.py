"""Codex CLI."""

from collections.abc import Sequence

from detectors.agent import LayoutDetector
from detectors.base import Launch, Traces
from detectors.codex import layout as codex_layout
from detectors.codex.rules import RULES
from detectors.layout import Layout
from detectors.patterns import lazy_regex
from detectors.process import CommandLine, renamed
from detectors.screen import Screen
from detectors.text import squeeze

__all__ = ["CodexDetector"]

_COMMAND_LINE = CommandLine(
    path=r"codex(?:\.exe|\.js|\.py|\.sh|-(?:x86_64|aarch64)-[\w-]+)?",
    headless_flags=r"-V|--version|-h|--help",
    headless_commands=r"e|exec(?:-server)?|review|a|apply|login|logout|mcp(?:-server)?|app(?:-server)?|daemon|proto"
    r"|completion|sandbox|debug|features|cloud|update|help",
    options_with_value=r"-[cmpsaC]|--(?:config|model|profile|sandbox|ask-for-approval|cd|add-dir|(?:en|dis)able)",
    switches=r"-[cmpsaC].+|--(?:oss|search|yolo|full-auto|strict-config|no-alt-screen|no-daemon|dangerously-[\w-]+)",
)
_CHIP = lazy_regex(r"\[Pasted Content (\d{1,9}) chars\]")


class CodexDetector(LayoutDetector):
    name = "codex"
    rules = RULES
    dates_other_days = True
    traces = Traces(other_paths=renamed("codex"), open_file=r"codex-arg0\w+/\.lock", scripts_wrap=True)
    launch = Launch(
        resume_by_id=("resume",),
        resume_latest=("resume", "--last"),
        skips_permissions=("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--ask-for-approval=never"),
    )
    # The cursor's row alone would not do: a past prompt that starts with "1. " looks the same.
    compact_command = "/compact"
    dialog_pattern = (
        r"^› [0-9]\. (Yes|No), |^  Press enter to (confirm|continue)|^  enter(/esc)? (confirm|continue|select) ·"
        r"|↑/↓ move · enter"
    )

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return _COMMAND_LINE.is_interactive(argv, executable)

    def lay_out(self, screen: Screen) -> Layout:
        return codex_layout.lay_out(screen)

    def shows_only(self, layout: Layout, text: str) -> bool:
        typed = layout.box.typed if layout.box else ""
        scrolled = typed.startswith("…") and typed.count("\n") >= 2
        return super().shows_only(layout, text) or (scrolled and squeeze(text).endswith(squeeze(typed[1:])))

    def is_chip_for(self, typed: str, text: str) -> bool:
        chip = _CHIP.fullmatch(typed)
        return chip is not None and int(chip[1]) in (len(text), len(text.removesuffix(" ")) + 1)
