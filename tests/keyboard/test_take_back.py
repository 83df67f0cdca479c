"""Clearing our own text from the box, and nobody else's."""

from detectors.screen import plain_text
from tests.detectors.samples import capture, claude_screen
from tests.keyboard.scripted import (
    BACKSPACE,
    CONVERSATION,
    CTRL_U,
    REFUSED,
    Frame,
    box,
    each,
    take_back,
    with_dialog_row,
)
from watcher.policy.inputs import Outcome

CLEAR, JOIN = CTRL_U * 8, BACKSPACE + CTRL_U
TEXT = "one\ntwo\nthree"
EMPTY, OURS, HALF = box(), box(TEXT), box("one\ntwo")
BLANK = "\n" * 24  # as Gemini leaves it before it redraws everything


@each("draw", {"in colour": str, "with no colours": plain_text})
def test_our_text_is_cleared_a_few_rows_at_a_time(draw):
    stages = draw(OURS), [draw(OURS), draw(HALF)], [draw(HALF), draw(EMPTY)]
    assert take_back(*stages, text=TEXT) == (Outcome.DONE, [CLEAR, CLEAR], "move/key/")


def test_a_line_end_that_ctrl_u_leaves_gets_a_backspace():
    assert take_back(OURS, HALF, HALF, EMPTY, text=TEXT) == (Outcome.DONE, [CLEAR, CLEAR, JOIN], "move/key/")


def test_a_box_that_empties_between_two_captures_is_cleared():
    assert take_back(OURS, [HALF, EMPTY], text=TEXT) == (Outcome.DONE, [CLEAR], "move/key/")


@each(
    "stage",
    {
        "the cursor moves just before the write": [
            HALF,
            Frame(HALF, then=Frame(HALF, cursor=1)),
            Frame(HALF, cursor=1),
        ],
        "its first row goes between two captures": [HALF, box("two")],
        "the screen is blank for one capture": [BLANK, HALF],
        "the screen is blank for a while": [BLANK] * 8 + [HALF],
    },
)
def test_a_slow_agents_redraw_leaves_none_of_our_text_behind(stage):
    assert take_back(OURS, stage, EMPTY, text=TEXT) == (Outcome.DONE, [CLEAR, CLEAR], "move/key/")


def test_a_box_that_never_clears_gets_only_so_many_keys():
    assert take_back(OURS, text=TEXT) == (Outcome.UNSURE, [CLEAR] + [JOIN] * 15, "move/key/")


@each(
    "stage",
    {
        "the user has added to it": box(f"{TEXT} and mine"),
        "the user types at the last moment": Frame(OURS, then=Frame(OURS, cursor=1)),
        "a dialog": capture("claude_perm_bash"),
        "a dialog that only tmux sees": with_dialog_row(OURS),
    },
)
def test_promise_2_nothing_is_cleared_but_a_box_that_holds_just_our_text(stage):
    assert take_back(stage, text=TEXT) == REFUSED


@each(
    "stage",
    {
        "the user types": box("one\nmine"),
        "the user types at the last moment": [HALF, Frame(HALF, then=Frame(HALF, cursor=1)), box("one\ntwo\nt")],
        "the cursor never rests": Frame(HALF, then=Frame(HALF, cursor=1)),
        "the screen stays blank": BLANK,
        "a dialog follows a blank screen": [BLANK, BLANK, capture("claude_perm_bash")],
        "the user's text follows a blank screen": [BLANK, BLANK, box("on")],
        "a dialog is half drawn": [with_dialog_row(BLANK)] * 2 + [HALF],
        "the user scrolls": Frame(HALF, copy_mode=True),
        "the user types between two captures": [box("t"), box("tw")],
        "the box empties between two captures, and the user types": [HALF, EMPTY, box("t")],
        "a dialog opens between two captures": [HALF, capture("claude_perm_bash")],
        "a dialog opens at the last moment": [
            HALF,
            Frame(HALF, then=capture("claude_perm_bash")),
            capture("claude_perm_bash"),
        ],
        "a turn starts": claude_screen(CONVERSATION, "one", "esc to interrupt"),
        "a dialog opens": capture("claude_perm_bash"),
        "a dialog that only tmux sees": with_dialog_row(HALF),
        "the rest has scrolled out of the box": box().replace("─" * 20, "── ↑ 2 more ", 1),
    },
)
def test_promise_2_clearing_stops_at_once_if(stage):
    assert take_back(OURS, stage, text=TEXT) == (Outcome.UNSURE, [CLEAR], "move/key/")


def test_promise_2_a_chip_is_cleared_only_if_it_has_the_number_that_we_saw_ours_get():
    chip, text = box("[Pasted text #4]"), "word " * 300
    assert take_back(chip, EMPTY, text=text, paste_number=4) == (Outcome.DONE, [CLEAR], "move/key/")
    assert take_back(chip, text=text, paste_number=3) == take_back(chip, text=text) == REFUSED


def test_promise_2_a_chip_with_no_number_is_never_cleared():
    assert take_back(capture("codex_holds_longchip"), text="word " * 250, agent="codex") == REFUSED
