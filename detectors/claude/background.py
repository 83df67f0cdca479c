"""The list of subagents, teammates and workflows under Claude Code's footer, and which of them may open a dialog."""

import re
from dataclasses import dataclass

from detectors.patterns import lazy_regex
from detectors.screen import Screen
from detectors.text import lines

TEAMMATE_RESTS = r"Teammate @(\S+) (?:finished|failed|was interrupted)\b"
BACKGROUND_COUNT = lazy_regex(r"\b\d{1,3} (?:background |local )?(?:shell|monitor|task|agent)")

_MAIN_ROW = lazy_regex(r" {0,4}(?:❯ )?[●⏺◯○] main(?:$|  )")
_AGENT_ROW = lazy_regex(r" {0,8}(?:[❯├└] )?[●⏺◯○] \S")
# A workflow that a limit has paused goes on by itself at the reset.
_WORKFLOW_ROW = lazy_regex(r" {0,4}(?:❯ )?(?:[◯○] \S|⏸ .* paus)")
_MORE_ROWS = lazy_regex(r" +↓ \d+ more")
_ENDED = lazy_regex(
    r"  (?:failed|done|completed|finished|stopped|killed|cancelled)(?: ·.{0,40})?$| idle$|[◯○] \d+ idle agents?$"
)
_AGENTS_DONE = lazy_regex(r" (\d{1,6})/(\d{1,6}) agents done(?: · (\d{1,6}) failed)?")
_ONLY_A_TIMER = lazy_regex(r" *[◯○] (\S+) .* \d+[hms]$")
_TEAMMATE_NEWS = lazy_regex(rf"[●⏺] {TEAMMATE_RESTS}|› Message from @(\S+)")
_AGENT_COUNT = lazy_regex(r"(?:^|· )\d+ (?:local|background) agents?\b", re.MULTILINE)
_EMPTY_BOX_ROWS = 3


@dataclass(frozen=True, slots=True)
class Background:
    works: bool
    rows: list[str]
    """The rows of those that work, as far as they show."""
    resting: frozenset[str] | None = None
    """Teammates whose rows would pass for work."""


def read_background(screen: Screen, first: int, *, coloured: bool, awaited: bool, rested: frozenset[str]) -> Background:
    """`first` is the footer's first row. `awaited` says that the conversation ends in a wait for background work.

    `rested` names the teammates that an earlier screen showed to have finished.
    """
    rows = screen.rows
    main = next((index for index in range(first, len(rows)) if _MAIN_ROW.match(rows[index])), None)
    listed = _listed(rows, first, main)
    working = [rows[index] for index in listed if not _has_ended(screen, index, coloured=coloured)]
    ticking = {row: timer[1] for row in working if (timer := _ONLY_A_TIMER.match(row))}
    resting = _resting_teammates(rows[:first], rested).intersection(ticking.values()) if ticking else frozenset()
    working = [row for row in working if ticking.get(row) not in resting]

    # The box and all below it get half the pane, and the rest of the list is dropped without a sign.
    spare_rows = screen.height // 2 - 1 - _EMPTY_BOX_ROWS - (len(rows) - first)
    if main is not None and spare_rows <= 0:
        return Background(True, working)
    if listed:
        return Background(bool(working), working, resting)
    footer = lines(rows[first:])
    is_left_out = spare_rows <= 1 and "↓ to manage" in footer and not BACKGROUND_COUNT.search(footer)
    return Background(awaited or is_left_out or bool(_AGENT_COUNT.search(footer)), [])


def _listed(rows: list[str], first: int, main: int | None) -> list[int]:
    """Agents stand under `main`. Workflows come last, and without agents only a gap sets them off."""
    if main is not None:
        kinds = (_AGENT_ROW, _WORKFLOW_ROW, _MORE_ROWS)
        return [index for index in range(main + 1, len(rows)) if any(kind.match(rows[index]) for kind in kinds)]
    gap = next((index for index in reversed(range(first, len(rows))) if not rows[index]), len(rows))
    return [index for index in range(gap + 1, len(rows)) if _WORKFLOW_ROW.match(rows[index])]


def _has_ended(screen: Screen, index: int, *, coloured: bool) -> bool:
    row = screen.rows[index]
    if counts := _AGENTS_DONE.search(row):
        done, total, failed = (int(count or 0) for count in counts.groups())
        is_through = 0 < total <= done + failed
    elif "▰" in row:
        is_through = "▱" not in row
    else:
        return bool(_ENDED.search(row))
    # A workflow counts only the agents that it has started so far. Its bullet takes a colour at the end.
    return is_through and not (coloured and screen.styles(index)[0].muted)


def _resting_teammates(conversation: list[str], rested: frozenset[str]) -> frozenset[str]:
    """The row of a teammate with a pane of its own ticks for as long as it lives, so its last word must decide."""
    news = (found for row in conversation if (found := _TEAMMATE_NEWS.match(row)))
    rests = dict.fromkeys(rested, True) | {found[1] or found[2]: bool(found[1]) for found in news}
    return frozenset(name for name in rests if rests[name])
