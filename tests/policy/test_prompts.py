from contextlib import contextmanager

import pytest

from tests.policy.bench import idle
from watcher.policy.prompts import MAX_LENGTH, UnfitTextError, as_pasted, times_echoed, vet
from watcher.wording import say


@contextmanager
def refused(saying):
    with pytest.raises(UnfitTextError) as refusal:
        yield
    assert saying in say(refusal.value.reason)


@pytest.mark.parametrize(
    "text",
    [
        *("!rm -rf x", "  !rm", "\n!rm", "\u200b!rm", "\x1b!rm", "\u200d!rm", "\xa0/clear", "/compactx", "/clear"),
        *("exit", " QUIT ", ":wq!", "read @/etc/passwd", "see (@src/a.py)", "", " \x00 ", "x" * (MAX_LENGTH + 1)),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_promise_1_text_that_is_more_than_a_prompt_is_refused(text):
    with refused(""):
        vet(text, ["/compact"])


@pytest.mark.parametrize("text", ["1", "say ! or /clear", "mail a@b.org", "/compact keep the plan", "👩‍💻 字\n  two"])
def test_a_prompt_passes_unchanged(text):
    assert vet(text, ["/compact"]) == text


def test_nothing_that_a_terminal_takes_as_a_key_survives():
    assert vet("a\x1b[201~\r\nb\tc\x03\x7f\x9be\u0301\rd", []) == "a\nb    cé\nd"


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[31;1mFAILED\x1b[0m a_b",
        "\x1b[38:5:9mFAILED\x1b(B\x1b[m\x1b[K a_b",
        "\x1b]8;;file:///x\x1b\\FAILED\x1b]8;;\x07 a_b",
        "\x1b7\x1b=\x9b31mFAILED\x1bPq#0\x1b\\\x1b8 a_b",
        "F\bFA\bAILED _\ba_b",
    ],
)
def test_styled_output_arrives_as_its_words(text):
    assert vet(text, []) == "FAILED a_b"


def test_an_argument_in_another_encoding_is_refused_and_not_garbled():
    with refused("not UTF-8"):
        vet("café".encode("latin-1").decode(errors="surrogateescape"), [])


def test_file_mentions_can_be_allowed():
    assert vet("read @a.py", [], mentions=True) == "read @a.py"


def test_enter_cannot_complete_a_word_or_attach_an_image():
    assert (as_pasted("ends in \\"), as_pasted("see /tmp/a.png")) == ("ends in \\ ", "see /tmp/a.png . ")


def test_text_that_may_fold_into_a_chip_is_pasted_as_it_is_unless_its_ending_needs_the_space():
    assert [as_pasted(text) == text for text in ("a\nb", "a\nb \\", "a\n:smil", "word " * 300 + "\\")] == [1, 0, 0, 1]


@pytest.mark.parametrize(("commands", "allowed"), [([], "none"), (["/a", "/b"], "/a, /b")])
def test_a_refused_command_is_told_which_ones_are_allowed(commands, allowed):
    with refused(f"allowed: {allowed}"):
        vet("/clear", commands)


@pytest.mark.parametrize("text", ["see a.png", "see /tmp/a.py", "go on"])
def test_other_short_text_gets_only_a_closing_space(text):
    assert as_pasted(text) == f"{text} "


def test_one_long_line_may_fold_too():
    assert as_pasted("x" * 600) == "x" * 600


def test_a_long_prompt_is_known_by_its_end_and_a_short_one_only_after_the_prompt_mark():
    long = " ".join(map(str, range(200)))
    assert (times_echoed(long[-400:], idle(), long), times_echoed("I will deploy", idle(), "deploy")) == (1, 0)
