"""A paste, and one Enter."""

from detectors.screen import plain_text
from tests.detectors.samples import LIMIT, capture, claude_error, claude_screen
from tests.keyboard.scripted import (
    CONVERSATION,
    ENTER,
    REFUSED,
    Frame,
    Played,
    ScriptedTmux,
    box,
    each,
    pasted,
    play,
    submit,
    with_dialog_row,
)
from watcher.policy.inputs import Outcome
from watcher.policy.memory import Move
from watcher.tmux.client import Result, TmuxError

EMPTY, OURS, WORKING = box(), box("continue"), capture("claude_working_tool_running")
PERMISSION, SHELL = capture("claude_perm_bash"), "$ \n"
SUBMITTED = Played(Outcome.DONE, [pasted("continue "), ENTER], "move/key/")
STRANDED = Played(Outcome.STRANDED, [pasted("continue ")], "move/text/")
LONG = "a long prompt " * 80
NO_ANSWER = Frame(EMPTY, answer=TmuxError("tmux did not answer"))


def chip(number, **more):
    return box(f"[Pasted text #{number}]", **more)


def limited(message=LIMIT, footer="? for shortcuts"):
    return claude_screen(f"❯ do the task\n{claude_error(message)}", footer=footer)


@each("text", {"words": "continue", "a chip": LONG})
def test_enter_follows_the_paste_by_300_ms(text):
    tmux = ScriptedTmux(EMPTY, chip(1) if text is LONG else OURS, WORKING)
    assert play(tmux, Move.SUBMIT, text).outcome is Outcome.DONE
    assert 0.3 <= tmux.times[1] - tmux.times[0] < 0.4


@each("digit", {"ASCII": "1", "full-width": "２"})
def test_a_digit_is_pasted_with_a_space_and_so_picks_no_option(digit):
    assert submit(EMPTY, box(digit), WORKING, text=digit).keys == [pasted(f"{digit} "), ENTER]


@each("text", {"before a line end": "1\n", "after one": "\n2"})
def test_a_lone_digit_that_nothing_has_cleaned_is_never_pasted(text):
    assert submit(EMPTY, text=text).keys == []


def test_an_agent_that_is_slow_to_draw_is_waited_for():
    assert submit(EMPTY, [EMPTY] * 20 + [OURS], [OURS] * 20 + [WORKING]) == SUBMITTED


@each(
    "stage",
    {
        "a draft": box("mine"),
        "a dialog": PERMISSION,
        "a dialog that only tmux sees": with_dialog_row(EMPTY),
        "a background agent": capture("claude_subagent_running"),
        "copy mode": Frame(EMPTY, copy_mode=True),
        "copy mode at the second capture": [EMPTY, Frame(EMPTY, copy_mode=True)],
    },
)
def test_promise_2_nothing_is_pasted_but_into_an_empty_box(stage):
    assert submit(stage) == REFUSED


@each(
    "seen, fresh",
    {
        "a turn that has ended": (claude_screen(CONVERSATION, footer="esc to interrupt"), EMPTY),
        "another limit": (limited(), limited(LIMIT.replace("3pm", "8pm"))),
        "the agent's own wait": (limited(), limited(footer="⚠ Usage limit reached · continuing automatically at 3pm")),
        "another box": (box("mine"), EMPTY),
    },
)
def test_nothing_is_pasted_if_the_screen_has_changed_since_the_decision(seen, fresh):
    assert submit(fresh, seen=seen) == REFUSED
    assert submit(fresh).keys == [pasted("continue ")]


@each(
    "stage",
    {
        "it never shows": EMPTY,
        "the user adds to it": box("continue now"),
        "the user adds a line at the second capture": [OURS, box("continue\nnow")],
        "the user adds to it and moves the cursor back": Frame(OURS, then=box("continue now")),
        "the user moves the cursor": Frame(OURS, then=Frame(OURS, cursor=1)),
        "a dialog": PERMISSION,
        "a dialog that only tmux sees": with_dialog_row(OURS),
        "a dialog's row at the last moment": Frame(f"\n{OURS}", then=with_dialog_row(OURS)),
        "the user has sent it, and recalled it": box("continue", above=f"{CONVERSATION}\n\n❯ continue\n\n● Done."),
    },
)
def test_promise_1_enter_is_only_for_a_box_that_holds_just_our_paste(stage):
    assert submit(EMPTY, stage) == STRANDED


