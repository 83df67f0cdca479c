"""What OpenCode's readings say beyond their labels."""

import re
import time
from datetime import timedelta

import pytest

from detectors import Blocker, Escape, Newest, OwnWait, State
from detectors.screen import plain_text
from tests.detectors.samples import DETECTORS, LABELS, NOW, capture, moment_of, read
from watcher.common.privacy import mask
from watcher.common.readings import read_screen
from watcher.operations.captures import masked_bottom, masked_in_colour

OPENCODE = DETECTORS["opencode"]
ERROR = "The server had an error while processing your request."
FOOTER = f"{ERROR} [retrying in 7s attempt #3]"


def retrying(footer):
    return OPENCODE.read(capture("opencode_retry_500_120").replace(FOOTER, footer), NOW)


@pytest.mark.parametrize(
    ("name", "newest"),
    [
        ("home_40", Newest.NOTHING),
        ("done_60", Newest.OUTPUT),
        ("long_path_30", Newest.OUTPUT),
        ("shell_output_120", Newest.OUTPUT),
        ("queued_after_error_120", Newest.STOP),
        ("declined_80", Newest.INTERRUPTION),
        ("interrupted_queued_120", Newest.INTERRUPTION),
        ("wait_cancelled_120", Newest.INTERRUPTION),
        ("reverted_empty_120", Newest.INTERRUPTION),
        ("retry_500_120", Newest.PROMPT),
        ("scrolled_120", Newest.HIDDEN),
        ("working_palette_120", Newest.HIDDEN),
    ],
)
def test_the_newest_event(name, newest):
    reading = read(f"opencode_{name}")
    assert (reading.newest, reading.scrolled) == (newest, name == "scrolled_120")


def test_escape_is_vouched_for_only_where_one_declines():
    names = [name for name in LABELS if name.startswith("opencode")]
    assert {read(name).escape for name in names} == {Escape.UNSAFE, Escape.DECLINES}
    assert all(read(f"opencode_{name}").escape is Escape.DECLINES for name in ("permission_40", "question_40"))
    for name in ("permission_always_80", "palette_over_permission_120", "subagent_permission_120"):
        reading = read(f"opencode_{name}")
        assert (reading.permission, reading.escape) == (True, Escape.UNSAFE), name


def test_neither_the_sidebar_nor_a_toast_is_part_of_what_is_quoted():
    assert read("opencode_permission_200").evidence == "Permission required\n# Shell command\n$ touch m1"
    assert read("opencode_failed_500_toast_80").evidence == read("opencode_failed_500_40").evidence == ERROR
    assert read("opencode_wide_letters_130").answer.replace("\n", "").replace(" ", "").endswith("测试都通过了。")
    assert read("opencode_wide_letters_130").answer.count("🎉") == 9


def test_a_password_is_masked_although_it_wraps_at_punctuation():
    screen = capture("opencode_wrapped_password")
    reading = read_screen(OPENCODE, screen, NOW.timestamp())
    assert "DB_PASS=[masked] make; echo [masked] done" in reading.evidence
    assert not re.search("hunter|bbbb|AAAA|OOOO", reading.evidence + reading.answer)
    assert not re.search("hunter|bbbb|AAAA|OOOO", mask(plain_text(screen)))


@pytest.mark.parametrize("width", [52, 60, 124, 142])
def test_no_piece_of_a_wrapped_password_leaves_the_machine(width):
    screen = capture(f"opencode_passwords_{width}")  # each piece starts with zq
    reading, shown = read_screen(OPENCODE, screen, NOW.timestamp()), masked_bottom(screen, 99)
    assert "zq" not in reading.evidence + reading.answer + shown + masked_in_colour(screen)
    assert all(word in shown for word in (" make", " rm ", " reboot", "Then"))


def test_plan_mode():
    assert read("opencode_plan_mode_120").planning and not read("opencode_done_60").planning


def test_a_long_wait_is_a_limit_that_takes_no_key():
    reading = read("opencode_retry_plan_limit_sidebar_160")
    assert (reading.state, reading.own_wait, reading.blocker) == (State.LIMITED, OwnWait.ARMED, Blocker.BUSY)
    assert reading.evidence.startswith("Usage limit reached. It will reset in 2 hours.")
    assert reading.reset_at == moment_of(LABELS["opencode_retry_plan_limit_sidebar_160"]) + timedelta(hours=2)


