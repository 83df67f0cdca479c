"""Ways in which other watchdogs have misread a screen, one test for each kind."""

import pytest

from detectors import Escape, OwnWait, State
from tests.detectors.samples import (
    DETECTORS,
    LIMIT,
    NOW,
    claude_dialog,
    claude_error,
    claude_screen,
    claude_stopped,
    codex_screen,
    gemini_dialog,
    read,
    read_claude,
)


@pytest.mark.parametrize(
    "dialog",
    [
        "  What do you want to do?\n\n  ❯ 1. Adjust monthly spend limit\n    2. Wait for limit to reset",
        " Bash command\n   rm -rf build\n ❯ 1. Go ahead\n   2. Stop",
        " You are close to your limit\n ❯ Switch model\n   Keep going",
        "Which one?\n❯ 1. This\n  2. That\nEnter to select · Esc to cancel",
    ],
)
def test_keys_never_land_in_an_unknown_dialog(dialog):
    reading = read_claude(claude_dialog(dialog, f"❯ a\n{claude_error(LIMIT)}"))
    assert (reading.state, reading.can_type, reading.escape) == (State.NEEDS_INPUT, False, Escape.UNSAFE)


@pytest.mark.parametrize("agent", DETECTORS)
def test_silence_is_no_reason_to_type(agent):
    assert not DETECTORS[agent].read("\n" * 24, NOW).can_type


@pytest.mark.parametrize(
    "wording",
    ["You've hit your team's burst limit · resets 3pm", "Quota used up — resets at 3pm", "Usage capped, renews 3pm"],
)
def test_wording_drift(wording):
    reading = read_claude(claude_stopped(wording))
    assert (reading.state, reading.reset_at) == (State.LIMITED, NOW.replace(hour=15))


def test_bouncing_off_the_limit_is_not_resumed():
    assert read("claude_limit_again_after_new_prompt").state is State.LIMITED


def test_wrong_reset_time_a_lingering_banner_is_not_rolled_to_tomorrow():
    assert read_claude(claude_stopped(LIMIT.replace("3pm", "10am"))).reset_at == NOW.replace(hour=10)


def test_typed_but_not_submitted_shows_as_a_draft():
    reading = read_claude(claude_stopped(LIMIT, box="continue", footer=""))
    assert (reading.state, reading.can_type) == (State.LIMITED, False)


@pytest.mark.parametrize(
    "transcript",
    [
        f"❯ a\n{claude_error(LIMIT)}\n\n❯ continue\n\n● Done.",
        f"❯ report\n\n● {LIMIT}",
        f"❯ {LIMIT}",
        f"\x1b[48;5;237m❯ look:\n  ⎿  {LIMIT}\x1b[49m",
        "❯ a\n\n● The API has a rate limit; it resets at 3pm.",
    ],
)
def test_stale_or_quoted_text_is_not_live(transcript):
    assert read_claude(claude_screen(transcript)).state is State.IDLE


def test_an_old_banner_does_not_hide_work():
    screen = claude_screen(f"❯ a\n{claude_error(LIMIT)}\n\n✻ Pondering…", footer="~/app")
    assert read_claude(screen).state is State.WORKING


@pytest.mark.parametrize(
    ("style", "is_ghost"),
    [("2", True), ("90", True), ("38;5;240", True), ("38;2;153;153;153", True), ("39", False), ("38;5;231", False)],
)
def test_ghost_text_is_told_from_a_draft(style, is_ghost):
    assert read_claude(claude_screen("", box=f"\x1b[{style}mdelete it all\x1b[0m", footer="")).can_type == is_ghost


def test_a_draft_of_one_character_under_the_cursor():
    assert not read_claude(claude_screen("", box="\x1b[7my\x1b[0m", footer="")).can_type


def test_wrong_process_a_suspended_agents_box_is_only_a_picture():
    assert not read("claude_gone_suspended_inline").can_type


def test_a_transient_error_ends_the_turn():
    after_tools = f"❯ a\n\n● Bash(make)\n  ⎿ \xa0ok\n{claude_error('API Error: Stream idle timeout')}"
    assert read_claude(claude_screen(after_tools)).state is State.FAILED
    assert DETECTORS["codex"].read(codex_screen("■ stream disconnected before completion"), NOW).state is State.FAILED
    overloaded = gemini_dialog("We are currently experiencing high demand.\n● 1. Keep trying\n2. Stop")
    assert DETECTORS["gemini"].read(overloaded, NOW).state is State.NEEDS_INPUT


@pytest.mark.parametrize(
    "widget", ["  3 tasks (0 done, 3 open)\n" + "  ◻ A task\n" * 30, "  A widget of the future", "✻ Baked for 3m 2s"]
)
def test_layout_does_not_hide_a_limit(widget):
    screen = claude_screen(f"❯ a\n{claude_error(LIMIT)}\n\n{widget}", footer="my own status line")
    assert read_claude(screen).state is State.LIMITED


def test_a_numbered_list_is_not_a_menu():
    assert read_claude(claude_screen("❯ a\n\n● Do you want to:\n\n  1. Yes\n  2. No")).state is State.IDLE


@pytest.mark.parametrize(
    ("wording", "state"),
    [
        ("Please run /login · API Error: 401 connection not authorised", State.NEEDS_INPUT),
        ("You've hit your monthly spend limit", State.NEEDS_INPUT),
        ("Your workspace is out of credits", State.NEEDS_INPUT),
        ("You've hit your monthly spend limit · your session limit resets 3pm", State.LIMITED),
    ],
)
def test_stops_that_waiting_cannot_fix(wording, state):
    assert read_claude(claude_stopped(wording)).state is state


def test_successive_permission_prompts_are_told_apart():
    assert read("claude_perm_bash").evidence != read("claude_perm_bash_w40").evidence


def test_the_native_wait_is_still_seen_when_it_is_overdue():
    footer = "⚠ Usage limit reached · limit resets 10am\n  Continuing shortly · esc to cancel"
    assert read_claude(claude_stopped(LIMIT, footer=footer)).own_wait is OwnWait.ARMED
