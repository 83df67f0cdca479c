"""Screens on their way to the page."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.screen import plain_text
from tests.web.visitor import text_of
from watcher.common import screen_styles
from watcher.common.phrases import joined, phrase
from watcher.common.privacy import keep_secret
from watcher.frontends import web
from watcher.frontends.web.text import cleaned
from watcher.operations.captures import masked_in_colour

SCREENS = Path(__file__).parents[1] / "screens"
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def styled_rows(capture):
    return screen_styles.styled_rows(masked_in_colour(capture))


@pytest.mark.parametrize(
    ("codes", "style"),
    [
        ("31", {"ink": "#f07178"}),
        ("38;5;211;1", {"ink": "#ff87af", "marks": "bold"}),
        ("38:2::255:200:0", {"ink": "#ffc800"}),
        ("48;2;0;40;0;3", {"paper": "#002800", "marks": "italic"}),
        ("7", {"ink": "#101318", "paper": "#d9dee6"}),
        ("1;2;4;22;4:0", {}),
        ("58;5;1;31;39", {}),
        ("38;5;999;48;2;999;0;0;38", {}),
    ],
)
def test_colours_and_attributes(codes, style):
    assert styled_rows(f"\x1b[{codes}mx") == [[("x", style)]]


def test_a_style_carries_over_rows_and_blank_edges_are_dropped():
    bold = {"marks": "bold"}
    assert styled_rows("\n\n\x1b[1ma\n\nb\x1b[0mc\n\n") == [[("a", bold)], [], [("b", bold), ("c", {})]]


def test_a_light_theme_stays_legible_on_the_dark_screen():
    [[(_, black), (_, plain_on_white)]] = styled_rows("\x1b[38;5;16ma\x1b[39;48;5;255mb")
    assert min(bytes.fromhex(black["ink"][1:])) > 200
    assert max(bytes.fromhex(plain_on_white["ink"][1:])) < 60


def test_markup_is_kept_as_text_and_escapes_are_dropped():
    hostile = "<img src=x>\x1b]0;title\x07\x1b]8;;javascript:alert(1)\x1b\\link\x1b]8;;\x1b\\\x1b[2J\x9b\u202e\r&amp;"
    assert text_of(styled_rows(hostile)) == "<img src=x>link&amp;"
    assert cleaned({"name": [hostile, 1, None]}) == {"name": ["<img src=x>link&amp;", 1, None]}


def test_every_moment_in_a_phrase_is_left_to_the_page_and_no_other_text_can_pose_as_one():
    text = joined(" ", "\x1f7\x1f", phrase("why.held", reason=phrase("outlook.next_try_at", at=100.5)))
    assert cleaned(text) == "7 held: next try at \x1f100\x1f"
    assert cleaned(phrase("outlook.reset", at=100)).startswith("reset at \x1f100\x1f (")


def test_secrets_are_blotted_out_across_colours_and_rows_and_the_rest_keeps_its_place():
    keep_secret("our-own-webhook-path")
    rows = styled_rows("a our-own-\x1b[1mweb\n  hook-path\x1b[0m b sk-abcdefghijklmnopqr \x1b[3mc")
    assert text_of(rows) == f"a {'•' * 11}\n  {'•' * 9} b {'•' * 21} c"
    assert rows[1][-1] == ("c", {"marks": "italic"})


@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(["\x1b", "[", "]", "38;", "5", ":", "m", "\n", "\x07", "\x9b", "[masked]", " ", "x"])))
def test_no_control_and_no_secret_gets_through(noise):
    keep_secret("a-kept-secret")
    shown = text_of(styled_rows("".join(noise) + "\na-kept-secret" + "".join(noise)))
    assert not CONTROLS.search(shown) and "kept" not in shown


def test_real_screens_keep_their_words():
    captures = [path.read_text() for path in SCREENS.glob("*_theme_*.ansi")]
    assert captures
    for capture in captures:
        assert text_of(styled_rows(capture)).split() == plain_text(capture).split()


def test_the_page_loads_nothing_from_elsewhere_and_never_writes_markup():
    files = {path.name: path.read_text() for path in (Path(web.__file__).parent / "static").iterdir()}
    del files["icon.svg"]  # its namespace is a URL
    for name, source in files.items():
        assert not re.search(r"https?://|innerHTML|outerHTML|insertAdjacentHTML|document\.write", source), name
        assert set(re.findall(r'"(?:\./|/static/)(\w+\.(?:js|css))"', source)) <= set(files), name
