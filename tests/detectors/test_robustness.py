"""No screen content can crash or stall a detector."""

import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors import LimitKind
from detectors.custom import CustomAgent
from detectors.resets import read_reset
from detectors.screen import Screen, plain_text
from tests.detectors.samples import (
    DETECTORS,
    FOLDER,
    LABELS,
    NOW,
    capture,
    claude_dialog,
    claude_screen,
    codex_screen,
    gemini_dialog,
    gemini_screen,
)

EVERY_DETECTOR = [*DETECTORS.values(), CustomAgent("bot", "bot", "[>❯›] ?", ())]
QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)

PIECES = [*"❯›>!●■✕✦✻∷⚠│╭ \n\n\xa0\x1b\r\t/", "  ⎿ ", "\n────\n", "\n▔▔▔\n", "\x1b[38;5;", "\x1b[2m", "\x1b]8;;", "1. "]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)
TIME_WORDS = [
    "resets ",
    "in ",
    "Jan ",
    "31",
    "0",
    "99",
    ":",
    "pm",
    " (",
    "UTC",
    "+",
    "/",
    ")",
    "-",
    "h",
    "Mon ",
    "2027",
]


@QUICK
@given(st.sampled_from(sorted(LABELS)), st.lists(st.tuples(st.integers(0, 30), st.booleans(), NOISE), max_size=5))
def test_a_garbled_screen_is_read_without_error(name, edits):
    rows = capture(name).rstrip("\n").split("\n")
    for from_bottom, replaces, noise in edits:
        at = max(len(rows) - 1 - from_bottom, 0)
        rows[at : at + replaces] = [noise]
    screen = "\n".join(rows)
    for detector in EVERY_DETECTOR:
        reading = detector.read(screen, NOW)
        assert not reading.can_type or reading.box_row
        assert not (reading.can_type and detector.holds_only(screen, "continue"))


@QUICK
@given(NOISE)
def test_noise_is_never_a_limit(noise):
    assert [detector.name for detector in EVERY_DETECTOR if detector.read(noise, NOW).state == "limited"] == []


@QUICK
@given(st.lists(st.sampled_from(TIME_WORDS), max_size=12).map("".join), st.sampled_from(LimitKind))
def test_a_garbled_time_is_plausible_or_none(text, kind):
    reset = read_reset(text, NOW, kind)
    assert reset is None or abs(reset - NOW).days <= 400


@pytest.mark.parametrize(
    "unit", ["a", " a", "1", "1h ", "limit ", "a.", "─", "(", "\x1b[", "\x1b[1m", "\x1b]8;", "tab to amend", 'Agent "']
)
def test_long_repetitive_screens_are_read_quickly(unit):
    row = (unit * 400)[:400]
    block = "\n".join([f"     {row}"] * 150)
    screens = [
        (DETECTORS["claude"], claude_screen(f"❯ a\n  ⎿  {row}\n{block}", footer=row)),
        (DETECTORS["claude"], claude_screen(f"● {row}\n{block}", box=f"{row}\n{block}")),
        (DETECTORS["claude"], claude_screen("\n".join([f"  ⎿  {row}"] * 150))),
        (DETECTORS["claude"], claude_dialog(f"{block}\n ❯ 1. Go")),
        (DETECTORS["codex"], codex_screen(f"■ {row}\n{block}")),
        (DETECTORS["codex"], f"{block}\n› 1. Go"),
        (DETECTORS["gemini"], gemini_screen(f"✕ {row}\n{block}")),
        (DETECTORS["gemini"], gemini_dialog(f"{block}\n● 1. Go")),
        (EVERY_DETECTOR[-1], f"{block}\n> "),
    ]
    for detector, screen in screens:
        start = time.process_time()
        detector.read(screen, NOW)
        assert time.process_time() - start < 0.5


def test_a_busy_screen_needs_no_heavy_library():
    code = (
        "import sys, datetime; from detectors.registry import load_detectors;"
        "screen = open(sys.argv[1], encoding='utf-8').read();"
        "reading = load_detectors().detectors['claude'].read(screen, datetime.datetime.now(datetime.UTC));"
        "print(reading.state, 'dateparser' in sys.modules, 'regex' in sys.modules)"
    )
    command = [sys.executable, "-c", code, str(FOLDER / "claude_working_tool_running.ansi")]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "working False False\n"


def test_a_style_carries_over_to_the_next_row():
    screen = Screen("\x1b[2;38;2;255;107;128mone\ntwo\x1b[0m three\n\x1b[38:5:244mfour")
    assert [(style.dim, style.alarming) for style in screen.styles(1)] == [(True, True), (False, False)]
    assert screen.is_muted(2)


def test_links_leave_only_their_text():
    assert plain_text("\x1b]8;id=1;https://a.example\x1b\\docs\x1b]8;;\x1b\\ \x1b]8;;b\x07x\x1b]8;;\x07") == "docs x"
