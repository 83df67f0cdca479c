"""The codes in the source and the sentences in `watcher/wording/` fit each other."""

import ast
from collections import Counter
from string import Formatter

import pytest

from detectors import Blocker
from tests.test_layout import SOURCES, nodes
from watcher.common.phrases import joined, phrase, scrubbed
from watcher.policy.actions import Choice
from watcher.policy.asks import Ask
from watcher.policy.inputs import Gone, Obstacle
from watcher.policy.memory import Move
from watcher.policy.stops.phases import Hold
from watcher.store.records import text_from_json, to_json
from watcher.wording import pages, say
from watcher.wording.render import TABLES

SENTENCES = {code: template for table in TABLES for code, template in table.items()}


def uses():
    """Each `phrase(...)` in the source: where, the codes that it can stand for, and the names of its parameters."""
    for module in SOURCES:
        for node in nodes(module):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "phrase":
                code = node.args[0]
                if isinstance(code, ast.JoinedStr):  # f"family.{member}"
                    codes = {each for each in SENTENCES if each.startswith(code.values[0].value)}
                else:
                    codes = {code.value} & SENTENCES.keys()
                yield f"{module}:{node.lineno}", codes, {keyword.arg for keyword in node.keywords}


def placeholders(template):
    if not isinstance(template, str):
        return {"n"}.union(*map(placeholders, template))
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_phrase_has_a_sentence_and_gives_it_what_it_needs():
    assert [place for place, codes, _ in uses() if not codes] == []
    assert [
        (place, code) for place, codes, given in uses() for code in codes if placeholders(SENTENCES[code]) - given
    ] == []


def test_every_sentence_is_used_and_has_a_code_of_its_own():
    # tests/web/test_page_words.py checks the dashboard's table against its scripts.
    assert SENTENCES.keys() - pages.SENTENCES.keys() - {code for _, codes, _ in uses() for code in codes} == set()
    assert [code for code, times in Counter(code for table in TABLES for code in table).items() if times > 1] == []


@pytest.mark.parametrize(
    ("family", "members"),
    {
        "blocker": Blocker,
        "obstacle": Obstacle,
        "gone": Gone,
        "hold": Hold,
        "asked": Ask,
        "move": Move,
        "button": Choice,
    }.items(),
)
def test_every_member_of_a_family_has_a_sentence(family, members):
    assert {f"{family}.{member}" for member in members} <= SENTENCES.keys()


@pytest.mark.parametrize("text", ["{reason} {0.__class__} %s", '{"code": "limit"}', "limit"])
def test_other_peoples_text_stays_text_when_stored_and_worded(text):
    for stored, shown in ((text, text), (phrase("why.held", reason=text), f"held: {text}")):
        assert say(text_from_json(to_json(stored))) == shown


def test_a_secret_is_scrubbed_however_deep_it_lies():
    text = joined("\n", "a KEY", phrase("why.held", reason=phrase("problem.tmux.detail", error="KEY")))
    assert "KEY" not in to_json(scrubbed(text, lambda words: words.replace("KEY", "***")))


def test_a_stored_code_that_has_gone_shows_as_itself():
    assert say(phrase("from.another.release", n=1)) == "from.another.release"


@pytest.mark.parametrize("params", [{}, {"took": None}, {"took": "long"}, {"took": ("a",)}])
def test_so_does_one_whose_parameters_do_not_fit_and_its_neighbours_are_still_worded(params):
    assert say(joined("; ", phrase("job.finished", **params), phrase("limit"))) == "job.finished; hit a usage limit"