def test_the_same_prompt_earlier_in_the_conversation_does_not_stop_the_enter():
    earlier = CONVERSATION.replace("do the task", "continue")
    assert submit(box(above=earlier), box("continue", above=earlier), WORKING) == SUBMITTED


@each("after", {"it stays": OURS, "it stays, with no colours": plain_text(OURS), "the box has gone": SHELL})
def test_promise_1_an_enter_that_is_not_seen_to_work_is_not_repeated(after):
    assert submit(EMPTY, OURS, after) == SUBMITTED._replace(outcome=Outcome.UNSURE)


def test_promise_4_a_tmux_that_stops_answering_after_the_paste_leaves_the_outcome_to_the_receipt():
    assert submit(NO_ANSWER) == REFUSED
    assert submit(EMPTY, NO_ANSWER) == STRANDED._replace(outcome=None)


@each(
    "answer",
    {
        "an error": Result(f"{EMPTY}7/8/%0/9/0/0/0 0 0 0/0 1 3.6a\n", "lost server", 1),
        "too few values": Result(f"{EMPTY}7/8/%0/9/0/0/0 1 3.6a\n", "", 0),
        "a value that is no number": Result(f"{EMPTY}7/8/%0/9/0/0/0 0 0 /, 1 3.6a\n", "", 0),
    },
)
def test_nothing_is_pasted_after_an_answer_that_tmux_garbled(answer):
    assert submit([Frame(EMPTY, answer=answer), EMPTY]) == REFUSED


def test_a_chip_is_submitted_and_its_number_kept():
    assert submit(EMPTY, [EMPTY, chip(4)], WORKING, text=LONG) == (Outcome.DONE, [pasted(LONG), ENTER], "move/key/4")


@each(
    "stage, number",
    {
        "another takes its place": ([EMPTY, chip(4), chip(5)], 4),
        "the user scrolls": ([Frame(EMPTY, copy_mode=True), Frame(chip(4), copy_mode=True)], 4),
        "it first shows after a long gap": (Frame(chip(4), delay=2), ""),
        "it is for other text": (box("[Pasted text #4 +9 lines]"), ""),
        "it never shows": (EMPTY, ""),
        "the pane has gone": (Frame(EMPTY, answer=Result("", "can't find pane", 1)), ""),
    },
)
def test_promise_2_a_chip_in_doubt_gets_no_enter_and_only_our_own_is_on_the_receipt(stage, number):
    assert submit(EMPTY, stage, text=LONG) == (Outcome.STRANDED, [pasted(LONG)], f"move/text/{number}")


def test_a_long_gap_does_not_stop_the_enter_for_our_words_or_a_chip_that_we_know():
    assert submit(EMPTY, Frame(OURS, delay=2), WORKING) == SUBMITTED
    assert submit(EMPTY, [chip(4), Frame(chip(4), delay=2)], WORKING, text=LONG).keys == [pasted(LONG), ENTER]


def test_a_chip_with_no_number_gets_enter_only_if_there_was_no_gap():
    empty, holds, text = capture("codex_idle_fresh_80"), capture("codex_holds_longchip"), "word " * 250
    assert submit(empty, holds, empty, text=text, agent="codex") == (Outcome.DONE, [pasted(text), ENTER], "move/key/")
    assert submit(empty, Frame(holds, delay=2), text=text, agent="codex").keys == [pasted(text)]


def test_promise_2_on_macos_a_row_that_tmux_cuts_short_is_still_guarded():
    assert submit(EMPTY, box("voilà"), WORKING, text="voilà", macos=True).outcome is Outcome.DONE
    assert submit(Frame(EMPTY, then=box("mine")), macos=True) == REFUSED
    # The box grows upwards, and the rows under it stay where they were.
    empty, taller = (claude_screen(CONVERSATION, draft, "a status line\nin two rows") for draft in ("", "\n  mine"))
    assert submit(Frame(f"\n{empty}", then=taller), macos=True) == REFUSED


def test_promise_1_the_records_are_asked_before_the_paste_and_again_before_enter():
    assert submit(EMPTY, OURS, WORKING, records_allow=lambda: False) == REFUSED
    assert submit(EMPTY, OURS, WORKING, records_allow=iter([True, False]).__next__) == STRANDED


def test_text_that_this_agent_would_not_take_as_a_prompt_is_never_pasted():
    assert submit(capture("copilot_idle_done_80"), text="& go", agent="copilot") == REFUSED
    assert submit(capture("opencode_done_60"), text="/compact", agent="opencode") == REFUSED
