"""What is particular to Copilot CLI: a scroll bar that hides letters, and marks that mean several things."""

from datetime import UTC, datetime, timedelta

import pytest

from detectors import Blocker, Escape, Newest, State
from detectors.rules import Rule
from detectors.user_rules import WithUserRules
from tests.detectors.samples import DETECTORS, NOW, capture, copilot_screen, copilot_stopped, read
from watcher.operations.captures import masked_bottom

COPILOT = DETECTORS["copilot"]
WEEKLY = "You've reached your weekly rate limit. Please wait for your limit to reset"
RESETS = {
    f"{WEEKLY} on January 3, 2027 at 11:45 PM or switch to auto model.": datetime(2027, 1, 3, 23, 45, tzinfo=UTC),
    f"{WEEKLY} in 115 hours 23 minutes. (Request ID: AF08:1CC094:79C2BF)": NOW + timedelta(hours=115, minutes=23),
    f"{WEEKLY} in 12 hours 5 minutes or switch to auto model.": NOW + timedelta(hours=12, minutes=5),
    "Sorry, you've hit a rate limit that restricts requests. Please try again in 58 hours.": NOW + timedelta(hours=58),
    "429 Rate limit reached for requests. Please try again in 2h13m5s.": NOW + timedelta(seconds=7985),
    "429 Your usage limit has been reached, and resets at 11:30pm (Asia/Tokyo).": NOW + timedelta(hours=3.5),
}
LIMIT = " ✗ \x1b[1m429 Usage limit reached. Try again in 2 hours.\x1b[0m"


@pytest.mark.parametrize("message", RESETS)
def test_a_reset_that_the_scroll_bar_cuts_is_right_or_unknown(message):
    readings = {width: COPILOT.read(copilot_stopped(message, width), NOW) for width in range(36, 140)}
    assert [each.evidence for each in readings.values() if each.state is not State.LIMITED] == []
    assert [each.evidence for each in readings.values() if each.reset_at not in (RESETS[message], None)] == []
    assert sum(each.reset_at is None for each in readings.values()) <= 15


@pytest.mark.parametrize("wait", ["1s", "20s"])
def test_a_short_429_that_it_gave_up_on_is_no_limit_at_any_width(wait):
    message = (
        "Failed to get response from the AI model; retried 5 times (total retry wait time: 5.59 seconds) "
        f"Last error: 429 Rate limit reached for requests. Please try again in {wait}."
    )
    assert {COPILOT.read(copilot_stopped(message, width), NOW).state for width in range(56, 124)} == {State.FAILED}
    assert read("copilot_failed_429_clipped").state is State.FAILED


def test_the_clock_beside_a_prompt_does_not_part_a_password_from_its_label():
    assert "zq" not in masked_bottom(capture("copilot_passwords_72"), 99)  # each piece starts with zq


def test_a_count_of_hours_that_ends_at_the_scroll_bar_is_whole():
    assert read("copilot_count_at_edge").reset_at == NOW + timedelta(hours=15, minutes=23)


@pytest.mark.parametrize(
    ("after", "state"),
    [
        (" ● Model changed from gpt-5 to auto", State.LIMITED),
        (" ! You've used over 90% of your weekly limit.", State.LIMITED),
        (" ✗ \x1b[1mUnknown command: /nope\x1b[0m", State.LIMITED),
        (" ● Continuing autonomously (1 premium request)\n\n ● Done.", State.IDLE),
        (" ❯ continue\n\n ● Done.", State.IDLE),
    ],
)
def test_a_limit_stands_until_a_turn_follows_it(after, state):
    assert COPILOT.read(copilot_screen(f"{LIMIT}\n\n{after}"), NOW).state is state


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("fresh_80", {"newest": Newest.NOTHING}),
        ("cleared_100", {"newest": Newest.NOTHING}),
        ("interrupted_80", {"newest": Newest.INTERRUPTION}),
        ("declined_path_80", {"newest": Newest.INTERRUPTION}),
        ("compacted_70", {"newest": Newest.OUTPUT, "answer": ""}),
        ("scrolled_70", {"newest": Newest.HIDDEN, "scrolled": True}),
        ("frame_scrolled_80", {"newest": Newest.HIDDEN, "scrolled": True}),
        ("slash_menu_90", {"answer": "Done. All pass."}),
        ("working_queued2_80", {"own_queue": 2, "escape": Escape.UNSAFE}),
        ("working_armed_80", {"escape": Escape.UNSAFE}),
        ("retry_500_100", {"retrying": True}),
        ("plan_mode_80", {"planning": True}),
        ("limit_steered_100", {"earlier_stop": "429 Usage limit reached. Try again in 2 hours.\n> steer"}),
        ("limit_background_shell_100", {"blocker": Blocker.BACKGROUND_AGENT}),
        ("permission_120", {"permission": True, "escape": Escape.DECLINES}),
        ("sidebar_permission_100", {"evidence": "Run a command\ntouch sb\nDo you want to run this command?"}),
        ("trust_120", {"permission": False, "escape": Escape.UNSAFE}),
    ],
)
def test_what_a_screen_says_besides_its_state(name, fields):
    reading = read(f"copilot_{name}")
    assert {field: getattr(reading, field) for field in fields} == fields


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("paste_lines4_70", "a\nb\n\nd"),
        ("paste_lines16_70", "\n".join(f"line {number}" for number in range(16))),
        ("paste_tall_70", " ".join(f"word{number}" for number in range(130))),
        ("paste_as_file_70", "汉字" * 9000),
        ("frame_lines_80", "a\nb\n" + "word " * 30),
        ("slash_compact_90", "/compact "),
    ],
    ids=lambda value: value[:20],
)
def test_a_box_holds_what_was_pasted_and_nothing_else(name, text):
    screen = capture(f"copilot_{name}")
    assert COPILOT.holds_only(screen, text)
    assert not COPILOT.holds_only(screen, text + "\nmore" * 100)


@pytest.mark.parametrize(("name", "text"), [("delegate_100", "& go "), ("open_shell_80", "$ ")])
def test_no_enter_follows_text_that_would_do_more_than_prompt(name, text):
    assert not COPILOT.holds_only(capture(f"copilot_{name}"), text)


def test_the_users_rules_leave_the_agents_traits_alone():
    detector = WithUserRules(COPILOT, [Rule("mine", State.LIMITED, "used up")])
    assert (detector.needs_two_escapes, detector.compact_command) == (True, "/compact")
