"""Warnings on screen, Codex's rollouts, and the command that shows them."""

import json
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from detectors.claude.usage import find_warning, read_warning
from detectors.usage import Usage
from tests.quota.support import feed
from tests.records.test_codex_files import event, rollout, stamped
from watcher.common.times import DAY, HOUR

SCREENS = Path(__file__).parent.parent / "screens"
WARNING = "You've used 93% of your 5-hour limit · resets 2pm (UTC)"
RULE = "\x1b[38;5;244m" + "─" * 80 + "\x1b[39m"


def test_of_all_the_screens_only_those_that_show_a_warning_have_one():
    found = {file.stem: find_warning(file.read_text(encoding="utf-8")) for file in SCREENS.glob("claude*.ansi")}
    assert {name: text for name, text in found.items() if text} == dict.fromkeys(
        ("claude_limit_5h_todo_list", "claude_warning_approaching_limit"), WARNING
    )


@pytest.mark.parametrize("row", [f"● {WARNING}", f"  {WARNING}", f"{WARNING:>78}", f"  ⎿  \x1b[33m{WARNING}\x1b[39m"])
def test_a_quoted_warning_is_none(row):
    assert find_warning("\n".join([row, RULE, "❯\xa0", RULE, "  ? for shortcuts"])) == ""


def test_nor_is_a_draft():
    assert find_warning("\n".join([RULE, "❯\xa0what is", f"\x1b[33m{WARNING:>78}\x1b[39m", RULE, ""])) == ""


@pytest.mark.parametrize(
    ("text", "window", "reset"),
    [
        (WARNING, "five_hour", "2027-01-04T14:00"),
        ("You've used 93% of your session limit · resets 9am (UTC)", "five_hour", "2027-01-04T09:00"),
        ("You've used 93% of your weekly limit · resets Jan 7, 9am (UTC) · /upgrade", "seven_day", "2027-01-07T09:00"),
        ("You've used 93% of your Opus limit · resets Jan 7, 9am (UTC)", "seven_day_opus", "2027-01-07T09:00"),
    ],
)
def test_a_warnings_window_and_reset(text, window, reset):
    resets_at = datetime.fromisoformat(reset).replace(tzinfo=UTC).timestamp()
    assert read_warning(text, datetime(2027, 1, 4, 11, tzinfo=UTC)) == Usage(window, 93, resets_at)


def limits(used, reset, ago=0, minutes=300, **more):
    primary = {"used_percent": used, "window_minutes": minutes, "resets_at": reset}
    return event("token_count", ago, rate_limits={"primary": primary, "secondary": None} | more)


def gauge(world):
    return json.loads(world.run("quota", "--json").stdout)


@pytest.mark.slow
def test_with_nothing_known_it_says_how_to_get_a_feed(world):
    assert gauge(world) == []
    assert "init --statusline" in world.run("quota").stdout


@pytest.mark.slow
def test_the_feed_and_the_rollouts_are_shown_with_no_watcher(world):
    now = int(time.time())
    feed(now - 90, 43.2, now + HOUR)
    feed(now - 60, 99, now - 1, account="/over")
    feed(now - 30, 7, now + 2 * HOUR, account="/work")
    rollout("b", limits(10, now + HOUR, ago=50), limits(60, now + DAY, minutes=10080, limit_id="x", limit_name="Spark"))
    odd = limits("many", now + HOUR), event("token_count", rate_limits=None)
    rollout("a", limits(20, now + HOUR, ago=5, limit_id="codex"), *odd)
    found = gauge(world)
    assert {(Path(each["account"]).name, each["window"], each["used_percent"], each["source"]) for each in found} == {
        (".claude", "five_hour", 43.2, "status_line"),
        ("work", "five_hour", 7, "status_line"),
        (".codex", "five_hour", 20, "rollout"),
        (".codex", "seven_day_spark", 60, "rollout"),
    }
    assert datetime.fromtimestamp(now + HOUR, UTC).isoformat() in {each["resets_at"] for each in found}
    for command in ("quota", "status"):
        shown = world.run(command).stdout
        assert "claude 5-hour window: 43% used" in shown and "claude (/work) 5-hour window: 7% used" in shown
        assert "From the status line, 1m" in shown and "estimate" not in shown


def test_a_share_that_codex_wrote_late_is_as_old_as_its_response(world):
    now = int(time.time())
    response = stamped(now - 600, type="token_usage_record", payload={})
    rollout("at-a-dialog", response, limits(20, now + HOUR, ago=5))
    rollout("busy", limits(95, now + HOUR, ago=60))
    assert [each["used_percent"] for each in gauge(world)] == [95]


def test_the_default_account_is_not_named_though_it_is_a_link(world):
    (world.home / ".claude").symlink_to("dotfiles/claude")
    feed(time.time(), 5, time.time() + HOUR)
    assert world.run("quota").stdout.startswith("claude 5-hour window")


@pytest.mark.slow
def test_doctor_says_when_a_reserve_has_no_feed(world):
    assert "reserve" not in world.run("doctor").stdout
    world.configure(quota={"reserve": 10})
    assert "the 10% reserve of ~/.claude has no feed" in world.run("doctor").stdout
    feed(time.time(), 5, time.time() + HOUR)
    assert "was fed in the last day" in world.run("doctor").stdout


def test_the_bot_shows_the_gauge(world, telegram):
    feed(time.time(), 43, time.time() + HOUR)
    world.watch(telegram)
    for command in ("/quota", "/status"):
        assert "claude 5-hour window: 43% used\nResets at" in telegram.ask(command)["plain"]


def test_only_a_waiting_prompt_can_be_let_use_the_reserve(world):
    for number in ("7", str(2**70)):
        done = world.run("queue", "use-reserve", number)
        assert done.returncode == 1 and "is not waiting" in done.stderr
