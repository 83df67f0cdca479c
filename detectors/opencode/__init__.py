"""OpenCode."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from detectors.agent import LayoutDetector
from detectors.base import Launch, Traces
from detectors.layout import Layout
from detectors.opencode import layout as opencode_layout
from detectors.opencode.rules import RULES
from detectors.opencode.scrolling import with_recall
from detectors.opencode.waits import with_own_wait
from detectors.patterns import lazy_regex
from detectors.process import CommandLine, renamed
from detectors.reading import Escape, Reading, State
from detectors.screen import Screen
from detectors.text import squeeze

__all__ = ["OpenCodeDetector"]

_COMMAND_LINE = CommandLine(
    path=r"\.?opencode(?:\.exe)?",
    headless_flags=r"-v|--version|-h|--help",
    headless_commands=r"run|serve|web|acp|mcp|completion|debug|providers|auth|console|agent|upgrade|uninstall|models"
    r"|stats|export|import|generate|github|session|plug(?:in)?|db",
    options_with_value=r"-[ms]|--(?:model|session|prompt|agent|port|hostname|log-level|mdns-domain)",
    switches=r"-c|--(?:continue|fork|auto|yolo|dangerously-skip-permissions|pure|print-logs|mdns|mini)",
)
_CHIP = lazy_regex(r"\[Pasted ~(\d{1,9}) lines\]")
_FOLDS_LINES, _FOLDS_OVER = 3, 150
_FULL_BOX = 6  # rows; in a pane of any height, a box with fewer has not scrolled


class OpenCodeDetector(LayoutDetector):
    name = "opencode"
    rules = RULES
    traces = Traces(other_paths=renamed("opencode"))
    launch = Launch(
        resume_by_id=("--session",),
        resume_latest=("--continue",),
        skips_permissions=("--auto", "--yolo", "--dangerously-skip-permissions"),
        resume_aliases=("-s", "-c"),
    )
    needs_two_escapes = True
    needs_ctrl_k = True
    # These run only from its list of completions, which a paste does not open. A user's own commands do run.
    unfit_start = (
        r"/(?:agents|clear|compact|connect|continue|copy|debug|diff|editor|exit|export|fork|help|mcps|models|move|new"
        r"|orgs?|q|quit|redo|rename|resume|sessions|(?:un)?share|skills|status|summarize|themes|thinking|timeline"
        r"|timestamps|undo|update|variants|warp|workspaces)(?!\S)"
    )
    # Key hints, and not titles, which a prompt may quote. The last is the corner of a panel.
    dialog_pattern = (
        r"^  ┃   (Allow once   Allow|Confirm   Cancel)|^  ┃  (⇆|↑↓) +(tab|select|enter|↑↓) "
        r"|^  ┃ +enter confirm  esc cancel|[^ ]   +esc(    | *$)"
    )

    def __init__(self, recalled: frozenset[str] = frozenset()) -> None:
        self._recalled = recalled

    def recalling(self, earlier: frozenset[str]) -> "OpenCodeDetector":
        return OpenCodeDetector(earlier)

    def runs_as(self, argv: Sequence[str], executable: str) -> bool:
        return _COMMAND_LINE.is_interactive(argv, executable)

    def lay_out(self, screen: Screen) -> Layout:
        return with_recall(opencode_layout.lay_out(screen), self._recalled)

    def read_layout(self, layout: Layout, now: datetime) -> Reading:
        reading = super().read_layout(layout, now)
        if layout.dialog and layout.busy:
            return replace(reading, state=State.WORKING)
        if layout.obstacle:
            reading = replace(reading, escape=Escape.UNSAFE)
        return with_own_wait(reading, layout.status, now) if reading.retrying else reading

    def shows_only(self, layout: Layout, text: str) -> bool:
        typed = layout.box.typed if layout.box else ""
        may_be_scrolled = typed.count("\n") + 1 >= _FULL_BOX
        return super().shows_only(layout, text) or (may_be_scrolled and squeeze(text).endswith(squeeze(typed)))

    def is_chip_for(self, typed: str, text: str) -> bool:
        chip, text = _CHIP.fullmatch(typed), text.strip()
        count = text.count("\n") + 1
        folds = count >= _FOLDS_LINES or len(text.encode("utf-16-le", "replace")) // 2 > _FOLDS_OVER
        return chip is not None and folds and int(chip[1]) == count
