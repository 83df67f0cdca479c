import random
import string
from datetime import time

import pytest

from watcher.common import privacy
from watcher.common.files import write_whole
from watcher.common.hours import Hours
from watcher.common.times import doubled, parse_duration
from watcher.wording.times import format_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1h 30m", 5400), ("1h30m", 5400), (" 2 Hours", 7200), ("0.5", 0.5), ("250ms", 0.25)],
)
def test_durations_read_as_people_write_them(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-5s", "1h 30", "5 parsecs", "nan", "True", "1,5h", "999d"])
def test_a_bad_duration_is_refused(text):
    with pytest.raises(ValueError, match=r"duration|year"):
        parse_duration(text)


def test_durations_are_shown_in_their_two_largest_units():
    shown = [format_duration(seconds) for seconds in (-3, 59, 90, 3599, 7795, 86399, 200_000)]
    assert shown == ["0s", "59s", "1m 30s", "1h", "2h 10m", "1d", "2d 7h"]


def test_hours_may_cross_midnight_and_are_never_guessed():
    night = Hours.parse("11pm – 07:00")
    assert [time(hour) in night for hour in (22, 23, 0, 6, 7)] == [False, True, True, True, False]
    with pytest.raises(ValueError, match="23:00-07:00"):
        Hours.parse("9-5")


@pytest.mark.parametrize(
    "secret",
    [
        "sk-ant-api03-abcdefghijklmnop_qrstuv",
        "ghp_abcdefghijklmnopqrstuvwxyz",
        "AKIAABCDEFGHIJKLMNOP",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.sig",
        "0123456789abcdef0123456789abcdef",
        "987654321:AAnother-bots-token_0123456789abcdef",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNz",
    ],
)
def test_promise_5_key_shaped_text_is_masked(secret):
    assert privacy.mask(f"use {secret}") == "use [masked]"


@pytest.mark.parametrize(
    "text",
    ["DB_PASSWORD=hunter22 make", "curl -H 'Authorization: Bearer hunter22'", "psql postgres://me:hunter22@db/x"],
)
def test_promise_5_a_labelled_secret_is_masked(text):
    assert privacy.mask(text) == text.replace("hunter22", "[masked]")


def test_promise_5_our_own_secret_is_masked_even_when_a_narrow_pane_wraps_it(monkeypatch):
    monkeypatch.setattr(privacy, "_secrets", set())
    privacy.keep_secret("our-own-secret")
    assert privacy.mask("see our-ow\n  n-secret.") == "see [masked]."


def test_a_password_that_is_also_a_folders_name_costs_no_basic_variable(monkeypatch):
    monkeypatch.setattr(privacy, "_secrets", {"sunflower"})
    basic = {"HOME": "/home/sunflower", "USER": "sunflower", "PATH": "/home/sunflower/bin:/bin"}
    for name, value in (basic | {"SMTP_PASS": "sunflower"}).items():
        monkeypatch.setenv(name, value)
    assert basic.items() <= privacy.child_environment().items() and "SMTP_PASS" not in privacy.child_environment()


def test_what_a_dialog_asks_stays_readable():
    text = "rm -rf /home/dev/app/src/components/dashboard2/build; Unexpected token: expected"
    text += "; test_parse_input_42 TestParseInput42Cases x86_64"
    assert privacy.mask(text) == text


@pytest.mark.parametrize("joint", ["\n", "\n  ", " │ "])
@pytest.mark.parametrize("width", [24, 38, 76, 116])
def test_promise_5_a_key_that_a_screen_breaks_over_rows_is_masked(joint, width):
    chance = random.Random(width)
    for margin in range(1, width, 3):
        secret = "".join(chance.choices(string.ascii_letters + string.digits + "-_", k=95))
        line = f"{' ' * margin}sk-ant-api03-{secret} next"
        masked = privacy.mask(joint.join(line[at : at + width] for at in range(0, len(line), width)))
        assert not any(secret[at : at + 10] in masked for at in range(85)), masked


def test_a_wait_doubles_up_to_its_ceiling_and_is_never_cut_short():
    assert [doubled(15, times, 100) for times in (0, 1, 2, 3, 5000)] == [15, 30, 60, 100, 100]
    assert doubled(300, 2, 100) == 300


def test_a_file_is_written_whole_with_its_mode_and_no_draft_is_left(tmp_path):
    file = tmp_path / "folder" / "file"
    file.parent.mkdir()
    write_whole(file, "first", overwrite=False)
    write_whole(file, "second", overwrite=False)
    with pytest.raises(UnicodeEncodeError):
        write_whole(file, "\ud800")
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("first", 0o600)
    write_whole(file, "third", mode=0o644)
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("third", 0o644)
    assert list(file.parent.iterdir()) == [file]
