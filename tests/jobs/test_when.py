"""What `when` means, and what is refused."""

from random import Random
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.jobs.support import at, wall
from watcher.config.when.grammar import parse_when
from watcher.config.when.kinds import EachWindow, RandomMoment
from watcher.jobs.timing import Timing

BERLIN = "Europe/Berlin"
THURSDAY = at("2026-12-31 10:00", BERLIN)


def next_runs(when, now=THURSDAY):
    timing, found = Timing(parse_when(when), ZoneInfo(BERLIN)), []
    plan = timing.plan(now, Random(), None)
    while plan.due_at and len(found) < 3:
        found.append(wall(plan.due_at, BERLIN, "%m-%d %H:%M"))
        plan = timing.started(plan, plan.due_at, Random(), None)
    return ", ".join(found)


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("0 9 * * 1-5", "01-01 09:00, 01-04 09:00, 01-05 09:00"),
        ("*/20 * * * *", "12-31 10:20, 12-31 10:40, 12-31 11:00"),
        ("0 0 L feb *", "02-28 00:00, 02-29 00:00, 02-28 00:00"),
        ("@daily", "01-01 00:00, 01-02 00:00, 01-03 00:00"),
        ("Every  Weekday at 9AM", "01-01 09:00, 01-04 09:00, 01-05 09:00"),
        ("at 9:30 on weekends", "01-02 09:30, 01-03 09:30, 01-09 09:30"),
        ("daily at noon", "12-31 12:00, 01-01 12:00, 01-02 12:00"),
        ("every day at 12am", "01-01 00:00, 01-02 00:00, 01-03 00:00"),
        ("every day at 9am and 5:15pm", "12-31 17:15, 01-01 09:00, 01-01 17:15"),
        ("every night at 2:30am", "01-01 02:30, 01-02 02:30, 01-03 02:30"),
        ("every mon, wed and fri at 18:00", "01-01 18:00, 01-04 18:00, 01-06 18:00"),
        ("fri-sun at 7 pm", "01-01 19:00, 01-02 19:00, 01-03 19:00"),
        ("tuesdays 2pm", "01-05 14:00, 01-12 14:00, 01-19 14:00"),
        ("every month on the 1st at 8am", "01-01 08:00, 02-01 08:00, 03-01 08:00"),
        ("monthly on the last day at 8am", "01-31 08:00, 02-28 08:00, 03-31 08:00"),
        ("every 4 hours", "12-31 14:00, 12-31 18:00, 12-31 22:00"),
        ("every 1h 30m", "12-31 11:30, 12-31 13:00, 12-31 14:30"),
        ("hourly", "12-31 11:00, 12-31 12:00, 12-31 13:00"),
        ("tomorrow at 3pm", "01-01 15:00"),
        ("3:30am tomorrow", "01-01 03:30"),
        ("today at 5pm", "12-31 17:00"),
        ("today at 9am", ""),
        ("next Tuesday at 2pm", "01-05 14:00"),
        ("next Thursday at 2pm", "01-07 14:00"),
        ("in 2 hours and 5 minutes", "12-31 12:05"),
        ("in an hour", "12-31 11:00"),
        ("2027-03-01 at 15:00", "03-01 15:00"),
        ("2027-03-01T15:00:00", "03-01 15:00"),
        ("on Jan 5th, 2027 at 3pm", "01-05 15:00"),
        ("5 january 2027 at 3pm", "01-05 15:00"),
    ],
)
def test_a_phrase_gives_these_runs(when, expected):
    assert next_runs(when) == expected


@pytest.mark.parametrize(
    "when",
    [
        "randomly between 9am and 5pm on weekdays",
        "every weekday at a random time between 09:00 and 17:00",
        "at a random time between 9am and 5pm every weekday",
        "mon-fri at random between 9am and 5pm",
    ],
)
def test_a_random_moment_has_days_and_a_range(when):
    schedule = parse_when(when)
    assert isinstance(schedule, RandomMoment)
    assert (sorted(schedule.weekdays), str(schedule.hours)) == ([0, 1, 2, 3, 4], "09:00-17:00")


@pytest.mark.parametrize("hours", ["22:00 and 2:00", "10pm and 2am", "10pm and 02:00"])
def test_a_range_may_cross_midnight(hours):
    assert str(parse_when(f"randomly between {hours} on tuesdays").hours) == "22:00-02:00"


def test_each_usage_window():
    assert parse_when("each new usage window") == parse_when("every window") == EachWindow()


@pytest.mark.parametrize(
    ("when", "hint"),
    [
        ("every day at 9", "needs am or pm"),
        ("at 3pm", "which day"),
        ("daily", "at what time"),
        ("every weekday", "at what time"),
        ("Tuesday at 2pm", '"every" or "next"'),
        ("every evening at 7:30", "not in the evening"),
        ("every day at 13pm", "not a time of day"),
        ("every day at 24:00", "not a time of day"),
        ("every month on the 31st at 9am", "not every month"),
        ("Jan 5 at 3pm", "year"),
        ("2027-02-30 at 3pm", "no such date"),
        ("tomorrow at 3pm and 4pm", "one time"),
        ("every 5", "unit"),
        ("every 0 minutes", "less than a second"),
        ("every 2 months", "days"),
        ("0 0 9 * * *", "five fields"),
        ("61 * * * *", "bad minute"),
        ("0 0 31 2 *", "bad day"),
        ("randomly between 9am and 5pm", "which days"),
        ("randomly between 9 and 5 daily", "am or pm"),
        ("randomly between 9:00 and 5:30 daily", "am or pm"),
        ("randomly between 9am and 5:30 daily", "am or pm"),
        ("randomly between 1:00 and 5pm daily", "am or pm"),
        ("randomly between 9am and 5pm on Tuesday", '"every"'),
        ("tomorrow at midnight", "start or the end"),
        ("next Friday at midnight", "start or the end"),
        *[
            (when, "")
            for when in (
                *("sometimes", "tomorrow", "every day", "3/4/2027 at 3pm", "every other day at 9am", "x" * 100_000),
                *("every 2 days at 9am", "every day at 9am except sunday", "tomorrow at 3pm PST", "next week at 2pm"),
                *("every 4 hours on weekdays", "every day between 9am and 5pm", "every month at 9am", "*/0 * * * *"),
            )
        ],
    ],
    ids=lambda value: value[:40],
)
def test_what_is_uncertain_is_refused_with_examples(when, hint):
    with pytest.raises(ValueError, match="every weekday at 9am") as refusal:
        parse_when(when)
    assert hint in str(refusal.value).partition("; write it like")[0]
    assert len(str(refusal.value)) < 400


_WORDS = "every in at on next and - , * / 0 5 9am 25:61 ٣ ² mon L # day hours jan 2027 2027-13-01 randomly between"


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(_WORDS.split()), max_size=6))
def test_any_words_give_a_schedule_or_the_refusal(words):
    refusal = "cannot read"
    try:
        next_runs(" ".join(words))
    except ValueError as error:
        refusal = str(error)
    assert refusal.startswith("cannot read")