@pytest.mark.parametrize(
    ("footer", "minutes"),
    [
        ("Try again in 5 hours. [retrying in 1h 10m attempt #1]", 70),
        ("Too Many Requests [retrying in 6m attempt #1]", 6),
        ("Too Many Requests [retrying in 2h", 120),
        ("Too Many Requests [retrying in ~2 days attempt #1]", 2880),
        ("Usage limit reached. [retrying in 4m 59s attempt #1]", None),
        ("Usage limit reached. [retrying attempt #1]", None),
        ("Too Many Requests [retrying in 1", None),
        ("Provider is overloaded [retrying in 1h 10m attempt #1]", None),
    ],
)
def test_which_waits_are_limits(footer, minutes):
    reading = retrying(footer)
    expected = (State.LIMITED, NOW + timedelta(minutes=minutes)) if minutes else (State.WORKING, None)
    assert (reading.state, reading.reset_at) == expected
    assert reading.retrying == (not minutes)


def test_a_wait_keeps_its_words_until_the_next_attempt():
    first, later, second = (
        retrying(f"Slow down [retrying in {wait} attempt #{number}]").evidence
        for wait, number in (("2h 5m", 1), ("9m 1s", 1), ("2h 5m", 2))
    )
    assert first == later != second


@pytest.mark.parametrize("cut", ["4, 11:", "pm (", "America/"])
def test_a_reset_is_read_wherever_it_wraps(cut):
    screen = capture("opencode_failed_500_120")
    row = next(row for row in screen.split("\n") if ERROR in row)
    limit = "Weekly limit reached" + ", sorry" * 10 + ", resets Jan 4, 11:30pm (America/New_York)"
    head, _, tail = limit.partition(cut)
    screen = screen.replace(row, f"{row.replace(ERROR, head + cut)}\n{row.replace(ERROR, tail)}")
    assert str(OPENCODE.read(screen, NOW).reset_at) == "2027-01-05 04:30:00+00:00"


@pytest.mark.parametrize(
    ("name", "text", "holds"),
    [
        ("draft_80", "now also update the docs ", True),
        ("draft_80", "update the docs ", False),
        ("chip_120", "one\ntwo\nthree\nfour ", True),
        ("chip_120", "one\ntwo\nthree", False),
        ("chip_one_line_120", "x" * 151, True),
        ("chip_one_line_120", "x" * 150 + " ", False),
        ("mention_menu_80", "@", False),
        ("home_slash_menu_80", "/", False),
    ],
)
def test_what_the_box_holds(name, text, holds):
    assert OPENCODE.holds_only(capture(f"opencode_{name}"), text) is holds


@pytest.mark.parametrize("unit", ["a", "a ", "  ", "1h ", "┃", "■", "▣ ", "· 1s ", "字"])
def test_long_repetitive_screens_are_read_quickly(unit):
    row = (unit * 400)[:400]
    filled = f"  ┃  {row}\n" * 50 + f"\n     {row}\n" * 50
    for name in ("opencode_retry_plan_limit_sidebar_160", "opencode_permission_120", "opencode_palette_120"):
        start = time.process_time()
        OPENCODE.read(filled + capture(name), NOW)
        assert time.process_time() - start < 0.5


def last_of(*screens):
    """The reading of the last screen, by a detector that has seen them all."""
    recalled = frozenset()
    for screen in screens:
        reading = OPENCODE.recalling(recalled).read(screen, NOW)
        recalled = recalled if reading.to_recall is None else reading.to_recall
    return reading


def test_a_view_that_is_scrolled_up_to_the_end_of_an_old_turn_is_not_read_as_that_turn():
    failed, working = capture("opencode_failed_500_120"), capture("opencode_working_80")
    other = failed.replace(ERROR, "Invalid API key.")
    scrolled = last_of(failed, working, other, failed)
    assert (scrolled.state, scrolled.newest, scrolled.scrolled) == (State.IDLE, Newest.HIDDEN, True)
    assert last_of(failed, working, other, failed, other).evidence == "Invalid API key."


def test_an_end_like_an_old_one_counts_after_work_or_with_another_count_of_tokens():
    failed, working = capture("opencode_failed_500_120"), capture("opencode_working_80")
    other = failed.replace(ERROR, "Invalid API key.")
    assert last_of(failed, working, other, working, failed).state is State.FAILED
    assert last_of(failed, working, other, failed.replace("1.2K", "1.3K")).state is State.FAILED
    assert last_of(failed, other, failed).state is State.FAILED  # nothing tells which of these is the older
