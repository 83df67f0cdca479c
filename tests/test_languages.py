"""The catalogues fit the English tables, and each language is worded as its readers expect."""

import re
from functools import cache
from string import Formatter

import pytest

from tests.test_layout import importers_of_name
from watcher.common import paths
from watcher.common.phrases import joined, phrase
from watcher.config.language import configured_language
from watcher.wording import WordedError, in_english, language, say
from watcher.wording.language import LANGUAGES, forms, speak
from watcher.wording.status_line import say_briefly
from watcher.wording.times import format_clock, format_duration
from watcher.wording.update_catalogues import read, translatable

OTHERS = LANGUAGES[1:]
NOON = 1_800_014_400  # on Friday, 15 January 2027
each_language = pytest.mark.parametrize("code", OTHERS)


@cache
def messages(code):
    return {message.context: message for message in read(code) if message.id}


def as_tuple(value):
    return (value,) if isinstance(value, str) else tuple(value)


def placeholders(template):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(template) if name is not None}


def commands(template):
    return sorted(re.findall(r"`[^`]*`|(?<![A-Za-z}/])/[a-z][a-z_]+|\[\[?[a-z]+\]\]?", template))


@each_language
def test_no_message_is_missing_or_out_of_date(code):
    assert {key: as_tuple(each.id) for key, each in messages(code).items()} == {
        key: forms(entry) for key, entry in translatable().items()
    }
    plurals = read(code).num_plurals
    unfinished = [
        key
        for key, each in messages(code).items()
        if each.fuzzy or len(list(filter(None, as_tuple(each.string)))) != (plurals if each.pluralizable else 1)
    ]
    assert unfinished == []


@each_language
def test_no_placeholder_and_no_command_has_changed(code):
    changed = []
    for key, message in messages(code).items():
        english = as_tuple(message.id)
        for place, text in enumerate(as_tuple(message.string)):
            # Only German's singular is for 1 alone. Russian's is for 21 too, and French's for 0.
            allowed = english if (code, place) == ("de", 0) else english[-1:]
            if not any((placeholders(text), commands(text)) == (placeholders(e), commands(e)) for e in allowed):
                changed.append(key)
    assert changed == []


@pytest.mark.parametrize(
    ("code", "duration", "day"),
    [
        ("en", "2h 10m", "Sat 16 Jan 12:00"),
        ("zh", "2小时10分钟", "1月16日周六 12:00"),
        ("ru", "2 ч 10 мин", "сб, 16 янв. 12:00"),
        ("de", "2 Std. 10 Min.", "Sa., 16. Jan. 12:00"),
        ("fr", "2 h 10 min", "sam. 16 janv. 12:00"),
    ],
)
def test_durations_and_dates(code, duration, day):
    speak(code)
    assert (format_duration(7800), format_clock(NOON + 86400, NOON)) == (duration, day)


@pytest.mark.parametrize(("code", "grouped"), [("en", "12,345"), ("de", "12.345"), ("fr", "12\u202f345")])
def test_digits_are_grouped_as_the_reader_does(code, grouped):
    speak(code)
    assert grouped in say(phrase("report.backlog_tokens", n=12345))


def test_russian_has_three_plurals():
    speak("ru")
    nouns = [re.search(r"агент\w*", say(phrase("watching.agents", n=n, names="")))[0] for n in (1, 2, 5, 11, 21)]
    assert nouns == ["агент", "агента", "агентов", "агентов", "агент"]


def test_chinese_has_its_own_punctuation():
    speak("zh")
    assert say(phrase("sentence", clause=joined("; ", "a", "b"))) == "A；b。"
    assert say(joined(" ", phrase("sentence", clause="a"), "b", "c")) == "A。b c"


def test_the_log_and_the_agents_get_english():
    speak("de")
    text = phrase("limit")
    assert in_english(text) == str(WordedError(text)) == "hit a usage limit" != say(text)
    speakers = {module.split(".")[1] for module in importers_of_name("say")}
    assert speakers.isdisjoint({"loop", "config", "work", "hosts", "policy", "store"})
    assert "watcher.operations.questions" not in importers_of_name("say")


def test_a_compiled_catalogue_that_was_cut_short_is_made_again():
    speak("fr")
    language._translations.cache_clear()
    whole = say(phrase("limit"))
    [compiled] = paths.state_folder().glob("fr-*.mo")
    compiled.write_bytes(compiled.read_bytes()[:1000])
    language._translations.cache_clear()
    assert say(phrase("limit")) == whole != "hit a usage limit"


HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
MENDED = (
    HEADER + 'msgctxt "limit"\nmsgid "hit a usage limit"\nmsgstr "受限"\n\n'
    'msgctxt "why.held"\nmsgid "held: {reason}"\nmsgstr "%s"\n\n'
    'msgctxt "short.no_watcher"\nmsgid "no watcher"\nmsgstr "{无}"\n'
)


@pytest.fixture
def mend(tmp_path, monkeypatch):
    monkeypatch.setattr(language, "catalogue_file", lambda code: tmp_path / "zh.po")
    language._translations.cache_clear()
    speak("zh")
    yield (tmp_path / "zh.po").write_bytes
    language._translations.cache_clear()


@pytest.mark.parametrize("broken", ["{原因}", "{reason", "{reason:clock}", "暂缓", '{原因}"\nstray "words'])
def test_a_message_that_was_broken_in_mending_shows_in_english(mend, broken, capsys):
    mend((MENDED % broken).replace("\n", "\r\n").encode("utf-8-sig"))
    assert (say(phrase("limit")), say(phrase("why.held", reason="x"))) == ("受限", "held: x")
    assert (say_briefly("no_watcher"), capsys.readouterr().out) == ("no watcher", "")


def test_so_does_a_catalogue_that_is_not_utf_8(mend):
    mend((MENDED % "{reason}").encode("gbk"))
    assert say(phrase("limit")) == "hit a usage limit"


def test_a_state_folder_that_cannot_be_written_does_not_stop_translation(mend):
    mend((MENDED % "{reason}").encode())
    paths.state_folder().parent.mkdir(parents=True, exist_ok=True)
    paths.state_folder().touch()
    assert say(phrase("limit")) == "受限"


@pytest.mark.parametrize(
    ("text", "code", "warned"),
    [
        ('[ui]\nlanguage = "de"', "de", False),
        ('ui = { "language" = "de" }', "de", False),
        ('[ui]\n# language = "de"', "en", False),
        ('[resume]\ntext = "go on, with LANG=C and language=en"', "en", False),
        ('[ui]\nlanguage = "zh-CN"', "en", True),
        ("[ui]\nlanguage = de", "en", True),
        ('[ui]\nlangauge = "de"', "en", True),
        ('language = "de"', "en", True),
    ],
)
def test_a_language_that_cannot_be_read_is_not_passed_over_in_silence(text, code, warned, capsys):
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text(text)
    assert (configured_language(), "using English" in capsys.readouterr().err) == (code, warned)
